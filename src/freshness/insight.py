"""What-if questions about one ranking: who would come first under another half-life or cost."""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from freshness.axes import percent
from freshness.decay import Decay
from freshness.errors import FreshnessError
from freshness.scored import Scored
from freshness.values.durations import UNIT_BY_NAME, to_words

PRECISION = 1 + 2e-7  # the ratio to which a boundary is found
NUDGE = 1 + 1e-5  # the step over which a slope is measured
NARROW = 4  # slopes are trusted only across scales within this ratio


class Span(NamedTuple):
    """From `low` to `high` of the main parameter, `row` of the ranking's columns comes first."""

    low: float
    high: float
    row: int


def winners(ranking: Scored, low: float, high: float) -> list[Span]:
    """Which row comes first at each half-life, cutoff or cost, all else staying as it is."""
    decay = ranking.decay
    if not 0 < low <= high < (math.inf if decay.axis.is_time else 1):
        raise FreshnessError("Scales run from a low above 0 to a finite high, below 1 for a cost")
    if not ranking.order:
        return []
    if decay.scale is None or not ranking.main_rows:
        return [Span(low, high, ranking.order[0])]
    if decay.axis.is_time:
        return _winners(ranking, cache(decay.with_scale), low, high)
    # The search needs a scale that gets gentler as it grows, which one over the cost does.
    spans = _winners(ranking, cache(lambda scale: decay.with_scale(1 / scale)), 1 / high, 1 / low)
    edges = [low, *(1 / span.low for span in spans[:0:-1]), high]
    return [Span(edges[n], edges[n + 1], span.row) for n, span in enumerate(reversed(spans))]


def _winners(ranking: Scored, at: Callable[[float], Decay], low: float, high: float) -> list[Span]:
    search, rows = _Search(ranking, at), unbeaten(ranking)
    starts = []
    if ranking.others:
        main = set(ranking.main_rows)
        # Other rules' rows stand still, so their best leads until a main row overtakes it for good.
        rival = next(row for row in ranking.order if row not in main)
        if rival in ranking.current_rows:
            field = sorted([*rows, rival])

            def leads(scale: float) -> bool:
                return field[ranking.among(field, at(scale)).order[0]] == rival

            if leads(high):
                return [Span(low, high, rival)]
            if leads(low):
                starts.append((low, rival))
                low = _turning_point(leads, low, high)
    first, last = search.first(low, rows), search.first(high, rows)
    starts += [(low, first), *search.changes(low, first, high, last, rows)]
    ends = [start for start, _ in starts[1:]] + [high]
    return [Span(start, end, row) for (start, row), end in zip(starts, ends, strict=True)]


def _turning_point(holds: Callable[[float], bool], low: float, high: float) -> float:
    """The scale at which something that holds at `low` has just stopped holding."""
    while high > low * PRECISION:
        middle = math.sqrt(low) * math.sqrt(high)
        low, high = (middle, high) if holds(middle) else (low, middle)
    return high


def scales_that_put_first(
    ranking: Scored, row: int, low: float, high: float
) -> list[tuple[float, float]]:
    """The ranges of scale in which `row` comes first. See `why_never_first` if none."""
    return [(span.low, span.high) for span in winners(ranking, low, high) if span.row == row]


def why_never_first(ranking: Scored, row: int, low: float, high: float) -> str:
    """The reason, in words, for a row that no scale from `low` to `high` puts first."""
    scores, ages, decay = ranking.scores, ranking.effective_ages, ranking.decay
    if row not in ranking.current_rows:
        return "It is outdated, so it comes after every row that is not."
    if ranking.period:
        return "The query names a period, so distance from that decides, and the decay does not."
    if _is_undated(ranking, row) and ages[row] > 0:
        return "It has no date, so it counts as old. Give it one, or change the rule for undated."
    for rank, other in enumerate(ranking.order[: ranking.order.index(row)], 1):
        comparable = ranking.decay_of(other) is ranking.decay_of(row)
        if _is_undated(ranking, other) or _is_undated(ranking, row) or not comparable:
            continue
        # An equal score wins a tie only from an earlier row.
        if (scores[other], row) > (scores[row], other) and ages[other] <= ages[row]:
            how = "higher" if scores[other] > scores[row] else "the same"
            return f"No setting can put it first: rank {rank:,} scores {how} and is no older."
    if decay.scale is None:
        return "Without decay the highest score comes first. Choose a model to give age a say."
    return (
        f"No {decay.own[0].label.lower()} from {decay.axis.words(low)} to {decay.axis.words(high)} "
        "puts it first: a newer row or a better match is always ahead. "
        "Another model, floor or blend might."
    )


def _is_undated(ranking: Scored, row: int) -> bool:
    return ranking.ages[row] is None and not (ranking.evergreen and ranking.evergreen[row])


