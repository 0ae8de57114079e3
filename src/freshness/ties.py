"""The order of adjusted scores, where some are equal or too small for a float."""

import math
import sys
from collections.abc import Callable, Sequence
from itertools import compress, count
from operator import eq, or_

from freshness.values.fields import take

TINY = sys.float_info.min  # below this a float has lost precision to underflow

Numbers = Sequence[float]


def best_first(
    scores: Numbers, factors: Numbers, adjusted: Numbers, log_factors: Callable[[], Numbers]
) -> list[int]:
    """Row numbers by adjusted score. Ties go to the higher score, the higher factor, the first.

    `log_factors` gives each factor's base-2 logarithm, and is called only if something underflows.
    """
    rows = range(len(adjusted))
    lowest = min(adjusted) if adjusted else TINY
    keys = adjusted if lowest >= TINY else _with_logarithms(scores, adjusted, log_factors())
    order = sorted(rows, key=keys.__getitem__, reverse=True)
    if len(set(keys)) < len(order):
        _settle_ties(order, keys, scores, factors, log_factors)
    if lowest < 0:  # these were sorted among the logarithms, and belong after them
        order.sort(key=[value < 0 for value in adjusted].__getitem__)
    return order


def _with_logarithms(scores: Numbers, adjusted: Numbers, logs: Numbers) -> list[float]:
    """Each value that has underflowed becomes its logarithm, which is below every positive one."""
    log2, nothing = math.log2, -math.inf
    return [
        value if value >= TINY or value < 0 else log2(score) + log if score > 0 else nothing
        for value, score, log in zip(adjusted, scores, logs, strict=True)
    ]


def _settle_ties(
    order: list[int],
    keys: Numbers,
    scores: Numbers,
    factors: Numbers,
    log_factors: Callable[[], Numbers],
) -> None:
    """Sort again just those places in `order` that tie with a neighbour."""
    ranked = take(keys, order)
    same_as_next = list(map(eq, ranked, ranked[1:]))
    places = list(compress(count(), map(or_, [False, *same_as_next], [*same_as_next, False])))
    tied = list(take(order, places))
    criteria = [factors, scores, keys]
    if min(take(factors, tied)) < TINY:
        criteria.insert(0, log_factors())
    for column in criteria:  # stable sorts, the weakest criterion first
        tied.sort(key=column.__getitem__, reverse=True)
    for place, row in zip(places, tied, strict=True):
        order[place] = row
