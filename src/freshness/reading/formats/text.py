"""Bytes as text, and text as lines."""

import io
from collections.abc import Iterator
from itertools import chain, islice

from freshness.errors import FreshnessError, quoted
from freshness.reading import engines

# Formats and headers are told from the head of the input alone.
HEAD_SIZE = 2**16
HEAD_ROWS = 50
_PIECE = 2**15


def decode(data: bytes, encoding: str | None = None) -> str:
    """A file's text, in the given encoding or else the one that chardet finds."""
    return decode_named(data, encoding)[0]


def decode_named(data: bytes, encoding: str | None) -> tuple[str, str]:
    """A file's text, and the name of its encoding."""
    for first_bytes, advice in engines.OTHER_FILES.items():
        if data.startswith(first_bytes):
            raise FreshnessError(advice)
    encoding = encoding or _detected(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (LookupError, ValueError):
        problem = f"The file is neither an xlsx workbook nor text in {quoted(encoding)}"
        raise FreshnessError(problem, "encoding") from None


def decode_head(data: bytes) -> str:
    """The start of a file's text, however long the file. Its last character may be cut."""
    head = data[:HEAD_SIZE]
    return head.decode(_detected(head), errors="replace").removeprefix("\ufeff")


def _detected(data: bytes) -> str:
    import chardet

    # chardet names no encoding for text with many control codes.
    return chardet.detect(data, max_bytes=len(data) or 1)["encoding"] or "utf-8"


def pieces(text: str, start: int, stop: int) -> Iterator[str]:
    """A stretch of text in pieces of whole lines, small enough to stay in the processor's cache."""
    while start < stop:
        end = text.find("\n", start + _PIECE, stop) + 1 or stop
        yield text[start:end]
        start = end


def lines(text: str, start: int = 0) -> Iterator[str]:
    """Lines with their endings. In pieces, because StringIO takes four bytes a character."""
    return chain.from_iterable(io.StringIO(p, newline="") for p in pieces(text, start, len(text)))


def head_lines(text: str) -> list[str]:
    """The first lines, without their endings."""
    return [line.rstrip("\r\n") for line in islice(lines(text[:HEAD_SIZE]), HEAD_ROWS)]


def count_lines(text: str) -> int:
    return (text.count("\n") or text.count("\r")) + 1
