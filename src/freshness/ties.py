"""The order of adjusted scores, where some are equal or too small for a float."""

import math
import sys
from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress
from operator import eq, or_

from freshness.values.fields import picker

TINY = sys.float_info.min  # below this a float has lost precision to underflow

Numbers = Sequence[float]


def best_first(
    scores: Numbers,
    factors: Numbers,
    adjusted: Numbers,
    log_factors: Callable[[], Numbers],
    near: Sequence[int] | None = None,
) -> list[int]:
    """Row numbers by adjusted score. Ties go to the higher score, the higher factor, the first.

    `log_factors` gives each factor's base-2 logarithm, and is called only if something underflows.
    `near` is all the rows in nearly the right order, from which sorting is over twice as fast.
    """
    rows = near or range(len(adjusted))
    lowest = min(adjusted) if adjusted else TINY
    keys = adjusted
    if lowest < TINY:
        log_factors = cache(log_factors)  # ties may need them again
        keys = _with_logarithms(scores, adjusted, log_factors())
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
        value
        if value >= TINY
        else log2(score) + log
        if score > 0
        else value
        if value < 0
        else nothing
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
    ranked = picker(order)(keys)
    same_as_next = list(map(eq, ranked, ranked[1:]))
    in_a_tie = map(or_, [False, *same_as_next], [*same_as_next, False])
    places = list(compress(range(len(order)), in_a_tie))
    tied = sorted(picker(places)(order))
    # Stable sorts, with the weakest criterion first.
    if min(picker(tied)(factors)) < TINY:
        logs = log_factors()
        tied.sort(key=lambda row: factors[row] if factors[row] >= TINY else logs[row], reverse=True)
    else:
        tied.sort(key=factors.__getitem__, reverse=True)
    for column in scores, keys:
        tied.sort(key=column.__getitem__, reverse=True)
    for place, row in zip(places, tied, strict=True):
        order[place] = row
