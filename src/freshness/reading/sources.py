"""From a file or a paste to a sheet: decode it, unwrap it and see which format it is."""

from typing import NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.reading.options import Limits, ReadOptions
from freshness.reading.sheet import Sheet
from freshness.reading.tables import read_table


class Source(NamedTuple):
    name: str
    data: bytes | str  # a file's bytes, or pasted text


def decode(data: bytes, encoding: str | None = None) -> str:
    """A file's text, in the given encoding or else the one that chardet finds."""
    return _decoded(data, encoding)[0]


def _decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    if not encoding:
        import chardet

        encoding = chardet.detect(data, max_bytes=len(data) or 1)["encoding"]
    if not encoding:
        raise FreshnessError("This is not text or an xlsx workbook. Save it as CSV, JSON or xlsx.")
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, ValueError):
        raise FreshnessError(f"The file cannot be read as {quoted(encoding)}", "encoding") from None


def to_sheet(source: Source, options: ReadOptions, limits: Limits) -> Sheet:
    data = source.data
    text, encoding = (data, "") if isinstance(data, str) else _decoded(data, options.encoding)
    sheet = read_table(text, options, limits)
    sheet.encoding = encoding
    return sheet