def exchange_rate(ranking: Scored) -> str:
    """What age costs the best match, in similarity."""
    decay = ranking.decay
    if ranking.period:
        share = percent(ranking.policy.period_cost)
        return f"Each doubling of the distance from the period costs {share} of a score."
    if decay.scale is None or decay.factor(math.inf) == 1:
        return "Age costs nothing."
    score = max(ranking.scores, default=0) or min(ranking.scores, default=0) or 1.0
    grace, scale = decay.grace, decay.scale
    units = [UNIT_BY_NAME[name] for name in ("month", "week", "day", "hour", "minute", "second")]
    unit = next((unit for unit in units if unit.days <= scale), units[-1])

    def cost(days: float) -> float:
        """The similarity that a new document could give up and still tie with one this old."""
        new, old, lower = decay.adjust(
            [score, score, score - abs(score)], [1, decay.factor(grace + days), 1]
        )
        return (new - old) / (new - lower) * abs(score)

    def price(days: float) -> str:
        share = _percent(cost(days) / abs(score))
        return f"costs {cost(days):.3g} of similarity ({share} of a {score:.3g} match)"

    if not decay.axis.is_time:
        free = f"Age is free up to {to_words(grace)}. Then the" if grace else "The"
        return f"{free} first month of age {price(30)}; by a year the cost is {cost(365):.3g}."
    if not cost(scale):
        return f"Age is free up to {to_words(grace + scale)}. Anything older {price(math.inf)}."
    steady = math.isclose(cost(unit.days), 2 * cost(unit.days / 2))
    words = f"Age is free up to {to_words(grace)}. Then " if grace else ""
    period = f"{'each' if steady else 'the first'} {unit.word} of age"
    words += f"{period if grace else period.capitalize()} {price(unit.days)}"
    if scale > unit.days and not steady:
        words += f"; by {to_words(grace + scale)} the cost is {cost(scale):.3g}"
    if decay.floor or decay.blend:
        words += f". No age costs more than {cost(math.inf):.3g}"
    return words + "."


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{share * 100:.2g}%"


def unbeaten(ranking: Scored) -> list[int]:
    """Of the rows under the main decay, those younger than every better match.

    By the two laws, no other of them can come first.
    """
    ages, main = ranking.effective_ages, set(ranking.main_rows)
    rows: list[int] = []
    for row in ranking.original_order:
        if row in main and (not rows or ages[row] < ages[rows[-1]]):
            rows.append(row)
    return rows


class _Search:
    """Bisects the scale, keeping only the rows that could lead within each part."""

    def __init__(self, ranking: Scored, at: Callable[[float], Decay]) -> None:
        self.scores, self.ages, self.at = ranking.scores, ranking.effective_ages, at

    def first(self, scale: float, rows: list[int]) -> int:
        return rows[self.at(scale).rank(*self._columns(rows))[0][0]]

    def changes(
        self, low: float, first: int, high: float, last: int, rows: list[int]
    ) -> Iterator[tuple[float, int]]:
        """Each scale at which the lead changes, and the new leader. `first` leads at `low`."""
        if high <= low * PRECISION:
            if first != last:
                yield high, last
            return
        if len(rows) > 2 or first == last:
            # A longer scale never lowers a score, so a row must end above the leader's start.
            [bar], ends = self._adjusted(low, [first]), self._adjusted(high, rows)
            rows = [r for r, end in zip(rows, ends, strict=True) if end >= bar or r == first]
        if first == last and high < low * NARROW:
            # A younger row's margin over an older one rises to one peak and falls. So only a
            # younger row can lead in between, and only if that peak lies in between.
            rows = [row for row in rows if self.ages[row] <= self.ages[first]]
            if len(rows) > 1:
                peaking = self._gaining(low, rows) - self._gaining(high, rows)
                rows = [row for row in rows if row == first or row in peaking]
        if len(rows) > 1:
            middle = math.sqrt(low) * math.sqrt(high)
            leader = self.first(middle, rows)
            yield from self.changes(low, first, middle, leader, rows)
            yield from self.changes(middle, leader, high, last, rows)

    def _gaining(self, scale: float, rows: list[int]) -> set[int]:
        """The rows that have yet to reach their best margin over the first of `rows`."""
        decay, (scores, ages) = self.at(scale), self._columns(rows)
        before, after = decay.factors(ages), self.at(scale * NUDGE).factors(ages)
        if before[0] <= decay.factor(math.inf) + 1e-300:
            return set(rows)
        gains = [
            worth * (b - a)
            for worth, a, b in zip(_worths(decay, scores), before, after, strict=True)
        ]
        return {row for row, gain in zip(rows, gains, strict=True) if gain > gains[0]}

    def _adjusted(self, scale: float, rows: list[int]) -> list[float]:
        decay, (scores, ages) = self.at(scale), self._columns(rows)
        return decay.adjust(scores, decay.factors(ages))

    def _columns(self, rows: list[int]) -> tuple[list[float], list[float]]:
        return [self.scores[row] for row in rows], [self.ages[row] for row in rows]


def _worths(decay: Decay, scores: list[float]) -> list[float]:
    """What a whole unit of factor adds to each score."""
    full, none = (decay.adjust(scores, [factor] * len(scores)) for factor in (1.0, 0.0))
    return [a - b for a, b in zip(full, none, strict=True)]
