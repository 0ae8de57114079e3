"""Search results as columns: what reading produces, and ranking, tuning and exporting use."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from freshness.decay import Decay
from freshness.ranking import Ranking

T = TypeVar("T")
Storage = Literal["iso", "seconds", "milliseconds", "microseconds", "nanoseconds", "other"]


class DateField(NamedTuple):
    """A date's dotted path within a hit, such as `payload.updated_at`, and how it is stored."""

    path: str
    storage: Storage = "iso"


@dataclass(frozen=True)
class Layout:
    """Where a hit keeps what ranking needs. Exports start from this."""

    score: str = "score"
    score_kind: str = "similarity"
    dates: tuple[DateField, ...] = ()  # in order of preference; empty if ages were given
    evergreen: str | None = None  # `path` or `path=value,value`


@dataclass(frozen=True)
class Results:
    """The hits of one or more queries. Each column has one entry a hit, in input order."""

    ids: Sequence[str]
    titles: Sequence[str]
    scores: Sequence[float]  # similarities, already converted from their score kind
    ages: Sequence[float | None]  # days; negative if future, None if undated
    queries: dict[str, Sequence[int]]  # each query's row numbers; an unnamed query is ""
    evergreen: Sequence[bool] | None = None
    documents: Sequence[str] | None = None  # the document each hit is a chunk of; else its id
    grades: Sequence[int | None] | None = None  # a relevance column; None is unjudged
    expected: dict[str, list[str]] = field(default_factory=dict)  # query -> expected documents
    query_texts: dict[str, str] = field(default_factory=dict)  # query -> its wording
    extra: dict[str, Sequence[Any]] = field(default_factory=dict)  # columns that pass through
    layout: Layout = Layout()

    def rank(self, query: str, decay: Decay) -> Ranking[int]:
        """One query's ranking. Its items are row numbers in these columns."""
        rows = self.queries[query]
        evergreen = take(self.evergreen, rows) if self.evergreen else None
        return Ranking(rows, decay, take(self.scores, rows), take(self.ages, rows), evergreen)


def take(values: Sequence[T], rows: Sequence[int]) -> Sequence[T]:
    """The entries of a column at some row numbers."""
    if isinstance(rows, range):
        return values[rows.start : rows.stop]
    return [values[row] for row in rows]
