"""Which of the input's fields pass through to the output, beside the columns that it always has."""

import re
from collections.abc import Sequence
from typing import Any

from freshness.reading import engines, vocabulary
from freshness.reading.raw_table import RawTable, SparseColumn, distinct_name
from freshness.reading.roles import Roles
from freshness.writing import COMPUTED

_VECTOR = re.compile(r"[\[{]\s*(?:-?\d\.[\de+-]++[,\s]++){15}")


def passing_fields(
    table: RawTable, roles: Roles, graded: bool
) -> tuple[dict[str, Sequence[Any]], list[str]]:
    """All the fields, and the names of those that pass through."""
    shown = _shown_already(table, roles, graded)
    fields = dict(table.columns)
    passed = []
    rare: dict[int, dict[str, Any]] = {}
    for name, cells in table.columns.items():
        if name in shown or _is_vector(table, name):
            continue
        if isinstance(cells, SparseColumn):
            for row, cell in cells.cells.items():
                rare.setdefault(row, {})[name] = cell
        else:
            passed.append(name)
    if rare:  # in one column of objects, as a column for each would make the output quadratic
        passed.append(distinct_name("other_fields", fields))
        fields[passed[-1]] = list(map(rare.get, range(len(table.numbers))))
    return fields, passed


def _shown_already(table: RawTable, roles: Roles, graded: bool) -> set[str]:
    shown = {roles.score, roles.age, roles.id, roles.query, roles.wording}
    # A title that is only the longest text keeps its own name too.
    if vocabulary.key(roles.title) in vocabulary.TITLE or vocabulary.is_positional(roles.title):
        shown.add(roles.title)
    if graded or table.is_ours:
        shown.add(roles.grade)
    if roles.document == "doc_id":
        shown.add("doc_id")
    if str(roles.evergreen) == "evergreen":
        shown.add("evergreen")
    if table.is_ours and "adjusted" in table.columns:
        shown.update(COMPUTED)
    return shown


def _is_vector(table: RawTable, name: str) -> bool:
    if vocabulary.key(name) in engines.VECTORS:
        return True
    return any(_VECTOR.match(str(cell)) for cell in table.sample(name, 1))
