"""The first stage: a file or a paste, in any format, becomes a `RawTable`."""

from dataclasses import replace

from freshness.errors import FreshnessError, quoted
from freshness.reading.formats import delimited, labelled, responses, ruled, typed
from freshness.reading.formats.detection import detect, is_workbook, undecorated
from freshness.reading.formats.text import decode_named
from freshness.reading.formats.workbook import read_workbook
from freshness.reading.limits import Limits
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import INPUT_FORMATS, ReadOptions
from freshness.steps import Steps

_TEXT_READERS = {
    "csv": delimited.read_csv,
    "tsv": delimited.read_tsv,
    "markdown": ruled.read_markdown,
    "psql": ruled.read_psql,
    "box": ruled.read_box,
    "typed": typed.read_typed,
    "json": responses.read_response,
    "jsonl": responses.read_response,
    "print": responses.read_response,
    "labelled": labelled.read_labelled,
}


def to_table(data: bytes | str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    stated = (options.input_format or "").strip().lower()
    if stated and stated not in INPUT_FORMATS:
        problem = f"The format {quoted(stated)} is not one of {', '.join(INPUT_FORMATS)}"
        raise FreshnessError(problem, "input_format")
    if stated == "xlsx" or (not stated and is_workbook(data)):
        return (yield from read_workbook(data, options, limits))

    text, encoding = (data, "") if isinstance(data, str) else decode_named(data, options.encoding)
    text = undecorated(text.removeprefix("\ufeff"))
    if not text or text.isspace():
        raise FreshnessError("The input is empty")
    yield 0.0
    table = yield from _TEXT_READERS[stated or detect(text)](text, options, limits)
    return replace(table, encoding=encoding)
