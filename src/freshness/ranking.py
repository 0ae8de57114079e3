"""`rerank`, and the ranking that it returns."""

import math
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, overload

from freshness.decay import Decay
from freshness.errors import FreshnessError, quoted
from freshness.values.dates import Moment, is_missing, to_epoch, to_epochs
from freshness.values.durations import DAY, to_days
from freshness.values.fields import EvergreenRule, Field, column, missing
from freshness.values.scores import to_similarities

if TYPE_CHECKING:
    from freshness.notices import Notice

T = TypeVar("T")


class Ranked(NamedTuple, Generic[T]):
    """One hit in its new place. Ranks count from 1; the original rank is the rank by score."""

    item: T
    score: float
    age_days: float | None
    factor: float
    adjusted: float
    rank: int
    original_rank: int
    evergreen: bool


class Ranking(Sequence[Ranked[T]]):
    """Hits in their new order.

    The columns (`hits`, `scores`, `ages`, `factors`, `adjusted`) stay in input order, and `order`
    lists their row numbers from best to worst. An age is negative if future and None if undated.
    """

    def __init__(
        self,
        hits: Sequence[T],
        decay: Decay,
        scores: Sequence[float],
        ages: Sequence[float | None],
        evergreen: Sequence[object] | None = None,
    ) -> None:
        self.hits, self.decay, self.scores, self.ages = hits, decay, scores, ages
        self.evergreen = evergreen
        self.effective_ages = decay.effective_ages(ages, evergreen)
        self.order, self.factors, self.adjusted = decay.rank(scores, self.effective_ages)

    @property
    def items(self) -> list[T]:
        """The caller's own objects, in their new order."""
        hits = self.hits
        return [hits[row] for row in self.order]

    @cached_property
    def original_order(self) -> list[int]:
        """Row numbers from best to worst without decay."""
        return sorted(range(len(self)), key=self.scores.__getitem__, reverse=True)

    @cached_property
    def original_ranks(self) -> list[int]:
        """Each row's rank without decay, in input order."""
        ranks = [0] * len(self)
        for rank, row in enumerate(self.original_order, 1):
            ranks[row] = rank
        return ranks

    @cached_property
    def notices(self) -> list["Notice"]:
        """What deserves a second look. Worked out only when asked for."""
        from freshness.notices import notices_for

        return notices_for(self)

    def under(self, decay: Decay) -> "Ranking[T]":
        """The same hits under another setting, reusing what does not depend on the setting."""
        ranking = Ranking(self.hits, decay, self.scores, self.ages, self.evergreen)
        ranking.original_order, ranking.original_ranks = self.original_order, self.original_ranks
        return ranking

    def __len__(self) -> int:
        return len(self.order)

    @overload
    def __getitem__(self, place: int) -> Ranked[T]: ...
    @overload
    def __getitem__(self, place: slice) -> list[Ranked[T]]: ...
    def __getitem__(self, place: int | slice) -> Ranked[T] | list[Ranked[T]]:
        if isinstance(place, slice):
            return [self[one] for one in range(len(self))[place]]
        row = self.order[place]
        age = self.ages[row]
        return Ranked(
            self.hits[row],
            self.scores[row],
            None if age is None else max(age, 0.0),
            self.factors[row],
            self.adjusted[row],
            place % len(self) + 1,
            self.original_ranks[row],
            bool(self.evergreen and self.evergreen[row]),
        )

    def __repr__(self) -> str:
        return f"<Ranking of {len(self)} hits: {self.decay}>"


def rerank(
    hits: Iterable[T],
    decay: Decay,
    *,
    score: Field = "score",
    date: Field | Sequence[Field] | None = None,
    age: Field | None = None,
    now: Moment | None = None,
    query_time: Field | None = None,
    evergreen: Field | None = None,
    score_kind: str = "similarity",
) -> Ranking[T]:
    """Re-rank search hits by score and age, leaving them unchanged.

    Fields are dotted paths or callables. Give either `date` (a field, or a list of which each hit
    takes the first it has) or `age` (days, or a duration). Ages count from a hit's `query_time`,
    else from `now`, else from the clock. `evergreen` is a field, or `field=value,value`.
    """
    items = list(hits)
    if (date is None) == (age is None):
        raise FreshnessError(
            "Give rerank either date= or age=: the field that says how old a hit is"
        )
    if not items:
        return Ranking(items, decay, to_similarities([], score_kind), [])

    values = column(items, score)
    if values[0] is None and values.count(None) == len(values):
        raise missing("a score", [score], items)
    scores = to_similarities(values, score_kind)

    fields: Any = age if date is None else date
    fields = [fields] if isinstance(fields, str) or callable(fields) else list(fields)
    if age is None:
        ages = _ages_from_dates(items, fields, now, query_time)
    else:
        ages = _ages(column(items, age))
    marks = None if evergreen is None else _evergreen(items, evergreen)
    if ages[0] is None and ages.count(None) == len(ages) and not (marks and all(marks)):
        raise missing("a date" if age is None else "an age", fields, items)
    return Ranking(items, decay, scores, ages, marks)


def reference_time(now: Moment | None) -> float:
    """`now` in epoch seconds, or the clock's time if it is None."""
    if now is None:
        return time.time()
    with suppress(FreshnessError):
        if (seconds := to_epoch(now)) is not None:
            return seconds
    raise FreshnessError(f"now: {quoted(now)} is not a date such as 2026-01-31T09:00Z", "now")


def _ages_from_dates(
    items: Sequence[Any], fields: Sequence[Field], now: Moment | None, query_time: Field | None
) -> list[float | None]:
    dates = _epochs(items, fields[0]) if fields else [None] * len(items)
    for field in fields[1:]:
        if None in dates:
            later = _epochs(items, field)
            dates = [b if a is None else a for a, b in zip(dates, later, strict=True)]
    moment = reference_time(now)
    if query_time is None:
        return [None if date is None else (moment - date) / DAY for date in dates]
    return [
        None if date is None else ((moment if asked is None else asked) - date) / DAY
        for date, asked in zip(dates, _epochs(items, query_time), strict=True)
    ]


def _epochs(items: Sequence[Any], field: Field) -> Sequence[float | None]:
    try:
        return to_epochs(column(items, field))
    except FreshnessError as error:
        name = repr(field) if isinstance(field, str) else "the date"
        raise FreshnessError(f"In {name}, {error}") from None


def _ages(values: list[Any]) -> list[float | None]:
    with suppress(TypeError, OverflowError):
        if math.isfinite(sum(values)):
            return list(map(float, values))
    ages: list[float | None] = []
    for row, value in enumerate(values, 1):
        try:
            ages.append(None if is_missing(value) else to_days(value))
        except FreshnessError as error:
            raise FreshnessError(f"Row {row}: {error}") from None
    return ages


def _evergreen(items: Sequence[Any], field: Field) -> list[bool]:
    if callable(field):
        return [bool(field(item)) for item in items]
    rule = EvergreenRule.parse(field)
    return list(map(rule.matches, column(items, rule.field)))
