"""Changes that the user makes to the rows of one paste or file."""

from dataclasses import replace
from itertools import count, islice
from typing import Any, NamedTuple

from freshness.results import Results


class Edit(NamedTuple):
    """`what` is title, score, age, evergreen, grade, remove, or add (a row to query `value`)."""

    what: str
    key: int
    value: Any = None


class Edited(NamedTuple):
    results: Results
    grades: dict[str, dict[str, int]]  # those given on the page, by query and document


def row_key(row: int, given: Results) -> int:
    """Turns a row number into the key that edits use, and back.

    Added rows count down from -1, so that their keys hold when more rows are typed.
    """
    return row if 0 <= row < len(given.ids) else len(given.ids) - 1 - row


def edited(given: Results, edits: tuple[Edit, ...]) -> Edited:
    if not edits:
        return Edited(given, {})
    size, added = len(given.ids), sum(edit.what == "add" for edit in edits)
    taken = set(given.ids)
    new_ids = list(islice((str(n) for n in count(size + 1) if str(n) not in taken), added))
    documents = [*(given.documents or given.ids), *new_ids]
    columns: dict[str, list[Any]] = {
        "title": [*given.titles, *["New document"] * added],
        "score": [*given.scores, *[0.8] * added],
        "age": [*given.ages, *[30.0] * added],
        "evergreen": [*(given.evergreen or [False] * size), *[False] * added],
    }
    queries = {name: list(rows) for name, rows in given.queries.items()}
    query_of = {row: name for name, rows in queries.items() for row in rows}
    grades: dict[str, dict[str, int]] = {}
    for what, key, value in edits:
        row = row_key(key, given)
        if what == "add":
            query_of[row] = list(queries)[min(value, len(queries) - 1)]
            queries[query_of[row]].append(row)
        elif key >= size or row not in query_of:
            continue  # the row has since gone from the text
        elif what == "remove":
            queries[query_of.pop(row)].remove(row)
            columns["age"][row] = 0.0  # it stays in the columns, where it must not count as undated
        elif what != "grade":
            columns[what][row] = value
        elif value is None:
            grades.get(query_of[row], {}).pop(documents[row], None)
        else:
            grades.setdefault(query_of[row], {})[documents[row]] = value
    results = replace(
        given,
        ids=[*given.ids, *new_ids],
        titles=columns["title"],
        scores=columns["score"],
        ages=columns["age"],
        evergreen=columns["evergreen"] if any(columns["evergreen"]) else None,
        queries=dict(queries),
        documents=given.documents and documents,
        grades=given.grades and [*given.grades, *[None] * added],
        fields={name: [*values, *[None] * added] for name, values in given.fields.items()},
    )
    return Edited(results, {query: graded for query, graded in grades.items() if graded})
