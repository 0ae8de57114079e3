"""Finding a row again after the text around it has changed."""

from collections.abc import Mapping
from typing import NamedTuple

from freshness.results import Results

Cells = tuple[tuple[str, str], ...]  # fields, and the row's text in each

_COMPARED = 80  # characters of a cell, which may hold a whole document
_OVERRULED = {"score": ["score_field"], "age": ["age_field", "date_field"]}


class RowKey(NamedTuple):
    """The `nth` of a query's rows that have these cells.

    With no cells it is the row at place `nth` of the input or, below 0, one added on the page.
    """

    nth: int
    query: str = ""
    cells: Cells = ()


class RowFinder:
    """Turns the rows of one input into keys and back. `used` says which field plays which part."""

    def __init__(self, results: Results, used: Mapping[str, str]) -> None:
        self.results, self.used = results, used
        self._indexes: dict[tuple[str, str], dict[str, list[int]]] = {}

    def key(self, query: str, row: int, column: str = "") -> RowKey:
        """The key for an edit to `column` also holds the cell that the edit overrules.

        So if that cell is later corrected in the text, the correction wins.
        """
        names = self._fields("id_field", "title_field")
        names = names or self._fields("score_field", "age_field", "date_field")
        names += self._fields(*_OVERRULED.get(column, []))
        cells = tuple((name, self._text(name, row)) for name in dict.fromkeys(names))
        return RowKey(self._alike(query, cells).index(row), query, cells)

    def find(self, key: RowKey) -> int | None:
        """The row that the key stands for, unless it has left the text or was never in it."""
        rows = self._alike(key.query, key.cells) if key.cells else range(len(self.results.ids))
        return rows[key.nth] if 0 <= key.nth < len(rows) else None

    def _fields(self, *parts: str) -> list[str]:
        used = [self.used.get(part, "") for part in parts]
        names = [name for listed in used for name in (listed, *listed.split(","))]
        return [name for name in names if name in self.results.fields]

    def _text(self, name: str, row: int) -> str:
        return str(self.results.fields[name][row]).strip()[:_COMPARED]

    def _alike(self, query: str, cells: Cells) -> list[int]:
        if any(name not in self.results.fields for name, _ in cells):
            return []
        (first, wanted), *others = cells
        if (query, first) not in self._indexes:
            index = self._indexes[query, first] = {}
            for row in self.results.queries.get(query, ()):
                index.setdefault(self._text(first, row), []).append(row)
        rows = self._indexes[query, first].get(wanted, [])
        return [row for row in rows if all(self._text(name, row) == text for name, text in others)]
