import json
import math
import random
from dataclasses import replace

import pytest

from benchmarks.honesty import finds_the_half_life
from benchmarks.simulated import simulate
from benchmarks.tuning import users_loop
from freshness import Decay, Exponential, FreshnessError, NoDecay, Policy, Power
from freshness.decay import MODELS
from freshness.insight import winners
from freshness.parameters import HALF_LIFE
from freshness.reading import ReadOptions, read
from freshness.steps import BLOCK
from freshness.tuning import evaluate, results_from, search, synthetic_example, tune
from tests.tuning.support import EXAMPLE, from_rows, manual, repeated, sloping


def test_a_real_half_life_is_found():
    rng = random.Random(0)
    assert sum(finds_the_half_life(simulate(rng)) for _ in range(10)) >= 9
    assert tune(simulate(rng)).verdict == "decay"


def test_noise_is_not_taken_for_decay():
    rng = random.Random(0)
    reports = [tune(simulate(rng, half_life=math.inf)) for _ in range(20)]
    assert sum(report.setting != NoDecay() for report in reports) <= 1


def test_curves_agree_with_the_loop_a_user_would_write():
    results = simulate(random.Random(1), 25)
    curve = tune(results, models=["exponential"]).curves[0]
    scales, figures = zip(*(point for point in curve.points if point[0] > 10), strict=True)
    settings = list(map(curve.setting.with_scale, scales))
    assert figures == pytest.approx(users_loop(results, settings), abs=1e-9)


def test_the_gentlest_of_the_simplest_equals_wins():
    # The current page leads below 2,297 days, and 5.3 years is the last step before that.
    report = repeated(20, {"new": 1}, models=["exponential"], current=Exponential("10y"))
    assert (report.verdict, report.setting) == ("decay", Exponential("5.3y"))
    assert (report.baseline, report.held_out, report.in_sample) == (0.5, 1, 1)
    assert report.interval == (0.5, 0.5)
    assert report.current_score == pytest.approx(1 / math.log2(3))
    assert (report.wins, report.ties, report.losses) == (20, 0, 0)


def test_no_decay_wins_a_tie():
    report = repeated(20, {"old": 1}, current=Exponential(60))
    assert (report.verdict, report.setting, report.proven) == ("no-decay", NoDecay(), True)
    assert "Your setting (exponential, half-life 60 days) scores worse" in report.notes[1]


@pytest.mark.parametrize("count", [1, 3, 19])
def test_few_queries_get_an_unproven_setting_and_advice(count):
    report = repeated(count, {"new": 1})
    assert (report.verdict, report.proven, report.queries_needed) == ("inconclusive", False, 20)
    assert report.in_sample == 1
    assert f"unproven, is {report.setting}" in report.headline
    assert "queries that already work" in report.notes[1]


def test_queries_with_nothing_relevant_prove_nothing():
    assert repeated(30, {"old": -1}).verdict == "inconclusive"


def test_an_outdated_document_that_stays_should_be_removed():
    report = repeated(20, {"old": -1, "new": 1}, metric="nDCG@2", models=["exponential"])
    assert (report.stale, report.stuck) == ({"baseline": 1, "best": 0}, {})
    report = repeated(20, {"old": -1, "new": 1}, metric="nDCG@3")
    assert (report.stale, list(report.stuck)) == ({"baseline": 1, "best": 1}, ["old"])
    assert any(note.startswith("Remove from the index") for note in report.notes)


def test_the_rule_for_undated_rows_carries_over():
    rows = [("old", 0.9, 500), ("undated", 0.8, None)]
    assert repeated(20, {"undated": 1}, rows).verdict == "no-decay"
    report = repeated(20, {"undated": 1}, rows, current=NoDecay(undated="fresh"))
    assert (report.verdict, report.setting.undated) == ("decay", "fresh")


def test_an_outdated_document_that_another_query_needs_is_never_to_be_removed():
    hits = dict.fromkeys(["current", "history"], EXAMPLE)
    qrels = {"current": {"old": -1, "other": -1, "new": 1}, "history": {"old": 1}}
    assert tune(from_rows(hits), qrels=qrels).stuck == {"other": ["current"]}
    qrels["not in these results"] = {"other": 1}
    assert tune(from_rows(hits), qrels=qrels).stuck == {}


def test_a_row_with_no_date_is_refused_if_asked_even_where_it_could_not_matter():
    with pytest.raises(FreshnessError, match="Row 4 has no date"):
        repeated(1, {"new": 1}, [*EXAMPLE, ("x", 0.1, None)], current=NoDecay(undated="error"))


def test_the_search_spans_every_model_and_all_the_ages():
    curves = repeated(1, {"new": 1}, [("old", 0.9, 400), ("new", 0.8, 0.25)]).curves
    assert {curve.label for curve in curves} == MODELS.keys() - {"none"}
    for curve in (curve for curve in curves if curve.setting.axis.is_time):
        assert curve.points[0][0] < 0.25 and curve.points[-1][0] > 100 * 400


def test_the_power_curve_is_preferred_and_does_not_expire():
    report = repeated(20, {"new": 1})
    # 0.83 / 0.91 is 0.9824 ** log2(541 / 15), so the new page leads from a cost of 1.8%.
    assert (report.setting, report.expires) == (Power(0.02), False)


