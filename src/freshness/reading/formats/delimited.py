"""Tables whose cells are parted by commas, semicolons, bars or tabs."""

import csv
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from freshness.reading.cell_shapes import is_number
from freshness.reading.formats.header import Row, count_headings, names_a_score
from freshness.reading.formats.rows import from_rows
from freshness.reading.formats.text import count_lines, head_lines, lines
from freshness.reading.limits import Limits
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import ReadOptions
from freshness.steps import Steps


class _Sense(NamedTuple):
    """What splitting at some separator brings to light. Headings count for more than numbers."""

    headings: int
    numbers: int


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
    numbers = sum(is_number(cell) for row in rows for cell in row)
    return _Sense(headings if headings > 1 else 0, numbers)


def _read(
    format: str, separator: str, text: str, options: ReadOptions, limits: Limits
) -> Steps[RawTable]:
    csv.field_size_limit(2**31 - 1)
    expected = count_lines(text)
    try:
        rows = csv.reader(lines(text), delimiter=separator, skipinitialspace=True, strict=True)
        return (yield from from_rows(format, rows, expected, options, limits))
    except csv.Error:  # a stray quote, which must not swallow the rows after it
        loose = _line_by_line(lines(text), separator)
        return (yield from from_rows(format, loose, expected, options, limits))


def _line_by_line(text_lines: Iterable[str], separator: str) -> Iterator[Row]:
    quoting: Literal[0, 3] = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    for line in text_lines:
        line = line.rstrip("\r\n")
        yield from csv.reader([line], delimiter=separator, skipinitialspace=True, quoting=quoting)
