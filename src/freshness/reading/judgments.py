"""The labels that came with the results: a column of grades, or each query's expected documents."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from freshness.errors import BadCell, quoted
from freshness.reading.identifiers import id_texts
from freshness.reading.raw_table import RawTable
from freshness.values.blanks import FALSE_WORDS, TRUE_WORDS, is_blank
from freshness.values.fields import each_distinct, take
from freshness.values.numbers import to_number

_WORDS = dict.fromkeys([*TRUE_WORDS, "relevant"], 1)
_WORDS |= dict.fromkeys([*FALSE_WORDS, "irrelevant", "not relevant"], 0)
_UNREADABLE: Any = object()


class Grades(NamedTuple):
    grades: Sequence[int | None] | None = None  # None if the field holds something else
    bad: Sequence[BadCell] = ()
    notices: Sequence[str] = ()


def read_grades(table: RawTable, field: str) -> Grades:
    """A `label` may be a category and a `relevance` a second score: those are not grades."""
    if not field or all(_grade(cell) is _UNREADABLE for cell in table.sample(field)):
        return Grades()
    cells = table.columns[field]
    grades = each_distinct(_grade, cells)
    bad = [row for row, grade in enumerate(grades) if grade is _UNREADABLE]
    good = len(grades) - len(bad) - grades.count(None)
    if 2 * len(bad) >= good + 2:
        return Grades(notices=[f"{quoted(field)} is not used as grades: they are whole numbers."])
    problem = "is not a whole-number grade"
    return Grades(grades, [BadCell(row, field, cells[row], problem) for row in bad])


def _grade(cell: Any) -> Any:
    if is_blank(cell):
        return None
    if (word := str(cell).lower()) in _WORDS:
        return _WORDS[word]
    try:
        number = to_number(cell)
    except (ValueError, OverflowError):
        return _UNREADABLE
    return _UNREADABLE if number % 1 else int(number)


def read_expected(
    table: RawTable, field: str, queries: Mapping[str, Sequence[int]], documents: Sequence[str]
) -> dict[str, list[str]]:
    """Each query's expected documents, from any of its rows."""
    if not field:
        return {}
    cells = table.columns[field]
    if list not in map(type, cells):
        cells = id_texts(table, field)
    known, expected = set(documents), {}
    for query, rows in queries.items():
        distinct = {str(cell): cell for cell in take(cells, rows)}.values()
        names = [name for cell in distinct if not is_blank(cell) for name in _named(cell, known)]
        if names:
            expected[query] = list(dict.fromkeys(names))
    return expected


def _named(cell: Any, known: Collection[str]) -> list[str]:
    """The documents that a cell names: one, a list, or several with separators between."""
    if isinstance(cell, list):
        return list(map(str, cell))
    parts = [str(cell)] if str(cell) in known else re.split("[;,|]", str(cell))
    return list(filter(None, (part.strip(" []'\"") for part in parts)))
