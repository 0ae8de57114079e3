"""Rows of text cells as a raw table, with the rows that are not results set aside."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from freshness.csv_text import unguarded
from freshness.errors import FreshnessError, quoted
from freshness.reading import vocabulary
from freshness.reading.cell_shapes import is_number
from freshness.reading.formats.flattening import open_json_columns
from freshness.reading.formats.header import Row, find_header, is_value
from freshness.reading.formats.text import HEAD_ROWS
from freshness.reading.limits import Limits
from freshness.reading.raw_table import BadRow, RawTable, Skipped, distinct_name, written_by_us
from freshness.reading.read_options import ReadOptions
from freshness.steps import Steps

Rows = Iterator[Row | None]  # None stands for a line that is only decoration

_BLOCK = 500
_UNSPLIT = re.compile(r"\n|\d[\s,;|]++-?\d?[.,]\d++$")  # results in one cell, so not a footnote
_TOTAL = re.compile(r"(?i)((grand |sub-?)?totals?|sum|summe|gesamt|average|avg|mean) ?:?")


def from_rows(
    format: str, rows: Rows, expected: int, options: ReadOptions, limits: Limits
) -> Steps[RawTable]:
    """The table in some rows. Progress is counted against the number of rows `expected`."""
    builder = TableBuilder(list(islice(rows, HEAD_ROWS)), options, limits)
    yield from builder.add_all(rows, expected)
    return (yield from builder.table(format))


class TableBuilder:
    """Finds the header among the first rows, and then gathers rows into columns."""

    def __init__(self, head: list[Row | None], options: ReadOptions, limits: Limits) -> None:
        stripped = [[cell.strip() for cell in row or []] for row in head]
        header = find_header(stripped, options.score_field)
        limits.check_shape(len(header.headings), 0)
        self.limits = limits
        self.headings = header.headings
        self.names = _column_names(header.headings)
        self.verbatim = written_by_us(self.names)
        self.columns: list[list[str]] = [[] for _ in self.names]
        self.numbers: list[int] = []
        self.skipped: dict[str, list[int]] = {}
        self.bad_rows: list[BadRow] = []
        self.lone_cells: list[int] = []  # footnotes, unless results follow them
        self.notices: list[str] = []
        # Every result has a score, so this column shows whether a block holds anything else.
        scored = (n for n, name in enumerate(self.headings) if vocabulary.is_score(name))
        self.score_place = next(scored, -1)

        for number, row in enumerate(head[: header.above], 1):
            if row is not None:
                self._skip(number, "above the table" if "".join(row).strip() else "empty")
        self.rows_seen = header.first_row
        self.add_rows(head[header.first_row :])

    def add_all(self, rows: Rows, expected: int) -> Steps[None]:
        while block := list(islice(rows, _BLOCK)):
            self.add_rows(block)
            yield self.rows_seen / expected

    def add_rows(self, block: Sequence[Row | None]) -> None:
        regular = None not in block and set(map(len, block)) == {len(self.names)}  # type: ignore[arg-type]
        if regular and self.add_columns(zip(*block, strict=True)):
            return
        kept = {
            number: fitted
            for number, row in enumerate(block, self.rows_seen + 1)
            if row is not None and (fitted := self._fit(number, row))
        }
        self.rows_seen += len(block)
        self._extend(self._tidy(zip(*kept.values(), strict=True)), kept)

    def add_columns(self, block: Iterable[Sequence[str]]) -> bool:
        """Take a block whole if all its rows are results, which spares a look at each row."""
        columns = self._tidy(block)
        scores = columns[self.score_place]
        if "" in scores or self.headings[self.score_place] in scores:
            return False
        first = self.rows_seen + 1
        self.rows_seen += len(scores)
        self._extend(columns, range(first, self.rows_seen + 1))
        return True

    def _tidy(self, columns: Iterable[Sequence[str]]) -> list[Sequence[str]]:
        if not self.verbatim:
            columns = (list(map(str.strip, cells)) for cells in columns)
        return list(map(unguarded, columns))

    def _extend(self, block: list[Sequence[str]], numbers: Iterable[int]) -> None:
        for column, cells in zip(self.columns, block, strict=False):  # a block may be empty
            column += cells
        self.numbers += numbers
        self.limits.check_rows(len(self.numbers))
        self.limits.check_rows(self.rows_seen // 2)  # endless empty rows are refused too
        self.limits.check_shape(len(self.names), len(self.names) * len(self.numbers))

    def _skip(self, number: int, reason: str) -> None:
        self.skipped.setdefault(reason, []).append(number)

    def _fit(self, number: int, row: Row) -> Row | None:
        """The row at the table's width, or None if it is accounted for in another way."""
        width, cells = len(self.names), [cell.strip() for cell in row]
        filled = list(filter(None, cells))
        if not filled:
            self._skip(number, "empty")
        elif cells == self.headings:
            self._skip(number, "the header again")
        elif filled[0].startswith("#") and not any(map(is_number, filled)):
            self._skip(number, "a comment")
        elif len(filled) == 1 and not is_number(filled[0]) and not _UNSPLIT.search(filled[0]):
            self.lone_cells.append(number)
        elif not any(cells[width:]):
            return row[:width] + [""] * (width - len(row))
        elif not any(self.headings) and not any(map(is_value, cells[: len(cells) - width + 1])):
            return [", ".join(cells[: 1 - width]), *cells[1 - width :]]  # commas in a typed title
        else:
            problem = f"has {len(cells)} cells, not {width}: put quotes around any with a separator"
            self.bad_rows.append(BadRow(number, problem))
        return None

    def table(self, format: str) -> Steps[RawTable]:
        if not self.verbatim:
            self._drop_totals()
        for number in self.lone_cells:
            if self.numbers and number > self.numbers[-1]:
                self._skip(number, "a note below the table")
            else:
                self.bad_rows.append(BadRow(number, "has only one cell, and no score"))
        if not self.numbers and self.bad_rows:
            raise FreshnessError("Row {} {}".format(*min(self.bad_rows)))
        if not self.numbers:
            raise FreshnessError("The table has a header but no rows")
        columns = {
            name: cells
            for name, heading, cells in zip(self.names, self.headings, self.columns, strict=True)
            if heading or any(cells)
        }
        return RawTable(
            format,
            (yield from open_json_columns(columns, self.limits)),
            self.numbers,
            skipped=[Skipped(reason, sorted(rows)) for reason, rows in self.skipped.items()],
            bad_rows=self.bad_rows,
            notices=self.notices,
        )

    def _drop_totals(self) -> None:
        """Drop last rows labelled like Total whose figures do sum up the rows above them."""
        end = len(self.numbers)
        start = end
        while start > 1 and self._is_labelled_total(start - 1):
            start -= 1
        # Of several such rows, the first ones may be documents.
        for first in range(start, end)[:5]:
            if all(self._sums_up(row, first) for row in range(first, end)):
                for number in self.numbers[first:]:
                    self._skip(number, "totals")
                del self.numbers[first:]
                for cells in self.columns:
                    del cells[first:]
                return
        if start < end:
            label = next(column[-1] for column in self.columns if column[-1])
            self.notices.append(
                f"Row {self.numbers[-1]} is called {quoted(label)}, but its figures are not the "
                "sum or mean of those above, so it is read as a hit."
            )

    def _is_labelled_total(self, row: int) -> bool:
        label, *rest = [column[row] for column in self.columns if column[row]] or [""]
        return bool(_TOTAL.fullmatch(label)) and all(map(is_number, rest))

    def _sums_up(self, row: int, hits: int) -> bool:
        """Whether a row has no score, or only figures that sum up the first `hits` rows."""
        if not self.columns[self.score_place][row]:
            return True
        figures = (column for column in self.columns if is_number(column[row]))
        return all(_is_summary(column[row], column[:hits]) for column in figures)


def _column_names(headings: Row) -> list[str]:
    blank = "unnamed" if any(headings) else "column"
    names: dict[str, None] = {}
    for place, heading in enumerate(unguarded(headings), 1):
        names[distinct_name(" ".join(heading.split()) or f"{blank} {place}", names)] = None
    return list(names)


def _is_summary(figure: str, cells: list[str]) -> bool:
    """Whether a figure is the sum, mean or count of some cells, to as many digits as it shows."""
    for decimal, thousands in (".,", ",."):
        tidy = str.maketrans({decimal: ".", thousands: None, " ": None, "%": None, "−": "-"})
        with suppress(ValueError, ZeroDivisionError):
            shown, *values = (float(c.translate(tidy)) for c in chain([figure], cells) if c)
            places = len(figure.translate(tidy).partition(".")[2])
            summaries = (sum(values), sum(values) / len(values), len(values))
            if any(math.isclose(shown, one, abs_tol=0.51 / 10**places) for one in summaries):
                return True
    return False
