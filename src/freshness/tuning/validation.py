"""Choosing a setting from the table, and judging that choice on queries it has not seen."""

import math
import random
from collections.abc import Sequence
from operator import add, sub
from statistics import NormalDist, fmean
from typing import Literal, NamedTuple

from freshness.steps import Steps

Verdict = Literal["decay", "no-decay", "inconclusive"]

FOLDS = 5
MIN_QUERIES = 20
WORTHWHILE = 0.01  # a smaller gain does not pay for a setting to look after
EQUAL = 1e-12  # figures this close differ only by rounding
Z = NormalDist().inv_cdf(0.995)


class Validation(NamedTuple):
    means: list[float]  # by setting, over all queries
    best: int
    changes: list[float]  # by query, from no decay to the setting chosen without its fold


def cross_validate(
    figures: Sequence[Sequence[float]], plain: int, tried: int, seed: int
) -> Steps[Validation]:
    """Choose among the first `tried` settings, of which the first `plain` are the simple ones."""
    order = list(range(len(figures)))
    random.Random(seed).shuffle(order)
    folds = [order[start::FOLDS] for start in range(FOLDS)]
    sums = [[0.0] * len(figures[0]) for _ in folds]
    for n, fold in enumerate(folds):
        for query in fold:
            sums[n] = list(map(add, sums[n], figures[query]))
            yield n / FOLDS
    totals = [sum(parts) for parts in zip(*sums, strict=True)]
    changes = [0.0] * len(figures)
    for fold, held in zip(folds, sums, strict=True):
        rest = [figures[query] for other in folds if other is not fold for query in other]
        chosen = _choose(rest, list(map(sub, totals, held))[:tried], plain)
        for query in fold:
            changes[query] = figures[query][chosen] - figures[query][0]
        yield 1
    best = _choose(figures, totals[:tried], plain)
    return Validation([total / len(figures) for total in totals], best, changes)


def _choose(figures: Sequence[Sequence[float]], totals: list[float], plain: int) -> int:
    """The best setting, or the first of equals. A second parameter must also earn its place.

    Among hundreds of floors and blends one is always a little ahead by luck, so the best plain
    setting stands unless it trails by more than a standard error.
    """
    bars = (max(part) - EQUAL * len(figures) for part in (totals, totals[:plain]))
    best, simple = (next(n for n, total in enumerate(totals) if total >= bar) for bar in bars)
    if simple in (0, best):
        return best
    lead, error = _mean_and_error([row[best] - row[simple] for row in figures])
    return best if lead > error + EQUAL else simple


def interval(changes: Sequence[float]) -> tuple[float, float]:
    """The 99% paired t interval on the mean change, which itself lies between -1 and 1."""
    mean, error = _mean_and_error(changes)
    reach = t_quantile(max(len(changes) - 1, 1)) * error
    return max(mean - reach, -1.0), min(mean + reach, 1.0)


def verdict(low: float, high: float, queries: int) -> Verdict:
    if queries < MIN_QUERIES:
        return "inconclusive"
    return "decay" if low > 0 else "no-decay" if high < WORTHWHILE else "inconclusive"


def queries_needed(changes: Sequence[float], usable: int) -> int:
    """Roughly how many queries like these would shrink the interval enough for a verdict."""
    count = len(changes)
    mean, error = _mean_and_error(changes)
    growth = (Z * error / max(mean, WORTHWHILE - mean)) ** 2 if count > 1 else 0
    needed = max(count * growth, count + max(MIN_QUERIES - usable, 1))
    unit: int = 10 ** max(int(math.log10(needed)) - 1, 1)
    return math.ceil(needed / unit) * unit


def t_quantile(freedom: int) -> float:
    """Student's t at 99.5%: Fisher's expansion about the normal, tabled where that is poor."""
    if freedom <= 6:
        return (63.657, 9.9248, 5.8409, 4.6041, 4.0321, 3.7074)[freedom - 1]
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return Z + sum(term / math.pow(freedom, power) for power, term in enumerate(terms, 1))


def _mean_and_error(values: Sequence[float]) -> tuple[float, float]:
    mean, count = fmean(values), len(values)
    if count < 2:
        return mean, math.inf
    return mean, math.sqrt(sum([(value - mean) ** 2 for value in values]) / (count - 1) / count)
