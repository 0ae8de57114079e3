"""Rows of cells as a sheet: find the header, and set aside the rows that are not results."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from freshness.errors import FreshnessError
from freshness.reading import names
from freshness.reading.cells import is_number
from freshness.reading.hits import spread
from freshness.reading.moments import looks_like_date
from freshness.reading.options import Limits, ReadOptions
from freshness.reading.sheet import Sheet, unused
from freshness.writing import unguarded

Row = list[str]
HEAD_ROWS = 50
_BLOCK = 500
_UNSPLIT = re.compile(r"\n|\d[\s,;|]++-?\d?[.,]\d++$")  # results in one cell, so not a footnote
_TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|average|avg|mean) ?:?")


def to_columns(
    sheet: Sheet, rows: Iterable[Row | None], options: ReadOptions, limits: Limits
) -> Sheet:
    """Fill the sheet from rows numbered from 1. A None takes a number but is not a row."""
    rows = iter(rows)
    head = list(islice(rows, HEAD_ROWS))
    start, header = _header([[cell.strip() for cell in row or []] for row in head], options)
    for number, row in enumerate(head[: start - bool(any(header))], 1):
        if row is not None:
            sheet.skip(number, "above the table" if "".join(row).strip() else "empty")
    limits.check_shape(1, len(header))
    grid = _Grid(sheet, header)
    rows = chain(head[start:], rows)
    while block := list(islice(rows, _BLOCK)):
        grid.add(block, start + 1)
        start += len(block)
        limits.check_rows(len(grid.numbers))
        limits.check_rows(start // 2)  # endless empty rows are refused too
        limits.check_shape(len(grid.numbers), len(header))
    grid.finish()
    for name in [name for name in sheet.columns if names.key(name) in names.PAYLOAD]:
        if any(cell.startswith("{") for cell in sheet.columns[name]):  # a column of JSON
            spread(sheet, name, sheet.columns.pop(name), limits)
    return sheet


def _is_value(cell: str) -> bool:
    return is_number(cell) or looks_like_date(cell)


def _header(head: list[Row], options: ReadOptions) -> tuple[int, Row]:
    """How many rows precede the data, and the headings, which are blank if there are none."""
    wide = [place for place, row in enumerate(head) if sum(map(bool, row)) > 1]
    given = (options.score_field or "").lower()

    def headings(place: int) -> int:
        row = head[place]
        scored = any(names.is_score(cell) or cell.lower() == given != "" for cell in row)
        numbered = {"0", "1", "2", "3"} <= set(row)  # as pandas heads a vector's columns
        known, values = sum(map(names.is_known, row)), 0 if numbered else sum(map(_is_value, row))
        return min(known, 3) + 1 if scored and (known > min(values + 1, 2) or not values) else 0

    if wide and headings(best := max(wide, key=headings)):
        return best + 1, head[best]
    data = [place for place in wide if any(map(is_number, head[place]))]
    if not data:
        raise FreshnessError(
            "No results found. Give a table, rows of title, age, score, or a search response."
        )
    widths = [len(head[place]) for place in data]
    width = max(sorted(set(widths)), key=widths.count)
    first = next(place for place in data if len(head[place]) >= min(width, 3))
    above = [p for p in wide if p < first and len(head[p]) >= width and p not in data]
    return (above[-1] + 1, head[above[-1]]) if above else (data[0], [""] * width)


class _Grid:
    def __init__(self, sheet: Sheet, header: Row) -> None:
        self.sheet, self.header = sheet, header
        self.columns: list[list[str]] = [[] for _ in header]
        self.numbers: list[int] = []
        self.notes: list[int] = []  # rows of one cell: footnotes, unless results follow them
        fields: dict[str, list[str]] = {}
        blank = "unnamed" if any(header) else "column"
        for place, (name, cells) in enumerate(zip(unguarded(header), self.columns, strict=True), 1):
            fields[unused(" ".join(name.split()) or f"{blank} {place}", fields)] = cells
        sheet.columns.update(fields)
        self.verbatim = sheet.ours
        self.key = next((n for n, name in enumerate(header) if names.is_score(name)), -1)

    def add(self, block: Sequence[Row | None], first: int) -> None:
        """Most blocks are regular, and are taken whole without a look at each row."""
        if None not in block and set(map(len, block)) == {len(self.header)}:  # type: ignore[arg-type]
            columns = self._tidy(block)  # type: ignore[arg-type]
            if "" not in columns[self.key] and self.header[self.key] not in columns[self.key]:
                return self._extend(columns, range(first, first + len(block)))
        kept = {
            number: fitted
            for number, row in enumerate(block, first)
            if row is not None and (fitted := self._fit(number, row))
        }
        if kept:
            self._extend(self._tidy(kept.values()), kept)

    def _tidy(self, rows: Iterable[Row]) -> list[Sequence[str]]:
        columns = zip(*rows, strict=True)
        return [unguarded(c if self.verbatim else list(map(str.strip, c))) for c in columns]

    def _extend(self, columns: list[Sequence[str]], numbers: Iterable[int]) -> None:
        for column, cells in zip(self.columns, columns, strict=True):
            column += cells
        self.numbers += numbers

    def _fit(self, number: int, row: Row) -> Row | None:
        """The row at the table's width, or None if it is accounted for in another way."""
        width, cells = len(self.header), [cell.strip() for cell in row]
        filled = list(filter(None, cells))
        if not filled:
            self.sheet.skip(number, "empty")
        elif cells == self.header:
            self.sheet.skip(number, "the header again")
        elif filled[0].startswith("#") and not any(map(is_number, filled)):
            self.sheet.skip(number, "a comment")
        elif len(filled) == 1 and not is_number(filled[0]) and not _UNSPLIT.search(filled[0]):
            self.notes.append(number)
        elif not any(cells[width:]):
            return row[:width] + [""] * (width - len(row))
        elif not any(self.header) and not any(map(_is_value, cells[: len(cells) - width + 1])):
            return [", ".join(cells[: 1 - width]), *cells[1 - width :]]  # commas in a typed title
        else:
            problem = (
                f" has {len(cells)} cells, not {width}: put quotes around any with a separator"
            )
            self.sheet.faults.append((number, problem))
        return None

    def finish(self) -> None:
        sheet = self.sheet
        while len(self.numbers) > 1 and not self.verbatim and self._ends_in_total():
            sheet.skip(self.numbers.pop(), "totals")
            for column in self.columns:
                column.pop()
        for number in self.notes:
            if self.numbers and number > self.numbers[-1]:
                sheet.skip(number, "a note below the table")
            else:
                sheet.faults.append((number, " has only one cell, and no score"))
        if not self.numbers:
            sheet.raise_faults()
            raise FreshnessError("The table has a header but no rows")
        sheet.numbers = self.numbers
        for name, heading in zip(list(sheet.columns), self.header, strict=True):
            if not heading and not any(sheet.columns[name]):
                del sheet.columns[name]

    def _ends_in_total(self) -> bool:
        """A last row that is a label such as Total, followed only by numbers."""
        label, *rest = [column[-1] for column in self.columns if column[-1]] or [""]
        return bool(_TOTAL.fullmatch(label)) and all(map(is_number, rest))
