"""Choosing a setting from its figures, and judging that choice on queries that it has not seen.

Here a setting is a column number, and `figures[query][setting]` is one query's metric.
"""

import math
import random
from collections.abc import Sequence
from operator import add, sub
from typing import Literal, NamedTuple

from freshness.steps import Steps
from freshness.tuning.intervals import EQUAL, WORTHWHILE, Estimate, Z, estimate

Figures = Sequence[Sequence[float]]
Verdict = Literal["decay", "no-decay", "inconclusive"]

FOLDS = 5
DEALS = 10  # one deal into folds can be lucky, so the held-out figure averages several
MIN_QUERIES = 20  # for a verdict
MIN_FOR_A_CLEAR_LEAD = 10
LARGE_GAIN = 0.1


class Round(NamedTuple):
    """Some settings, in order of preference, whose best challenges the choice so far."""

    settings: Sequence[int]
    must_win_clearly: bool


class Plan(NamedTuple):
    """The setting that stands until the labels show a better one, and its challengers."""

    start: int
    rounds: Sequence[Round]


def choose(figures: Figures, totals: Sequence[float], plan: Plan) -> int:
    """The setting that these queries support. `totals` are each setting's sum over them.

    Among many settings one is always a little ahead by luck. So a challenger has to lead by a
    standard error, or, if it must win clearly, by its whole 99% interval.
    """
    chosen = plan.start
    for settings, must_win_clearly in plan.rounds:
        bar = max([totals[setting] for setting in settings]) - EQUAL * len(figures)
        challenger = next(setting for setting in settings if totals[setting] >= bar)
        if totals[challenger] <= totals[chosen]:
            continue
        lead = estimate([row[challenger] - row[chosen] for row in figures])
        if _is_clear(lead) if must_win_clearly else _is_likely(lead):
            chosen = challenger
    return chosen


def _is_likely(lead: Estimate) -> bool:
    margin = lead.error if lead.queries > 1 else 0  # one query is all there is to go by
    return lead.mean > margin + EQUAL


def _is_clear(lead: Estimate) -> bool:
    return lead.queries >= MIN_FOR_A_CLEAR_LEAD and lead.interval[0] > EQUAL


def add_up(figures: Figures, settings: int) -> Steps[list[float]]:
    """Each setting's sum over the queries."""
    totals = [0.0] * settings
    for start in range(0, len(figures), 50):
        sums = map(sum, zip(*figures[start : start + 50], strict=True))
        totals = list(map(add, totals, sums))
        yield start / len(figures)
    return totals


def choose_by_fold(
    figures: Figures, totals: Sequence[float], plan: Plan, seed: int
) -> Steps[list[tuple[list[int], int]]]:
    """Deal the queries into folds. Gives each fold, and the setting that the others choose."""
    order = list(range(len(figures)))
    random.Random(seed).shuffle(order)
    folds = [order[start::FOLDS] for start in range(min(FOLDS, len(order)))]
    picks = []
    for fold in folds:
        own = yield from add_up([figures[query] for query in fold], len(totals))
        others = [figures[query] for other in folds if other is not fold for query in other]
        picks.append((fold, choose(others, list(map(sub, totals, own)), plan)))
    return picks


def held_out_changes(
    figures: Figures, totals: Sequence[float], plan: Plan, baseline: int
) -> Steps[list[float]]:
    """For each query, its gain over `baseline` under settings that were chosen without it.

    The deals are always the same ones, so the same labels always get the same verdict.
    """
    gains = [0.0] * len(figures)
    for deal in range(DEALS):
        for fold, chosen in (yield from choose_by_fold(figures, totals, plan, seed=deal)):
            for query in fold:
                gains[query] += figures[query][chosen] - figures[query][baseline]
    return [gain / DEALS for gain in gains]


def verdict(low: float, high: float, queries: int) -> Verdict:
    """From the interval on the held-out gain, and the queries that have a relevant document."""
    if queries < MIN_QUERIES:
        return "inconclusive"
    if low > 0:
        return "decay"
    return "no-decay" if high < WORTHWHILE else "inconclusive"


def is_promising(gain: Estimate, queries: int) -> bool:
    """Whether a pick that is not proven is still worth trying.

    A few queries can only give a hint. With enough for a verdict, a held-out gain that is neither
    large nor nearly certain is what chance gives where age does not matter.
    """
    return queries < MIN_QUERIES or gain.mean >= min(LARGE_GAIN, 2 * gain.error)


def queries_needed(gain: Estimate, usable: int) -> int:
    """Roughly how many queries like these would shrink the interval enough for a verdict."""
    needed: float = gain.queries + max(MIN_QUERIES - usable, 1)
    if gain.queries > 1:
        room = max(gain.mean, WORTHWHILE - gain.mean)  # to whichever verdict is easier to reach
        needed = max(needed, gain.queries * (Z * gain.error / room) ** 2)
    unit: int = 10 ** max(int(math.log10(needed)) - 1, 1)
    return math.ceil(needed / unit) * unit
