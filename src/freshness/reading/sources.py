"""From a file or a paste to a sheet: decode it, unwrap it and see which format it is."""

import re

from freshness.errors import FreshnessError, quoted
from freshness.reading.options import Limits, ReadOptions
from freshness.reading.responses import OPENER, read_response
from freshness.reading.sheet import Sheet
from freshness.reading.tables import HEAD_SIZE, has_header, read_table

_FENCE = re.compile(r"^ {0,3}(?:```+|~~~+)[\w-]*+[ \t]*+(?=\r?$)", re.MULTILINE)
# Prints that have lost what ranking needs: how each is recognised, and what to paste instead.
_LOSSY = (
    (
        r"(?m)^Node ID: ",
        "Printing LlamaIndex nodes one by one leaves out their dates and rounds their scores. "
        "Paste print(nodes) instead.",
    ),
    (
        r"Document\(id=[^,'\"]{1,200}, (?:content|meta|score): ",
        "Haystack's print cuts and garbles its text. "
        "Paste print([document.to_dict() for document in documents]) instead.",
    ),
    (
        r"(?m)^\[\d+ rows x \d+ columns\]|\A\n* +\w[^\n,{\[]*+\n0  [^\n]*+\n1  |^shape: \(\d",
        "A printed DataFrame hides columns and rounds numbers. Paste print(df.to_csv()) instead.",
    ),
    (
        r"(?m)^Rank[ |]+Was[ |]+Id[ |]+Title ",
        "This table is rounded for reading. Give the output of --format csv instead.",
    ),
    (
        r"(?m)^-\[ RECORD 1 \]",
        "This is psql's expanded display. Paste the output of psql --csv instead.",
    ),
)


def decode(data: bytes, encoding: str | None = None) -> str:
    """A file's text, in the given encoding or else the one that chardet finds."""
    return _decoded(data, encoding)[0]


def _decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    if not encoding:
        import chardet

        # chardet names no encoding for text with many control codes.
        encoding = chardet.detect(data, max_bytes=len(data) or 1)["encoding"] or "utf-8"
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, ValueError):
        problem = f"The file is neither an xlsx workbook nor text in {quoted(encoding)}"
        raise FreshnessError(problem, "encoding") from None


def to_sheet(data: bytes | str, options: ReadOptions, limits: Limits) -> Sheet:
    if isinstance(data, bytes) and data.startswith(b"PK\x03\x04"):
        from freshness.reading.workbook import read_workbook

        return read_workbook(data, options, limits)
    text, encoding = (data, "") if isinstance(data, str) else _decoded(data, options.encoding)
    text = _unfenced(text.removeprefix("\ufeff"))
    if not text or text.isspace():
        raise FreshnessError("The input is empty")
    head = text[:HEAD_SIZE]
    opener = OPENER.search(head)
    tabular = has_header(head[: opener.start()] if opener else head)
    for sign, advice in () if tabular else _LOSSY:
        if re.search(sign, head):
            raise FreshnessError(advice)
    sheet = (read_response if opener and not tabular else read_table)(text, options, limits)
    sheet.encoding = encoding
    return sheet


def _unfenced(text: str) -> str:
    """The text with the lines of a code fence blanked, so that row numbers stay as they were."""
    fence = _FENCE.search(text, 0, HEAD_SIZE)
    # Below a table's header, a fence is part of some cell.
    return _FENCE.sub("", text) if fence and not has_header(text[: fence.start()]) else text