def test_an_inconclusive_pick_with_a_small_gain_is_not_recommended():
    def report(wanting_new):
        hits = dict.fromkeys(map(str, range(40)), EXAMPLE)
        wanted = ["new"] * wanting_new + ["missed"] * (40 - wanting_new)
        qrels = {query: {name: 1} for query, name in zip(hits, wanted, strict=True)}
        return tune(from_rows(hits), qrels=qrels)

    # Each such query gains 0.5. Six make 0.075, which is 2.6 standard errors.
    assert (report(6).verdict, report(6).setting) == ("inconclusive", Power(0.02))
    assert (report(3).verdict, report(3).setting) == ("inconclusive", NoDecay())


def test_the_advice_stands_until_the_labels_show_something_better():
    hits = sloping(0.02)
    results = results_from(hits, age="age")
    qrels = {"q0": {hit["id"]: 1 for hit in hits["q0"]}}  # every order is perfect
    report = tune(results, qrels=qrels)
    assert report.setting == report.advice.setting == tune(results).setting != NoDecay()


def test_versions_are_switched_on_or_off_as_the_labels_say():
    hits, qrels = manual()
    results = results_from(hits, age="age")
    report = tune(results, qrels=qrels)
    assert (report.verdict, report.setting) == ("decay", Policy(NoDecay(), versions="page"))
    best = {q: {max(own, key=lambda hit: hit["score"])["id"]: 1} for q, own in hits.items()}
    report = tune(results, qrels=best, versions="page")
    assert (report.setting, report.advice_score < report.baseline) == (NoDecay(), True)


def test_neither_the_seed_nor_the_order_of_the_queries_moves_the_verdict():
    results = simulate(random.Random(3), 60, half_life=8000)
    backwards = replace(results, queries=dict(reversed(results.queries.items())))
    reports = [*(tune(results, seed=seed) for seed in range(4)), tune(backwards)]
    assert len({(r.verdict, r.setting, r.held_out, r.interval) for r in reports}) == 1
    assert len({tuple(report.fold_picks) for report in reports}) > 1


def test_a_new_model_joins_the_search_and_the_analysis():
    class Reciprocal(Decay):
        name, summary, own = "reciprocal", "", (HALF_LIFE,)

        def curve(self, ages):
            return [1 / (1 + age / self.half_life) for age in ages]

    try:
        assert "reciprocal" in [curve.label for curve in repeated(1, {"new": 1}).curves]
    finally:
        del MODELS["reciprocal"]
    results = from_rows({"q": EXAMPLE})
    spans = winners(results.rank("q", Reciprocal(1)), 1, 1e5)
    assert spans[0].high == pytest.approx((0.83 * 170 - 0.87 * 14) / 0.04, rel=1e-6)


@pytest.mark.parametrize(
    "options", [{"models": ["x"]}, {"models": ["none"]}, {"metric": "Stale@3"}]
)
def test_a_search_with_no_meaning_is_refused(options):
    with pytest.raises(FreshnessError):
        repeated(1, {"new": 1}, **options)


@pytest.mark.parametrize("metric", ["nDCG@10", "AP"])
def test_one_huge_query_is_searched_in_small_steps(metric, monkeypatch):
    results, work, factors = simulate(random.Random(0), 1, 6 * BLOCK), [0], Decay.factors

    def counted(decay, ages):
        work[-1] += len(ages)
        return factors(decay, ages)

    monkeypatch.setattr(Decay, "factors", counted)
    qrels, progress = {"q0": {"d0": 1, "d1": 1}}, []
    for done in search(results, metric=metric, qrels=qrels, models=["step"]):
        progress.append(done)
        work.append(0)
    assert max(work) <= 3 * BLOCK
    assert progress == sorted(progress) and (progress[0], progress[-1]) == (0, 1)


def test_the_synthetic_example_shows_decay_helping():
    text = synthetic_example()
    assert text == synthetic_example() != synthetic_example(seed=1)
    results = read(text, ReadOptions()).results
    assert all(query.startswith("synthetic") for query in results.queries)
    report = tune(results)
    assert report == tune(results)
    assert report.verdict == "decay"
    assert report.stale["best"] < report.stale["baseline"]
    assert report.helped[0].gain == max(change.gain for change in report.changes)
    assert report.hurt[0].gain == min(change.gain for change in report.changes) < 0

    data = json.loads(json.dumps(report.to_dict()))
    found = evaluate(results, Decay.from_dict(data["setting"]))
    assert found.metrics == pytest.approx(
        {"nDCG@10": data["in_sample"], "Stale@10": data["stale"]["best"]}
    )
    assert found.baseline["nDCG@10"] == pytest.approx(data["baseline"])


def test_the_recommended_family_gets_its_own_curve():
    # Only a floor lets both a very old best match and a week's freshness count.
    hits = {
        "classic": [("right", 0.9, 3000), ("wrong", 0.4, 2)],
        "news": [("wrong", 0.9, 9), ("right", 0.8, 2)],
    }
    hits = {f"{name}{n}": rows for name, rows in hits.items() for n in range(10)}
    results = from_rows(hits)
    report = tune(results, qrels={query: {"right": 1} for query in hits}, models=["linear"])
    plain, family = report.curves
    assert max(figure for _, figure in plain.points) < 1 == report.in_sample
    assert (report.best.scale, 1) in family.points
    assert family.label == "linear, floor 0.75"
    assert report.expires and any("will expire" in note for note in report.notes)
