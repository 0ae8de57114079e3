"""Every input's rows, edited and joined into one set of results with their grades."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from freshness.errors import FreshnessError
from freshness.page.edits import Edited, apply_edits
from freshness.page.grades import Overrides, all_grades, given_qrels, overruled
from freshness.page.inputs import Input
from freshness.page.link_documents import as_sent
from freshness.page.row_keys import RowFinder, RowKey
from freshness.page.sources import Qrels, ReadSource
from freshness.results import Results
from freshness.values.periods import Period, to_period

NO_PERIOD = "off"

_TITLES = ["Pricing guide 2023 (stale)", "Feature comparison Jan 2024", "Current pricing page"]
_WORKED = Results(
    ids=["1", "2", "3"],
    titles=_TITLES,
    scores=[0.91, 0.87, 0.83],
    ages=[540.0, 170.0, 14.0],
    queries={"": range(3)},
    fields={"example": _TITLES},
)
EXAMPLE = ReadSource(finder=RowFinder(_WORKED, {"title_field": "example"}))


class Piece(NamedTuple):
    """One input's rows."""

    input: Input
    read: ReadSource
    finder: RowFinder
    edited: Edited


class Home(NamedTuple):
    """Where a query came from."""

    piece: Piece
    query: str  # its name there
    first_row: int  # the piece's first row in the joined results

    def key(self, row: int, column: str = "") -> RowKey:
        """The lasting key of one of the query's rows in the joined results."""
        row -= self.first_row
        added = {row: key for key, row in self.piece.edited.added.items()}
        return added.get(row) or self.piece.finder.key(self.query, row, column)

    def row(self, key: RowKey) -> int | None:
        row = self.piece.edited.added.get(key, self.piece.finder.find(key))
        return None if row is None else row + self.first_row


@dataclass(frozen=True, eq=False)
class Collection:
    pieces: list[Piece]
    homes: dict[str, Home]
    results: Results
    qrels: Qrels  # the grades from files of labels and from the page, to lay over `results`

    @property
    def labelled(self) -> bool:
        return bool(self.qrels or self.results.grades or self.results.expected)

    @cached_property
    def grades(self) -> Qrels:
        """Every grade, from wherever it came, by query and document."""
        return all_grades(self.results, self.qrels) if self.labelled else {}

    def grade(self, query: str, row: int) -> int | None:
        documents = self.results.documents or self.results.ids
        return self.grades.get(query, {}).get(documents[row])

    @cached_property
    def marked_by_hand(self) -> bool:
        """Whether any evergreen mark comes from no field of the user's index."""
        edited = (p.edited.results.evergreen != p.finder.results.evergreen for p in self.pieces)
        unexplained = any(self.results.evergreen or ()) and not self.results.layout.evergreen
        return unexplained or any(edited)


def to_piece(one: Input, read: ReadSource, earlier: Sequence[Piece] = ()) -> Piece:
    assert read.finder
    known = (p.edited for p in earlier if p.read is read and p.input.edits == one.edits)
    return Piece(one, read, read.finder, next(known, None) or apply_edits(read.finder, one.edits))


def collect(pieces: list[Piece], labels: Sequence[tuple[Input, Qrels]] = ()) -> Collection:
    homes, start = {}, 0
    for piece in pieces:
        for query in piece.edited.results.queries:
            name = query or (piece.input.name if len(pieces) > 1 else "")
            while name in homes:
                name += f" ({piece.input.number})"
            homes[name] = Home(piece, query, start)
        start += len(piece.edited.results.ids)
    parts = [_as_entered(piece) for piece in pieces]
    results = parts[0] if len(parts) == 1 else _joined(parts, homes)
    periods = {}
    for name, home in homes.items():
        if text := home.piece.input.periods.get(home.query):
            with suppress(FreshnessError):  # only a link can bring one that is no period
                periods[name] = chosen_period(text, results, name)
    overrides = _overrides(homes, labels)
    results = replace(overruled(results, overrides), periods=periods)
    return Collection(pieces, homes, results, given_qrels(overrides))


def chosen_period(text: str, results: Results, query: str) -> Period | Literal[False]:
    first_row = next(iter(results.queries[query]), 0)
    return False if text == NO_PERIOD else to_period(text, results.reference_time(first_row))


def _as_entered(piece: Piece) -> Results:
    results, layout = piece.edited.results, piece.input.layout
    return as_sent(results, layout) if layout else results


def _overrides(homes: dict[str, Home], labels: Sequence[tuple[Input, Qrels]]) -> Overrides:
    """Later files overrule earlier ones, and grades given on the page overrule all."""
    names = {(home.piece.input.number, home.query): name for name, home in homes.items()}
    # An unnamed query goes by its input's name only while there are several inputs.
    aliases = {home.piece.input.name: name for name, home in homes.items() if not home.query}
    overrides: Overrides = {}
    for one, qrels in labels:
        aliases[""] = names.get((one.unnamed_query, ""), "")
        for query, grades in qrels.items():
            name = query if query and query in homes else aliases.get(query, query)
            overrides.setdefault(name, {}).update(grades)
    for name, home in homes.items():
        for (query, document), grade in home.piece.edited.grades.items():
            if query == home.query:
                overrides.setdefault(name, {})[document] = grade
    return overrides


def _joined(parts: list[Results], homes: dict[str, Home]) -> Results:
    def column(get: Callable[[Results], Sequence[Any] | None], blank: Any = None) -> list[Any]:
        return [cell for part in parts for cell in get(part) or [blank] * len(part.ids)]

    def cells(name: str) -> list[Any]:
        return column(lambda part: part.fields.get(name))

    evergreen = column(lambda part: part.evergreen, False)
    chunked, graded = any(p.documents for p in parts), any(p.grades for p in parts)
    timed = any(part.query_times or part.now != parts[0].now for part in parts)
    joined = replace(
        parts[0],
        ids=column(lambda part: part.ids),
        titles=column(lambda part: part.titles),
        scores=column(lambda part: part.scores),
        ages=column(lambda part: part.ages),
        evergreen=evergreen if any(evergreen) else None,
        documents=column(lambda part: part.documents or part.ids) if chunked else None,
        grades=column(lambda part: part.grades) if graded else None,
        query_times=column(_reference_times) if timed else None,
        fields={name: cells(name) for name in dict.fromkeys(n for p in parts for n in p.fields)},
        passed=tuple(dict.fromkeys(name for part in parts for name in part.passed)),
        queries={},
        expected={},
        query_texts={},
    )
    originals = [(part, query) for part in parts for query in part.queries]
    for (name, home), (part, query) in zip(homes.items(), originals, strict=True):
        joined.queries[name] = [row + home.first_row for row in part.queries[query]]
        if query in part.expected:
            joined.expected[name] = part.expected[query]
        if query in part.query_texts:
            joined.query_texts[name] = part.query_texts[query]
    return joined


def _reference_times(results: Results) -> list[float]:
    return [results.reference_time(row) for row in range(len(results.ids))]
