"""Changes that the user makes to the rows of one paste or file."""

from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, NamedTuple

from freshness.page.row_keys import RowFinder, RowKey
from freshness.results import Results
from freshness.values.durations import DAY

NEW_ROW = {"title": "New document", "score": 0.8, "age": 30.0, "evergreen": False}


class Edit(NamedTuple):
    """`what` is title, score, age, date, evergreen, grade, remove or add.

    An added row's `value` is the keys of some rows beside it, and it stays while any of them does.
    In a version 1 session it is the place of its query.
    """

    what: str
    key: RowKey
    value: Any = None


@dataclass(frozen=True)
class Edited:
    results: Results  # removed rows leave their query but stay in the columns, so none shifts
    added: dict[RowKey, int]  # the row that each added one became
    grades: dict[tuple[str, str], int | None]  # by query and document; None withdraws a grade
    set_aside: tuple[Edit, ...]  # those whose rows are not in the text


def apply_edits(finder: RowFinder, edits: tuple[Edit, ...]) -> Edited:
    given = finder.results
    if not edits:
        return Edited(given, {}, {}, ())
    query_of = {row: name for name, rows in given.queries.items() for row in rows}
    added: dict[RowKey, int] = {}
    for what, key, value in edits:
        if what == "add" and (query := _query_beside(finder, value, query_of)) is not None:
            added[key] = len(query_of)
            query_of[added[key]] = query
    results = _with_new_rows(given, len(added))
    columns: dict[str, list[Any]] = {
        "title": list(results.titles),
        "score": list(results.scores),
        "age": list(results.ages),
        "evergreen": list(results.evergreen or [False] * len(results.ids)),
    }
    documents = results.documents or results.ids
    grades, removed, set_aside = {}, set(), []
    for edit in edits:
        what, key, value = edit
        if (row := added.get(key, finder.find(key))) is None:
            set_aside.append(edit)
        elif what == "remove":
            removed.add(row)
            columns["age"][row] = 0.0  # or it might still count as undated
        elif what == "grade":
            grades[query_of[row], documents[row]] = value
        elif what == "date":
            columns["age"][row] = (results.reference_time(row) - value) / DAY
        elif what != "add":
            columns[what][row] = value
    queries: dict[str, list[int]] = {name: [] for name in given.queries}
    for row, name in query_of.items():
        if row not in removed:
            queries[name].append(row)
    results = replace(
        results,
        titles=columns["title"],
        scores=columns["score"],
        ages=columns["age"],
        evergreen=columns["evergreen"] if any(columns["evergreen"]) else None,
        queries=dict(queries),
    )
    return Edited(results, added, grades, tuple(set_aside))


def _query_beside(finder: RowFinder, beside: Any, query_of: dict[int, str]) -> str | None:
    if isinstance(beside, int):
        names = list(finder.results.queries)
        return names[min(beside, len(names) - 1)]
    rows = (row for row in map(finder.find, beside) if row is not None)
    return next((query_of[row] for row in rows), None)


def _with_new_rows(given: Results, new: int) -> Results:
    if not new:
        return given
    taken = set(given.ids)
    ids = list(islice((str(n) for n in count(len(given.ids) + 1) if str(n) not in taken), new))

    def longer(column: Any, cell: object = None) -> Any:
        return column and [*column, *[cell] * new]

    return replace(
        given,
        ids=[*given.ids, *ids],
        titles=longer(given.titles, NEW_ROW["title"]),
        scores=longer(given.scores, NEW_ROW["score"]),
        ages=longer(given.ages, NEW_ROW["age"]),
        evergreen=longer(given.evergreen, NEW_ROW["evergreen"]),
        documents=given.documents and [*given.documents, *ids],
        grades=longer(given.grades),
        query_times=longer(given.query_times),
        fields={name: longer(cells) for name, cells in given.fields.items()},
    )


def keyed_by_cells(finder: RowFinder, edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
    """A version 1 session knows rows by their place, which holds only until the text changes."""

    def keyed(edit: Edit) -> Edit:
        if edit.key.cells or (row := finder.find(edit.key)) is None:
            return edit
        query = next(name for name, rows in finder.results.queries.items() if row in rows)
        return edit._replace(key=finder.key(query, row, edit.what))

    return tuple(map(keyed, edits))
