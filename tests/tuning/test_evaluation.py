import json

import pytest
from scipy import stats

from freshness import Exponential, FreshnessError, NoDecay, Policy
from freshness.tuning import evaluate, parse_metric, results_from, tune
from tests.tuning.support import EXAMPLE, manual


def two_intents():
    """Twenty queries want the new page, and six the old one. `intent` is on a first row only."""
    wanted = {f"q{n}": "new" if n < 20 else "old" for n in range(26)}
    hits = {
        query: [
            {"id": name, "score": score, "age": age, "shelf": name, "intent": intent}
            for (name, score, age), intent in zip(EXAMPLE, [f"wants {want}", "", None], strict=True)
        ]
        for query, want in wanted.items()
    }
    return results_from(hits, age="age"), {query: {want: 1} for query, want in wanted.items()}


def test_a_policy_is_scored_with_its_rules():
    hits, qrels = manual()
    policy = Policy(NoDecay(), versions="page")
    found = evaluate(results_from(hits, age="age"), policy, ["P@2"], qrels)
    assert found.metrics == {"P@2": 1, "Stale@2": 0}
    assert found.stale_at_1["setting"] == 0 < found.stale_at_1["baseline"]
    assert Policy.from_dict(json.loads(json.dumps(found.to_dict()))["setting"]) == policy


def test_the_interval_is_on_the_change_from_the_other_setting():
    results, qrels = two_intents()
    found = evaluate(results, NoDecay(), ["P@1"], qrels, against=Exponential(60))
    assert found.baseline == {"P@1": 20 / 26}
    reference = stats.ttest_1samp([-1] * 20 + [1] * 6, 0).confidence_interval(0.99)
    assert found.intervals["P@1"] == pytest.approx((-1, reference.high), abs=1e-4)


@pytest.mark.parametrize(("field", "values"), [("intent", "wants "), ("shelf", "")])
def test_a_breakdown_flags_the_group_that_is_hurt(field, values):
    results, qrels = two_intents()
    breakdown = evaluate(results, Exponential(60), ["P@1"], qrels, by=field).breakdown
    assert breakdown.by_answer == (field == "shelf")
    assert breakdown.groups == [
        (f"{values}new", 20, 0, 1, (1, 1), False),
        (f"{values}old", 6, 1, 0, (-1, -1), True),
    ]


def test_fewer_outdated_hits_are_no_harm():
    results, qrels = two_intents()
    qrels = {query: {"old": -1} for query in qrels}
    found = evaluate(results, Exponential(60), ["Stale@1"], qrels, by="intent")
    assert found.breakdown.warnings == found.failures(tolerance=0) == []
    assert evaluate(results, NoDecay(), ["Stale@1"], qrels, against=Exponential(60)).failures(
        None, 0
    )


def test_tune_finds_a_hurt_group_without_being_asked():
    results, qrels = two_intents()
    report = tune(results, qrels=qrels, metric="P@1")
    assert report.headline.startswith("Decay helps, though not on every kind of query.")
    assert "intent = 'wants old' are hurt: 1.000 falls to 0.000 over 6" in report.notes[1]


def test_an_unknown_field_is_refused_with_those_found():
    results, qrels = two_intents()
    with pytest.raises(FreshnessError, match=r"'intnet'.* intent"):
        evaluate(results, NoDecay(), qrels=qrels, by="intnet")


def test_queries_with_no_relevant_hit_are_listed():
    results, _ = two_intents()
    qrels = {"q0": {"new": 1}, "q1": {"missed": 1}, "q2": {"old": -1}}
    assert evaluate(results, NoDecay(), qrels=qrels).unanswerable == ["q1", "q2"]


def test_a_metric_is_also_known_by_the_name_of_its_mean():
    assert [str(parse_metric(name)) for name in ("MRR", "mrr@10", "MAP")] == ["RR", "RR@10", "AP"]
