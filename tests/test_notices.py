import random

import pytest

from freshness import Exponential, Gaussian, Linear, NoDecay, Power, Ranking, Step, rerank
from freshness.rulings import Rulings

EXAMPLE = [(0.91, 540), (0.87, 170), (0.83, 14)]
ORDER_KINDS = {"date-sort", "buried", "no-change"}


def ranked(rows, decay, evergreen=None):
    scores, ages = [score for score, _ in rows], [age for _, age in rows]
    return Ranking(rows, decay, scores, ages, Rulings(evergreen))


def kinds(ranking):
    return [notice.kind for notice in ranking.notices]


def drawn(rng, count):
    return [(rng.uniform(0.6, 0.9), rng.uniform(0, 730)) for _ in range(count)]


@pytest.mark.parametrize(
    "decay", [Exponential(60), Exponential(7), Linear(365), Step(90), Gaussian(60), NoDecay()]
)
def test_the_worked_example_is_quiet(decay):
    assert kinds(ranked(EXAMPLE, decay)) == []


def test_a_buried_match_is_cured_by_a_floor():
    ranking = ranked([(0.95, 242), (0.30, 1)], Exponential(23.105))
    [notice] = ranking.notices
    assert notice.kind == "buried"
    assert "0.95, is now at rank 2" in notice
    assert notice.remedy == Exponential(23.105, floor=0.5)
    assert ranking.under(notice.remedy).order == [0, 1]
    assert kinds(ranking.under(Exponential(23.105, floor=0.7))) == []


def test_a_date_sort_is_cured_by_the_gentle_curve():
    ranking = ranked([(0.9, 30), (0.6, 10), (0.3, 0)], Exponential(1))
    [notice] = ranking.notices
    assert notice.kind == "date-sort"
    assert "scores no longer matter" in notice
    assert notice.remedy == Power(0.02)


def test_a_blend_that_swamps_rank_fusion_scores_is_dropped():
    [notice] = ranked([(0.0164, 90), (0.0083, 0)], Exponential(30, blend=0.3)).notices
    assert "age now decides" in notice
    assert notice.remedy.blend is None


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("oldest", "the oldest, factor 0"),
        ("fresh", "brand new, factor 1"),
        ("60d", "60 days old, factor 0.25"),
    ],
)
def test_undated_rows_are_counted_with_how_they_were_scored(rule, words):
    [notice] = ranked([(0.8, None), (0.8, 7)], Exponential(30, undated=rule)).notices
    assert (notice, notice.kind) == (f"No date on 1 of 2 rows: scored as {words}.", "undated")


def test_an_evergreen_row_needs_no_date():
    assert kinds(ranked([(0.8, None), (0.8, 7)], Exponential(30), [True, False])) == []


def test_future_dates_are_counted():
    ranking = rerank([{"score": 0.5, "date": "9999-12-31"}], Exponential(30), date="date")
    assert kinds(ranking) == ["future"]
    assert "1 of 2" in ranked([(0.5, -30), (0.4, 3)], Exponential(30)).notices[0]


@pytest.mark.parametrize("apart", [0, 1 / 1440])
def test_equal_ages_have_no_remedy_among_settings(apart):
    [notice] = ranked([(0.9, 10 + apart), (0.2, 10)], Exponential(30)).notices
    assert (notice.kind, notice.remedy) == ("equal-ages", None)
    assert "ages are equal (10 days" in notice


@pytest.mark.parametrize(
    "decay",
    [Step(1000), Step(1), Linear(5), Exponential("100y"), Exponential(60, grace=600)],
)
def test_a_setting_that_changes_nothing_gets_one_that_does(decay):
    ranking = ranked(EXAMPLE, decay)
    [notice] = ranking.notices
    assert notice.kind == "no-change"
    assert ranking.under(notice.remedy).order != [0, 1, 2]


def test_an_order_that_no_setting_could_change_is_not_blamed_on_this_one():
    assert kinds(ranked([(0.9, 1), (0.8, 2)], Exponential("1y"))) == []


def test_no_rows_and_one_row():
    assert kinds(ranked([], Exponential(30))) == kinds(ranked([(0.5, 3)], Exponential(30))) == []


def test_every_remedy_cures():
    rng, seen = random.Random(1), set()
    for _ in range(400):
        model = rng.choice([Exponential, Linear, Step, Gaussian, Power])
        scale = 10 ** (rng.uniform(-5, -0.01) if model is Power else rng.uniform(-1, 5))
        decay = model(scale, blend=rng.choice([None, None, 0.5]))
        shift = rng.choice([0, 0.55, 2])
        ranking = ranked([(s - shift, a) for s, a in drawn(rng, rng.choice([3, 8, 40]))], decay)
        for notice in ranking.notices:
            seen.add(notice.kind)
            assert kinds(ranking.under(notice.remedy)) == []
    assert seen == ORDER_KINDS


@pytest.mark.parametrize("count", [3, 10, 30, 300])
@pytest.mark.parametrize("decay", [Exponential(90), Exponential(365), Linear(730), Step(180)])
def test_sensible_settings_seldom_raise_a_notice(decay, count):
    rng = random.Random(count)
    rankings = [ranked(drawn(rng, count), decay) for _ in range(100)]
    # A few rows may all lie past a step's cutoff. Then it does change nothing, and should say so.
    assert sum(bool(r.notices) for r in rankings if len(set(r.factors)) > 1) <= 5


def test_a_far_too_short_half_life_nearly_always_does():
    rng = random.Random(0)
    sorts = sum(kinds(ranked(drawn(rng, 30), Exponential(1))) == ["date-sort"] for _ in range(100))
    assert sorts >= 90


def test_a_date_sort_is_noticed_though_scores_settle_rows_of_the_same_week():
    # Pairs a day apart, in which the better match is the older, and a year between pairs.
    rows = [
        {"score": 0.4 + pair / 100 + older / 20, "age": 365 * pair + older}
        for pair in range(10)
        for older in (0, 1)
    ]
    kinds = [notice.kind for notice in rerank(rows, Exponential("60d"), age="age").notices]
    assert kinds == ["date-sort"]
