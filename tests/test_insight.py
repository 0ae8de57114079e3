import math
import random
from itertools import pairwise

import pytest

from freshness import Exponential, FreshnessError, Gaussian, Linear, NoDecay, Ranking, Step
from freshness.decay import MODELS
from freshness.insight import exchange_rate, scales_that_put_first, why_never_first, winners

EXAMPLE = [(0.91, 540), (0.87, 170), (0.83, 14)]


def ranked(rows, decay):
    return Ranking(rows, decay, [score for score, _ in rows], [age for _, age in rows])


def test_the_worked_example_changes_hands_twice():
    spans = winners(ranked(EXAMPLE, Exponential(60)), 1, 36500)
    assert [span.row for span in spans] == [2, 1, 0]
    assert (spans[0].low, spans[2].high) == (1, 36500)
    assert spans[0].high == spans[1].low == pytest.approx(156 / math.log2(0.87 / 0.83), rel=1e-6)
    assert spans[1].high == spans[2].low == pytest.approx(370 / math.log2(0.91 / 0.87), rel=1e-6)
    assert [round(span.high) for span in spans[:2]] == [2297, 5705]


def test_a_narrow_span_of_the_step_model_is_found():
    spans = winners(ranked([(0.9, 100.01), (0.8, 100)], Step(30)), 0.01, 1e5)
    assert [span.row for span in spans] == [0, 1, 0]
    assert spans[1][:2] == pytest.approx((100, 100.01), rel=1e-6)


def test_a_narrow_span_at_the_peak_of_a_blend_is_found():
    # With x = 0.5 ** (100 / h), the younger row leads while x - x² exceeds the gap in score.
    rows = [(0.5 + 0.25 - 1e-8, 200), (0.5, 100)]
    [span] = scales_that_put_first(ranked(rows, Exponential(7, blend=0.5)), 1, 0.01, 1e5)
    assert span == pytest.approx([-100 / math.log2(0.5 + d) for d in (-1e-4, 1e-4)], rel=1e-6)


def test_a_narrow_span_at_the_edge_of_a_floor_is_found():
    rows = [(0.7499, 100), (0.5, 50)]
    [span] = scales_that_put_first(ranked(rows, Linear(7, floor=0.5)), 1, 0.01, 1e5)
    assert span == pytest.approx((50 / 0.2501, (74.99 - 25) / 0.2499), rel=1e-6)


def test_near_twins_do_not_stall_the_search():
    rows = [(0.8, 1000), (0.8 - 1e-9, 1000 - 1e-9)]
    assert winners(ranked(rows, Exponential(7, floor=0.1)), 1, 1e6) == [(1, 1e6, 0)]


@pytest.mark.parametrize("seed", range(120))
def test_spans_agree_with_ranking_at_many_scales(seed):
    rng = random.Random(seed)
    model = rng.choice([model for model in MODELS.values() if model.own])
    options = {"floor": [0, 0, 0.5, 0.9], "blend": [None, None, 0.1, 0.5], "grace": [0, 0, 20]}
    decay = model(0.5, **{name: rng.choice(values) for name, values in options.items()})
    shift = rng.choice([0, 0, -0.7, -2])
    rows = [
        (round(rng.uniform(0.5, 0.9), rng.choice([1, 4])) + shift, age)
        for age in rng.choices([None, 0, *(10 ** rng.uniform(0, 3) for _ in range(40))], k=12)
    ]
    ranking = ranked(rows, decay)
    spans = winners(ranking, 0.001, 1e6 if decay.axis.is_time else 0.999)
    assert all(a.high == b.low and a.row != b.row for a, b in pairwise(spans))
    for low, high, row in spans:
        low, high = low * (1 + 1e-6), high / (1 + 1e-6)
        for step in range(41):
            scale = low * (high / low) ** (step / 40)
            assert ranking.under(decay.with_scale(scale)).order[0] == row


def test_no_decay_no_rows_and_a_bad_range():
    assert winners(ranked(EXAMPLE, NoDecay()), 1, 10) == [(1, 10, 0)]
    assert winners(ranked([], Exponential(1)), 1, 10) == []
    with pytest.raises(FreshnessError, match="above 0"):
        winners(ranked(EXAMPLE, Exponential(1)), 0, 10)


def test_a_row_that_cannot_come_first_gets_a_reason():
    ranking = ranked([*EXAMPLE, (0.85, 200), (0.84, 160)], Exponential(60))
    assert scales_that_put_first(ranking, 3, 1, 36500) == []
    assert why_never_first(ranking, 3, 1, 36500) == (
        "No setting can put it first: rank 3 scores higher and is no older."
    )
    assert scales_that_put_first(ranking, 4, 1, 36500) == []
    assert why_never_first(ranking, 4, 1, 36500).startswith("No half-life from 1 day to 100 years")
    assert "Choose a model" in why_never_first(ranked(EXAMPLE, NoDecay()), 2, 1, 10)


@pytest.mark.parametrize(
    ("decay", "words"),
    [
        (
            Exponential(60),
            "The first month of age costs 0.267 of similarity (29% of a 0.91 match); "
            "by 60 days the cost is 0.455.",
        ),
        (Linear(300), "Each month of age costs 0.091 of similarity (10% of a 0.91 match)."),
        (
            Step(90, grace=10),
            "Age is free up to 100 days. Anything older "
            "costs 0.637 of similarity (70% of a 0.91 match).",
        ),
        (
            Gaussian(300),
            "The first month of age costs 0.00629 of similarity (0.69% of a 0.91 match); "
            "by 300 days the cost is 0.455.",
        ),
        (
            Exponential("1h", grace=2, floor=0.3),
            "Age is free up to 2 days. Then the first hour of age "
            "costs 0.455 of similarity (50% of a 0.91 match). No age costs more than 0.637.",
        ),
        (
            Linear(60, blend=0.2),
            "Each month of age costs 0.125 of similarity (14% of a 0.91 match). "
            "No age costs more than 0.25.",
        ),
        (NoDecay(), "Age costs nothing."),
        (Exponential(60, floor=1), "Age costs nothing."),
    ],
)
def test_exchange_rate(decay, words):
    assert exchange_rate(ranked(EXAMPLE, decay)) == words


def test_age_costs_a_negative_score_too():
    assert "costs 1 of similarity (50% of a -2 match)" in exchange_rate(
        ranked([(-2, 0)], Exponential(30))
    )
