"""What deserves a second look in a ranking.

A notice has to be rare to be believed, so a newer document overtaking a slightly better match is
never one: that is what decay is for.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from heapq import nsmallest
from itertools import combinations, pairwise
from typing import Self

from freshness.decay import GENTLE, Decay, Exponential, NoDecay
from freshness.policy import Setting, with_decay
from freshness.scored import Scored
from freshness.values.durations import rounded, to_words

TOP = 20  # the rows that show whether a ranking is a date sort
FAR = 0.4  # a match is far better than one that scores this share less
SEVERAL, MANY = 8, 40  # counts of pairs of rows on which score and age disagree
NEARLY_ALL = 0.99  # the share of those pairs that age wins in a date sort
MOST, STEEP = 0.9, 1e4  # the share that is enough where the top rows' factors span this ratio
COSTS = (0.005, 0.01, 0.02, 0.04, 0.07, 0.1, 0.2, 0.4)  # to try in a remedy for a power curve
ALIKE = 0.9  # factors within this ratio barely tell rows apart
NEARLY_EQUAL = 0.99  # the same for a power curve, which is meant to move only close calls


class Notice(str):
    """A sentence for the user, with a `kind` for programs and perhaps a setting that cures it."""

    kind: str
    _cure: Callable[[], Setting | None] | None

    def __new__(
        cls, message: str, kind: str = "", cure: Callable[[], Setting | None] | None = None
    ) -> Self:
        notice = super().__new__(cls, message)
        notice.kind, notice._cure = kind, cure
        return notice

    @cached_property
    def remedy(self) -> Setting | None:
        """A setting under which the notice goes away. It is found by re-ranking, on first use."""
        return self._cure() if self._cure else None


def notices_for(ranking: Scored) -> list[Notice]:
    ages, size = ranking.ages, len(ranking.ages)
    if ranking.evergreen:
        ages = [0.0 if keep else age for age, keep in zip(ages, ranking.evergreen, strict=True)]
        dated = [
            a for a, keep in zip(ages, ranking.evergreen, strict=True) if a is not None and not keep
        ]
    else:
        dated = [age for age in ages if age is not None]
    youngest, oldest = min(dated, default=0), max(dated, default=0)
    notices = []
    if len(dated) < size and None in ages:
        undated = [row for row, age in enumerate(ages) if age is None]
        decays = {ranking.decay_of(row) for row in undated} if ranking.others else {ranking.usual}
        how = _undated_rule(*decays) if len(decays) == 1 else "each is scored as its rule says"
        notices.append(Notice(f"No date on {len(undated):,} of {size:,} rows: {how}.", "undated"))
    if ranking.period:  # a future date is then a distance like any other, and age plays no part
        return notices
    if youngest < 0:
        future = sum(age < 0 for age in dated)
        message = f"A future date on {future:,} of {size:,} rows counts as age 0."
        notices.append(Notice(message, "future"))
    if ranking.decay.scale is None or size < 2:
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
    factor = decay.factor(decay.undated_age)
    if isinstance(decay.undated, str):
        age = "brand new" if decay.undated == "fresh" else "the oldest"
    else:
        age = f"{to_words(decay.undated)} old"
    return f"scored as {age}, factor {factor:.3g}"


def _fault(ranking: Scored) -> Notice | None:
    """The one thing most wrong with the order. A date sort buries matches too, so it goes first."""
    main = ranking
    if len(ranking.main_rows) < len(ranking.scores):  # what rules do to the others is meant
        main = ranking.among(ranking.main_rows, ranking.decay)
    if len(main.scores) < 2:
        return None
    return _date_sort(main) or _buried(ranking) or _no_change(ranking)


def _far_better(high: float, low: float) -> bool:
    return high - low > FAR * max(abs(high), abs(low))


def _date_sort(ranking: Scored) -> Notice | None:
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


def _gentler(decay: Decay, times: float) -> Decay:
    return decay.with_scale(decay.axis.gentler(decay.scale or 0, times))


def _survives_longer_scale(ranking: Scored, top: list[int]) -> bool:
    scores, ages = ranking.scores, ranking.effective_ages
    decay = _gentler(ranking.decay, 10)
    order, _, _ = decay.rank([scores[row] for row in top], [ages[row] for row in top])
    return order == sorted(order)


def _buried(ranking: Scored) -> Notice | None:
    scores = ranking.scores
    row = max(ranking.main_rows, key=scores.__getitem__)
    best, first = scores[row], scores[ranking.order[0]]
    if not _far_better(best, first):
        return None
    rank = ranking.order.index(row) + 1
    return Notice(
        f"A far better match is buried: the best score, {best:.3g}, is now at rank {rank:,}, "
        f"while rank 1 scores {first:.3g}.",
        "buried",
    )


def _no_change(ranking: Scored) -> Notice | None:
    low, high = min(ranking.factors), max(ranking.factors)
    if ranking.rulings.outdated or ranking.others:
        return None
    alike = ALIKE if ranking.decay.axis.is_time else NEARLY_EQUAL
    if low < alike * high or ranking.order != ranking.original_order:
        return None
    ages = ranking.effective_ages
    if all(ages[a] <= ages[b] for a, b in pairwise(ranking.order)):
        return None  # better matches are also newer, so there is nothing for decay to do
    factors = f"{low:.3g}" if low == high else f"between {low:.4g} and {high:.4g}"
    return Notice(f"This setting changes nothing: every factor is {factors}.", "no-change")


def _remedy(ranking: Scored, kind: str) -> Setting | None:
    """The first alternative without a fault, and if possible one that still moves something."""
    idle = None
    for decay in _alternatives(ranking.decay, ranking.effective_ages, kind):
        setting = with_decay(ranking.setting, decay)
        trial = Scored(setting, ranking.scores, ranking.ages, ranking.rulings)
        if not _fault(trial):
            if trial.order != trial.original_order or kind != "no-change":
                return setting
            idle = idle or setting
    if kind == "no-change":
        return idle
    return with_decay(ranking.setting, NoDecay(undated=ranking.decay.undated))


def _alternatives(decay: Decay, ages: Sequence[float], kind: str) -> Iterator[Decay]:
    """Settings to try, the likeliest to please first."""
    oldest = max((age for age in ages if 0 < age < decay.oldest), default=1.0)
    if kind == "no-change":
        scales = [rounded(oldest * 2.0**power) for power in range(6, -7, -1)]
        yield from map(decay.with_scale, scales if decay.axis.is_time else COSTS)
        yield from map(Exponential(1, undated=decay.undated).with_scale, scales)
        return
    if kind == "date-sort":
        yield GENTLE.replace(undated=decay.undated)
    now = decay.scale or 0
    if decay.axis.is_time:
        scales = [days for power in range(7) if (days := rounded(oldest * 2.0**power)) > now]
    else:
        scales = [cost for cost in reversed(COSTS) if cost < now]
    for start in dict.fromkeys([decay.replace(blend=None), decay]):
        gentler = list(map(start.with_scale, scales))
        floors = [start.replace(floor=f) for f in (0.5, 0.7, 0.8, 0.9) if f > decay.floor]
        yield from [start, *(floors + gentler if kind == "buried" else gentler + floors)]
