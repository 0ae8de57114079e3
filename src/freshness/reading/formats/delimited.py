"""Tables whose cells are parted by commas, semicolons, bars or tabs."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from freshness.reading.formats.header import Row, count_headings, is_value, names_a_score
from freshness.reading.formats.rows import Rows, TableBuilder, from_rows
from freshness.reading.formats.text import HEAD_ROWS, count_lines, head_lines, lines, pieces
from freshness.reading.limits import Limits
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import ReadOptions
from freshness.steps import Steps


class _Sense(NamedTuple):
    """What splitting at some separator brings to light. Headings count for more than values."""

    headings: int
    values: int


def read_csv(text: str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    return _read("csv", best_separator(head_lines(text), ";|,") or ",", text, options, limits)


def read_tsv(text: str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    return _read("tsv", "\t", text, options, limits)


def best_separator(head: list[str], separators: str) -> str | None:
    """The separator that makes the most sense of some lines, if any makes sense."""
    senses = {separator: _sense(head, separator) for separator in separators}
    best = max(separators, key=senses.__getitem__)
    return best if any(senses[best]) else None


def _sense(head: list[str], separator: str) -> _Sense:
    split = (row for row in _line_by_line(head, separator) if len(row) > 1)
    rows = [[cell.strip(' "') for cell in row[:100]] for row in split]
    # Results may have no scores, but then a header has to be the first row that splits.
    headers = [*filter(names_a_score, rows), *rows[:1]]
    headings = max(map(count_headings, headers), default=0)
    values = sum(is_value(cell) for row in rows for cell in row)
    return _Sense(headings if headings > 1 else 0, values)


def _read(
    format: str, separator: str, text: str, options: ReadOptions, limits: Limits
) -> Steps[RawTable]:
    csv.field_size_limit(2**31 - 1)
    try:
        return (yield from _read_strictly(format, separator, text, options, limits))
    except csv.Error:  # a stray quote, which must not swallow the rows after it
        rows = _line_by_line(lines(text), separator)
        return (yield from from_rows(format, rows, count_lines(text), options, limits))


def _read_strictly(
    format: str, separator: str, text: str, options: ReadOptions, limits: Limits
) -> Steps[RawTable]:
    def rows_of(text_lines: Iterable[str]) -> Rows:
        return csv.reader(text_lines, delimiter=separator, skipinitialspace=True, strict=True)

    # Up to the first quote, every line is a row, so the text can be cut at any line's end.
    quote = text.find('"')
    unquoted = len(text) if quote < 0 else text.rfind("\n", 0, quote) + 1
    head = list(islice(lines(text), HEAD_ROWS))
    start = sum(map(len, head))
    if start >= unquoted:
        rows = rows_of(lines(text))
        return (yield from from_rows(format, rows, count_lines(text), options, limits))

    builder = TableBuilder(list(rows_of(head)), options, limits)
    for piece in pieces(text, start, unquoted):
        columns = _split(piece, separator, len(builder.names))
        if not (columns and builder.add_columns(columns)):
            builder.add_rows(list(rows_of(lines(piece))))
        start += len(piece)
        yield start / len(text)
    if start < len(text):
        yield from builder.add_all(rows_of(lines(text, start)), count_lines(text))
    return (yield from builder.table(format))


def _split(piece: str, separator: str, width: int) -> list[list[str]] | None:
    """The fast path: the columns of whole lines without quotes, if each has `width` cells.

    One split of the whole piece is quicker than `csv.reader`, which builds a list for each row.
    Each line's end becomes a cell of its own, which shows whether the lines kept step.
    """
    if "\r" in piece:
        piece = piece.replace("\r\n", "\n")
    rows = piece.count("\n")
    cells = piece.replace("\n", f"{separator}\n{separator}").split(separator)
    in_step = len(cells) == rows * (width + 1) + 1 and cells[width :: width + 1].count("\n") == rows
    if not in_step or cells.pop() or "\r" in piece:
        return None
    return [cells[place :: width + 1] for place in range(width)]


def _line_by_line(text_lines: Iterable[str], separator: str) -> Iterator[Row]:
    quoting: Literal[0, 3] = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    for line in text_lines:
        line = line.rstrip("\r\n")
        yield from csv.reader([line], delimiter=separator, skipinitialspace=True, quoting=quoting)
