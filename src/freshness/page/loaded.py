"""The parts of the user's data, read, edited and joined into one set of results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from freshness.errors import FreshnessError
from freshness.page.data import Data, Part
from freshness.page.edits import Edited, edited
from freshness.results import Results

if TYPE_CHECKING:
    from freshness.reading import Reading

EXAMPLE = Results(
    ids=["1", "2", "3"],
    titles=["Pricing guide 2023 (stale)", "Feature comparison Jan 2024", "Current pricing page"],
    scores=[0.91, 0.87, 0.83],
    ages=[540.0, 170.0, 14.0],
    queries={"": range(3)},
)


class Piece(NamedTuple):
    """One part, read."""

    part: Part
    reading: "Reading | None"  # None for the example
    given: Results
    edited: Edited


class Home(NamedTuple):
    """Where a query came from."""

    part: int
    query: int  # its place among the part's queries
    first_row: int  # the part's first row in the joined results


class Unreadable(NamedTuple):
    part: int
    error: FreshnessError


@dataclass(frozen=True, eq=False)
class Loaded:
    pieces: list[Piece]
    results: Results
    grades: dict[str, dict[str, int]]  # those given on the page
    homes: dict[str, Home]


def load(data: Data, earlier: Sequence[Piece] = ()) -> Loaded | Unreadable:
    """Read each part, unless it is among the `earlier` pieces."""
    pieces: list[Piece] = []
    for place, part in enumerate(data.filled):
        known = earlier[place] if place < len(earlier) else None
        try:
            pieces.append(_piece(part, known, pieces))
        except FreshnessError as error:
            return Unreadable(place, error)

    homes: dict[str, Home] = {}
    grades, start = {}, 0
    for place, piece in enumerate(pieces):
        results, own = piece.edited
        for number, query in enumerate(results.queries):
            name = query or data.name_of(place) * (len(pieces) > 1)
            while name in homes:
                name += f" ({place + 1})"
            homes[name] = Home(place, number, start)
            if query in own:
                grades[name] = own[query]
        start += len(results.ids)
    return Loaded(pieces, _joined([piece.edited.results for piece in pieces], homes), grades, homes)


def _piece(part: Part, known: Piece | None, before: list[Piece]) -> Piece:
    if known and (known.part.content, known.part.options) == (part.content, part.options):
        if known.part.edits == part.edits:
            return known
        reading = known.reading
    elif part.blank:
        reading = None
    else:
        from freshness.reading import PAGE_LIMITS, ReadOptions, read

        PAGE_LIMITS.check_size(len(part.content) + sum(len(one.part.content) for one in before))
        reading = read(part.content, ReadOptions(**part.options), PAGE_LIMITS)
        PAGE_LIMITS.check_rows(len(reading.results.ids) + sum(len(one.given.ids) for one in before))
    given = reading.results if reading else EXAMPLE
    return Piece(part, reading, given, edited(given, part.edits))


def _joined(parts: list[Results], homes: dict[str, Home]) -> Results:
    if len(parts) == 1:
        return parts[0]

    def column(get: Callable[[Results], Sequence[Any] | None], blank: Any = None) -> list[Any]:
        return [cell for part in parts for cell in get(part) or [blank] * len(part.ids)]

    def extra(name: str) -> list[Any]:
        return column(lambda part: part.extra.get(name))

    evergreen, grades = column(lambda part: part.evergreen, False), column(lambda part: part.grades)
    passed = list({name: 0 for part in parts for name in part.passed})
    chunked = any(part.documents for part in parts)
    joined = Results(
        ids=column(lambda part: part.ids),
        titles=column(lambda part: part.titles),
        scores=column(lambda part: part.scores),
        ages=column(lambda part: part.ages),
        queries={},
        evergreen=evergreen if any(evergreen) else None,
        documents=column(lambda part: part.documents or part.ids) if chunked else None,
        grades=grades if any(part.grades for part in parts) else None,
        fields={name: extra(name) for name in passed},
        passed=passed,
        layout=parts[0].layout,
    )
    originals = [(part, query) for part in parts for query in part.queries]
    for (name, home), (part, query) in zip(homes.items(), originals, strict=True):
        joined.queries[name] = [row + home.first_row for row in part.queries[query]]
        if query in part.expected:
            joined.expected[name] = part.expected[query]
        if query in part.query_texts:
            joined.query_texts[name] = part.query_texts[query]
    return joined
