import random

import pytest
from scipy import stats

from freshness.steps import finish
from freshness.tuning.choice import (
    Plan,
    Round,
    choose,
    held_out_changes,
    queries_needed,
    verdict,
)
from freshness.tuning.intervals import estimate


def totals(figures):
    return list(map(sum, zip(*figures, strict=True)))


@pytest.mark.parametrize("count", [2, 3, 6, 7, 8, 12, 20, 500])
def test_the_interval_is_the_paired_t_interval(count):
    rng = random.Random(count)
    changes = [rng.gauss(0, 0.01) for _ in range(count)]
    low, high = estimate(changes).interval
    reference = stats.ttest_1samp(changes, 0).confidence_interval(0.99)
    assert high + low == pytest.approx(reference.high + reference.low)
    assert high - low == pytest.approx(reference.high - reference.low, rel=3e-4)


def test_one_query_says_nothing():
    assert estimate([0.5]).interval == (-1, 1)


@pytest.mark.parametrize(
    ("low", "high", "queries", "expected"),
    [
        (0.001, 0.005, 20, "decay"),
        (0, 0.0099, 20, "no-decay"),
        (0, 0.01, 20, "inconclusive"),
        (0.3, 0.4, 19, "inconclusive"),
        (-0.4, -0.3, 19, "inconclusive"),
    ],
)
def test_verdicts(low, high, queries, expected):
    assert verdict(low, high, queries) == expected


def test_a_query_never_helps_choose_its_own_setting():
    # Each setting is perfect on one query and slightly better than the baseline on the others.
    figures = [[0.5, *(1 if q == s else 0.55 for s in range(10))] for q in range(10)]
    plan = Plan(0, [Round(range(1, 11), must_win_clearly=False)])
    assert finish(held_out_changes(figures, totals(figures), plan, 0)) == pytest.approx([0.05] * 10)


@pytest.mark.parametrize(
    ("leads", "clearly", "chosen"),
    [
        ([0.3, -0.2, 0, 0], False, 0),  # 0.025, with a standard error of 0.103
        ([0.1, 0.1, 0.1, 0], False, 1),  # 0.075 and 0.025
        ([0.3, -0.1] * 5, False, 1),  # 0.1 and 0.067
        ([0.3, -0.1] * 5, True, 0),
        ([0.3, -0.1] * 20, True, 1),  # 0.1 and 0.032
        ([0.1] * 3, True, 0),
    ],
)
def test_a_challenger_must_lead_by_more_than_luck(leads, clearly, chosen):
    figures = [[0.5, 0.5 + lead] for lead in leads]
    assert choose(figures, totals(figures), Plan(0, [Round([1], clearly)])) == chosen


def test_queries_needed():
    # A mean of 0.05 and a deviation of 0.2532 need (2.576 × 0.2532 / 0.05)² = 170.1 queries.
    assert queries_needed(estimate([0.3, -0.2] * 20), 40) == 180
    assert queries_needed(estimate([0.5] * 12), 12) == 20
