"""A ranking: hits in their new order, and what deserves a second look."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count, repeat
from typing import Generic, NamedTuple, TypeVar, overload

from freshness.errors import FreshnessError
from freshness.notices import Notice, notices_for
from freshness.policy import Policy, Setting, with_decay
from freshness.rulings import Ages, Rulings
from freshness.scored import NO_RULINGS, Scored
from freshness.ties import Numbers
from freshness.values.fields import picker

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
    outdated: bool


class Ranking(Scored, Sequence[Ranked[T]]):
    """A sequence of hits in their new order. `hits` is one more column, in input order."""

    documents: Sequence[str] | None = None  # if only each one's best hit is kept
    more_notices: Callable[[], list[Notice]] = list  # about the input, and not the order
    _last_order: Sequence[int] | None = None  # the one that `under` last gave

    def __init__(
        self,
        hits: Sequence[T],
        setting: Setting,
        scores: Numbers,
        ages: Ages,
        rulings: Rulings = NO_RULINGS,
        rows: Sequence[int] | None = None,
        near: Sequence[int] | None = None,
    ) -> None:
        self.hits = hits
        Scored.__init__(self, setting, scores, ages, rulings, rows, near)

    def keep_best_of(self, documents: Sequence[str]) -> None:
        """Drop from the order every hit but the first of each document."""
        best: dict[str, int] = {}
        for row in self.order:
            best.setdefault(documents[row], row)
        self.documents, self.order = documents, list(best.values())

    @property
    def items(self) -> list[T]:
        """The caller's own objects, in their new order."""
        hits = self.hits
        return [hits[row] for row in self.order]

    @cached_property
    def notices(self) -> list[Notice]:
        """What deserves a second look. Worked out only when asked for."""
        whole = (
            Scored(self.setting, self.scores, self.ages, self.rulings) if self.documents else self
        )
        return self.more_notices() + notices_for(whole)

    def under(self, setting: Setting) -> "Ranking[T]":
        """The same hits and rules under another main decay, reusing all that can be."""
        if not isinstance(setting, Policy):
            setting = with_decay(self.setting, setting)
        elif setting.replace(decay=self.decay) != self.policy:
            raise FreshnessError("A policy with other rules needs the hits to be ranked afresh")
        ranking = Ranking(
            self.hits, setting, self.scores, self.ages, self.rulings, self.rows, self._last_order
        )
        self._last_order = ranking.order  # as a slider moves, each order is much like the last
        ranking.original_order, ranking.original_ranks = self.original_order, self.original_ranks
        ranking.more_notices = self.more_notices
        if self.documents:
            ranking.keep_best_of(self.documents)
        return ranking

    def __len__(self) -> int:
        return len(self.order)

    def __iter__(self) -> Iterator[Ranked[T]]:
        return self._ranked(self.order, count(1))

    @overload
    def __getitem__(self, place: int) -> Ranked[T]: ...
    @overload
    def __getitem__(self, place: slice) -> list[Ranked[T]]: ...
    def __getitem__(self, place: int | slice) -> Ranked[T] | list[Ranked[T]]:
        ranks = range(1, len(self) + 1)
        if isinstance(place, slice):
            return list(self._ranked(self.order[place], iter(ranks[place])))
        return next(self._ranked([self.order[place]], count(ranks[place])))

    def _ranked(self, rows: list[int], ranks: Iterator[int]) -> Iterator[Ranked[T]]:
        """Column by column, which is three times as fast as a call to `Ranked` for each row."""
        pick, outdated = picker(rows), self.rulings.outdated
        columns = zip(
            pick(self.hits),
            pick(self.scores),
            [0.0 if age and age < 0 else age for age in pick(self.ages)],
            pick(self.factors),
            pick(self.adjusted),
            ranks,
            pick(self.original_ranks),
            map(bool, pick(self.evergreen)) if self.evergreen else repeat(False),
            map(outdated.__contains__, rows) if outdated else repeat(False),
            strict=False,
        )
        return map(tuple.__new__, repeat(Ranked), columns)

    def __repr__(self) -> str:
        return f"<Ranking of {len(self)} hits: {self.setting}>"
