import json
import random
from dataclasses import replace

import pytest

from benchmarks.simulated import shared_corpus
from freshness import Exponential, NoDecay, Policy, Power
from freshness.tuning import advise, results_from, tune
from tests.tuning.support import manual, sloping


def advised(hits, current=None, **fields):
    return advise(results_from(hits, age="age", now="2026-01-01", **fields), current)


def test_the_cost_is_three_times_the_slope_of_the_scores():
    advice = advised(sloping(0.02, noise=0))
    assert advice.setting == Power(0.059)  # 1 - 0.98 ** 3
    assert advice.trend.loss == pytest.approx(0.02)
    matches = [band.match for band in advice.trend.bands]
    assert matches == sorted(matches, reverse=True) and matches[0] > 0 > matches[-1]


def test_tune_without_labels_gives_the_advice_and_never_calls_it_proven():
    advice = tune(results_from(sloping(0.02), age="age"))
    data = json.loads(json.dumps(advice.to_dict(), allow_nan=False))
    assert (data["verdict"], data["proven"]) == ("advice", False)
    assert "not proven" in advice.headline
    assert Policy.from_dict(data["setting"]).simplest == advice.setting


@pytest.mark.parametrize(
    ("hits", "verdict"),
    [
        (sloping(0), "no-sign"),
        (sloping(-0.02), "no-sign"),
        (sloping(0.02, queries=9), "too-few"),
        ({"q": []}, "too-few"),
        (
            {q: [h | {"age": h["age"] / 1e5} for h in own] for q, own in sloping(0.02).items()},
            "too-few",
        ),
    ],
    ids=["flat", "older is better", "nine queries", "no hits", "ingestion times"],
)
def test_with_no_sign_it_is_no_decay_and_points_to_the_gentle_start(hits, verdict):
    advice = advised(hits)
    assert (advice.verdict, advice.setting) == (verdict, NoDecay())
    assert "power, cost 2%" in advice.notes[0] and "labels" in advice.notes[-1]
    json.dumps(advice.to_dict(), allow_nan=False)


def test_a_few_documents_that_match_everything_are_not_a_trend():
    rng = random.Random(0)
    assert sum(advise(shared_corpus(rng, 100)).setting != NoDecay() for _ in range(30)) == 0


def test_rows_that_the_main_decay_would_not_score_are_no_evidence():
    steep = {
        q: [h | {"id": h["id"] + "n", "type": "news"} for h in own]
        for q, own in sloping(0.05).items()
    }
    hits = {query: own + steep[query] for query, own in sloping(0, seed=1).items()}
    assert advised(hits).trend.favours_young
    assert advised(hits, evergreen="type=news").setting == NoDecay()
    own = Policy(Exponential(9, undated="fresh"), {"type=news": Exponential(3)})
    assert advised(hits, own).setting == own.replace(decay=NoDecay(undated="fresh"))


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("what shipped in May 2025", True),
        ("the war in 1914", False),
        ("Windows Server 2025", False),
    ],
)
def test_periods_are_advised_when_a_query_names_a_time_that_the_hits_cover(text, periods):
    results = results_from(sloping(0), age="age", now="2026-01-01", query_texts={"q0": text})
    assert Policy.of(advise(results).setting).periods == periods
    assert advise(results, periods=False).setting == NoDecay()


@pytest.mark.parametrize("names", ["tell", "are opaque"])
def test_a_versions_field_is_shown_with_a_pair_and_waits_to_be_confirmed(names):
    results = results_from(manual()[0], age="age")
    if names == "are opaque":
        results = replace(results, titles=["Untitled"] * len(results.ids))
    advice = advise(results)
    field, value, newer, older, share = advice.versions
    assert (field, share) == ("page", pytest.approx(2 / 3))
    assert results.fields["page"][newer] == results.fields["page"][older] == value
    assert results.ages[newer] < results.ages[older]
    assert Policy.of(advice.setting).versions is None
    assert Policy.of(tune(results, versions="page").setting).versions == "page"


def test_types_authors_grades_and_other_scores_are_not_taken_for_versions():
    hits, rng = sloping(0), random.Random(0)
    for own in hits.values():
        for hit in own:
            hit["author"], hit["type"] = f"a{rng.randrange(12)}", rng.choice("xyz")
            hit["label"], hit["rounded"] = int(hit["score"] > 0.83), f"{hit['score']:.2f}"
    assert advised(hits).versions is None
