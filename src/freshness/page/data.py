"""What the user gave the page, and the edits made on top of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from freshness.results import Results

Input = tuple[str, str | bytes]  # a name, and pasted text or a file's bytes

EXAMPLE = Results(
    ids=["1", "2", "3"],
    titles=["Pricing guide 2023 (stale)", "Feature comparison Jan 2024", "Current pricing page"],
    scores=[0.91, 0.87, 0.83],
    ages=[540.0, 170.0, 14.0],
    queries={"": range(3)},
)


class Edit(NamedTuple):
    """`what` is title, score, age, evergreen, grade, remove, or add (a row to query `value`)."""

    what: str
    key: int
    value: Any = None


def row_key(row: int, given: Results) -> int:
    """Turns a row number into the key that edits use, and back.

    Added rows count down from -1, so that their keys hold when another query is pasted.
    """
    return row if 0 <= row < len(given.ids) else len(given.ids) - 1 - row


@dataclass(frozen=True)
class Data:
    """Immutable, so that undo is a list of these. With no input it stands for the example."""

    kept: tuple[Input, ...] = ()  # earlier pastes and files, each its own query
    paste: str = ""
    file: Input | None = None  # stands in the paste's place
    options: Mapping[str, str] = field(default_factory=dict)
    edits: tuple[Edit, ...] = ()
    qrels: Input | None = None

    @property
    def inputs(self) -> tuple[Input, ...]:
        pasted = (f"Paste {len(self.kept) + 1}", self.paste) if self.paste.strip() else None
        latest = self.file or pasted
        return (*self.kept, latest) if latest else self.kept

    def with_input(self, paste: str = "", file: Input | None = None) -> "Data":
        """Answers and edits belong to one input: a score kind left over would misread the next."""
        if file is None and _retyped(self.paste, paste):
            return replace(self, paste=paste, edits=())
        options = {name: value for name, value in self.options.items() if name == "now"}
        adding = bool(self.kept) and self.inputs == self.kept
        edits = self.edits if adding else ()
        return replace(self, paste=paste, file=file, options=options, edits=edits)


def _retyped(old: str, new: str) -> bool:
    """Whether `new` is `old` with a few keystrokes' difference, as opposed to another paste."""
    if not old or not new or abs(len(old) - len(new)) > 20:
        return False
    low, high = 0, min(len(old), len(new))
    while low < high:  # bisects for the length of the common start
        middle = (low + high + 1) // 2
        low, high = (middle, high) if old[:middle] == new[:middle] else (low, middle - 1)
    return old.endswith(new[low + 20 :])


def edited(given: Results, edits: tuple[Edit, ...]) -> tuple[Results, dict[str, dict[str, int]]]:
    """The results with the edits made, and the grades among the edits by query and document."""
    if not edits:
        return given, {}
    size, added = len(given.ids), sum(edit.what == "add" for edit in edits)
    taken, ids = set(given.ids), list(given.ids)
    for _ in range(added):
        number = len(ids) + 1
        while str(number) in taken:
            number += 1
        ids.append(str(number))
        taken.add(str(number))
    documents = [*(given.documents or given.ids), *ids[size:]]
    columns: dict[str, list[Any]] = {
        "title": [*given.titles, *["New document"] * added],
        "score": [*given.scores, *[0.8] * added],
        "age": [*given.ages, *[30.0] * added],
        "evergreen": [*(given.evergreen or [False] * size), *[False] * added],
    }
    queries = {name: list(rows) for name, rows in given.queries.items()}
    query_of = {row: name for name, rows in queries.items() for row in rows}
    grades: dict[tuple[str, str], int | None] = {}
    for what, key, value in edits:
        row = row_key(key, given)
        if what == "add":
            query_of[row] = list(queries)[min(value, len(queries) - 1)]
            queries[query_of[row]].append(row)
        elif what == "remove":
            queries[query_of[row]].remove(row)
            columns["age"][row] = 0.0  # it stays in the columns, where it must not count as undated
        elif what == "grade":
            grades[query_of[row], documents[row]] = value
        else:
            columns[what][row] = value
    qrels: dict[str, dict[str, int]] = {}
    for (query, document), grade in grades.items():
        if grade is not None:
            qrels.setdefault(query, {})[document] = grade
    results = replace(
        given,
        ids=ids,
        titles=columns["title"],
        scores=columns["score"],
        ages=columns["age"],
        evergreen=columns["evergreen"] if any(columns["evergreen"]) else None,
        queries=dict(queries),
        documents=given.documents and documents,
        grades=given.grades and [*given.grades, *[None] * added],
        extra={name: [*values, *[None] * added] for name, values in given.extra.items()},
    )
    return results, qrels
