import math
import random

import pytest
import pytrec_eval

from freshness import Exponential, FreshnessError, NoDecay, rerank
from freshness.tuning import evaluate, parse_metric, results_from

TREC = {
    "nDCG@1": "ndcg_cut_1",
    "nDCG@5": "ndcg_cut_5",
    "nDCG": "ndcg",
    "RR": "recip_rank",
    "AP": "map",
    "AP@5": "map_cut_5",
    "P@3": "P_3",
    "P@20": "P_20",
    "R@5": "recall_5",
}


@pytest.mark.parametrize("seed", range(30))
def test_metrics_match_pytrec_eval(seed):
    rng, decay = random.Random(seed), Exponential(100)
    hits, qrels, run = {}, {}, {}
    for query in map(str, range(12)):
        hits[query] = [
            {"id": f"d{rng.randrange(15)}", "score": rng.randint(1, 5) / 5, "age": age}
            for age in rng.choices([0, 10, 50, 400], k=rng.randint(1, 25))
        ]
        qrels[query] = {f"d{rng.randrange(20)}": rng.randint(-1, 3) for _ in range(8)}
        ranked = dict.fromkeys(hit["id"] for hit in rerank(hits[query], decay, age="age").items)
        run[query] = {document: -float(rank) for rank, document in enumerate(ranked)}
    theirs = pytrec_eval.RelevanceEvaluator(qrels, set(TREC.values())).evaluate(run)
    ours = evaluate(results_from(hits, age="age"), decay, TREC, qrels)
    for name, key in TREC.items():
        expected = {query: figures[key] for query, figures in theirs.items()}
        found = {query: figures[name] for query, figures in ours.per_query.items()}
        assert found == pytest.approx(expected, abs=1e-9)
        assert ours.metrics[name] == pytest.approx(sum(expected.values()) / 12, abs=1e-9)


def test_the_worked_example_by_hand():
    rows = [("old", 0.91, 540), ("other", 0.87, 170), ("new", 0.83, 14)]
    results = results_from({"q": rows}, document="0", score="1", age="2")
    qrels = {"q": {"old": -1, "new": 2, "missed": 1}}
    found = evaluate(results, Exponential(60), ["nDCG@3", "R@2", "Stale@1"], qrels)
    ideal = 2 + 1 / math.log2(3)
    assert found.metrics == pytest.approx(
        {"nDCG@3": 2 / ideal, "R@2": 0.5, "Stale@1": 0, "Stale@2": 0, "Stale@3": 1}
    )
    assert found.baseline == pytest.approx(
        {"nDCG@3": 1 / ideal, "R@2": 0, "Stale@1": 1, "Stale@2": 1, "Stale@3": 1}
    )
    assert found.unjudged == 1
    assert list(evaluate(results, NoDecay(), "rr", {"q": {"new": 1}}).metrics) == ["RR"]


def test_names_are_read_in_any_case():
    assert [str(parse_metric(name)) for name in ("ndcg@10", " p @ 5", "AP")] == [
        "nDCG@10",
        "P@5",
        "AP",
    ]


@pytest.mark.parametrize("name", ["P", "nDCG@0", "nDCG@-1", "F1", ""])
def test_a_bad_name_lists_the_good_ones(name):
    with pytest.raises(FreshnessError, match=r"nDCG\[@k\], RR\[@k\], AP\[@k\], P@k, R@k"):
        parse_metric(name)
