"""What deserves a second look in a ranking.

A notice has to be rare to be believed, so a newer document overtaking a slightly better match is
never one: that is what decay is for.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from heapq import nsmallest
from itertools import combinations, pairwise
from typing import Any, Self

from freshness.decay import Decay, Exponential, NoDecay
from freshness.ranking import Ranking
from freshness.values.durations import rounded, to_words

TOP = 20  # the rows that show whether a ranking is a date sort
FAR = 0.4  # a match is far better than one that scores this share less
SEVERAL, MANY = 8, 40  # counts of pairs of rows on which score and age disagree
NEARLY_ALL = 0.99  # the share of those pairs that age wins in a date sort
MOST, STEEP = 0.9, 1e4  # the share that is enough where the top rows' factors span this ratio
ALIKE = 0.9  # factors within this ratio barely tell rows apart


class Notice(str):
    """A sentence for the user, with a `kind` for programs and perhaps a setting that cures it."""

    kind: str
    _cure: Callable[[], Decay | None] | None

    def __new__(
        cls, message: str, kind: str = "", cure: Callable[[], Decay | None] | None = None
    ) -> Self:
        notice = super().__new__(cls, message)
        notice.kind, notice._cure = kind, cure
        return notice

    @cached_property
    def remedy(self) -> Decay | None:
        """A setting under which the notice goes away. It is found by re-ranking, on first use."""
        return self._cure() if self._cure else None


def notices_for(ranking: Ranking[Any]) -> list[Notice]:
    ages, decay = ranking.ages, ranking.decay
    if ranking.evergreen:
        ages = [age for age, keep in zip(ages, ranking.evergreen, strict=True) if not keep]
    dated = [age for age in ages if age is not None]
    youngest, oldest = min(dated, default=0), max(dated, default=0)
    notices = []
    if undated := len(ages) - len(dated):
        message = f"No date on {undated:,} of {len(ranking):,} rows: {_undated_rule(decay)}."
        notices.append(Notice(message, "undated"))
    if youngest < 0:
        future = sum(age < 0 for age in dated)
        message = f"A future date on {future:,} of {len(ranking):,} rows counts as age 0."
        notices.append(Notice(message, "future"))
    if decay.scale is None or len(ranking) < 2:
        return notices

    # One ingestion run stamps its documents moments apart, which is as useless as one date.
    equal = len(dated) > 1 and 0 <= oldest - youngest <= min(1 / 24, oldest / 1000)
    if equal:
        within = f", to within {to_words(oldest - youngest)}" if oldest > youngest else ""
        message = (
            f"All ages are equal ({to_words(oldest)}{within}), so they say nothing about which "
            "row is fresher. If the date is an ingestion time, use another date field."
        )
        notices.append(Notice(message, "equal-ages"))
    if (fault := _fault(ranking)) and not (equal and fault.kind == "no-change"):
        notices.append(Notice(fault, fault.kind, partial(_remedy, ranking, fault.kind)))
    return notices


def _undated_rule(decay: Decay) -> str:
    rule = decay.undated
    if isinstance(rule, str):
        factor = decay.factor(0 if rule == "fresh" else math.inf)
        return f"scored as {'brand new' if rule == 'fresh' else 'the oldest'}, factor {factor:g}"
    return f"scored as {to_words(rule)} old, factor {decay.factor(rule):.3g}"


def _fault(ranking: Ranking[Any]) -> Notice | None:
    """The one thing most wrong with the order. A date sort buries matches too, so it goes first."""
    return _date_sort(ranking) or _buried(ranking) or _no_change(ranking)


def _far_better(high: float, low: float) -> bool:
    return high - low > FAR * max(abs(high), abs(low))


def _date_sort(ranking: Ranking[Any]) -> Notice | None:
    scores, ages, factors = ranking.scores, ranking.effective_ages, ranking.factors
    top = ranking.order[:TOP]
    # A young row that missed the top shows that scores still count.
    missed = [row for row in nsmallest(TOP, range(len(ages)), ages.__getitem__) if row not in top]
    pairs = [*combinations(top, 2), *((a, b) for a in top for b in missed)]
    by_score = sum(scores[a] > scores[b] and ages[a] > ages[b] for a, b in pairs)
    by_age = [(a, b) for a, b in pairs if scores[a] < scores[b] and ages[b] < math.inf]
    # Where factors span orders of magnitude, a score wins only between rows of much the same age.
    steep = 0 < factors[top[-1]] * STEEP < factors[top[0]]
    if len(by_age) < (MOST if steep else NEARLY_ALL) * (len(by_age) + by_score):
        return None
    if len(by_age) < MANY:
        # A short list falls into date order by chance, so ask for more: that age overruled a wide
        # gap in score, or would still decide everything on a far longer time scale.
        graded = len(by_age) > 2 and len({factors[row] for row in top}) > 2
        overruled = any(_far_better(scores[b], scores[a]) for a, b in by_age)
        entrenched = len(by_age) >= SEVERAL and _survives_longer_scale(ranking, top)
        if not (entrenched or (overruled and (graded or ranking.decay.blend))):
            return None
    message = "The ranking has become a date sort: age now decides, and scores no longer matter."
    if ranking.decay.blend:
        message += " The blended factor outweighs the differences between these scores."
    return Notice(message, "date-sort")


def _survives_longer_scale(ranking: Ranking[Any], top: list[int]) -> bool:
    scores, ages = ranking.scores, ranking.effective_ages
    decay = ranking.decay.with_scale(10 * (ranking.decay.scale or 0))
    order, _, _ = decay.rank([scores[row] for row in top], [ages[row] for row in top])
    return order == sorted(order)


def _buried(ranking: Ranking[Any]) -> Notice | None:
    scores = ranking.scores
    best, first = max(scores), scores[ranking.order[0]]
    if not _far_better(best, first):
        return None
    rank = ranking.order.index(scores.index(best)) + 1
    return Notice(
        f"A far better match is buried: the best score, {best:.3g}, is now at rank {rank:,}, "
        f"while rank 1 scores {first:.3g}.",
        "buried",
    )


def _no_change(ranking: Ranking[Any]) -> Notice | None:
    low, high = min(ranking.factors), max(ranking.factors)
    if low < ALIKE * high or ranking.order != ranking.original_order:
        return None
    ages = ranking.effective_ages
    if all(ages[a] <= ages[b] for a, b in pairwise(ranking.order)):
        return None  # better matches are also newer, so there is nothing for decay to do
    factors = f"{low:.3g}" if low == high else f"between {low:.4g} and {high:.4g}"
    return Notice(f"This setting changes nothing: every factor is {factors}.", "no-change")


def _remedy(ranking: Ranking[Any], kind: str) -> Decay | None:
    """The first alternative without a fault, and if possible one that still moves something."""
    idle = None
    for decay in _alternatives(ranking.decay, ranking.effective_ages, kind):
        trial = ranking.under(decay)
        if not _fault(trial):
            if trial.order != trial.original_order or kind != "no-change":
                return decay
            idle = idle or decay
    return idle if kind == "no-change" else NoDecay(undated=ranking.decay.undated)


def _alternatives(decay: Decay, ages: Sequence[float], kind: str) -> Iterator[Decay]:
    """Settings to try, those closest to the user's first."""
    oldest = max((age for age in ages if 0 < age < math.inf), default=1.0)
    if kind == "no-change":
        scales = [rounded(oldest * 2.0**power) for power in range(6, -7, -1)]
        for start in decay, Exponential(1, undated=decay.undated):
            yield from map(start.with_scale, scales)
        return
    scales = [rounded(oldest * 2.0**power) for power in range(7)]
    for start in dict.fromkeys([decay.replace(blend=None), decay]):
        longer = [start.with_scale(days) for days in scales if days > (decay.scale or 0)]
        floors = [start.replace(floor=f) for f in (0.5, 0.7, 0.8, 0.9) if f > decay.floor]
        yield from [start, *(floors + longer if kind == "buried" else longer + floors)]
