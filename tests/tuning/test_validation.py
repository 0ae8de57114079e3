import random

import pytest
from scipy import stats

from freshness.steps import finish
from freshness.tuning.validation import cross_validate, interval, queries_needed, verdict


@pytest.mark.parametrize("count", [2, 3, 6, 7, 8, 12, 20, 500])
def test_the_interval_is_the_paired_t_interval(count):
    rng = random.Random(count)
    changes = [rng.gauss(0, 0.01) for _ in range(count)]
    low, high = interval(changes)
    reference = stats.ttest_1samp(changes, 0).confidence_interval(0.99)
    assert high + low == pytest.approx(reference.high + reference.low)
    assert high - low == pytest.approx(reference.high - reference.low, rel=3e-4)


def test_one_query_says_nothing():
    assert interval([0.5]) == (-1, 1)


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
    # Each setting is perfect on one query and slightly harmful on the others.
    figures = [[0.5, *(1 if q == s else 0.49 for s in range(10))] for q in range(10)]
    found = finish(cross_validate(figures, 11, 11, seed=0))
    assert found.means[found.best] == pytest.approx(0.541)
    assert found.changes == pytest.approx([-0.01] * 10)


@pytest.mark.parametrize(("leads", "best"), [([0.3, -0.2, 0, 0], 1), ([0.1, 0.1, 0.1, 0], 2)])
def test_a_second_parameter_must_lead_by_a_standard_error(leads, best):
    figures = [[0, 0.5, 0.5 + lead] for lead in leads]
    assert finish(cross_validate(figures, 2, 3, seed=0)).best == best


def test_queries_needed():
    # A mean of 0.05 and a deviation of 0.2532 need (2.576 × 0.2532 / 0.05)² = 170.1 queries.
    assert queries_needed([0.3, -0.2] * 20, 40) == 180
    assert queries_needed([0.5] * 12, 12) == 20
