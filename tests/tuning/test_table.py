"""Pruning, batching and splitting never change a figure."""

import random

import pytest

from freshness import Exponential, Gaussian, Linear, NoDecay, Step, steps
from freshness.results import Results
from freshness.steps import finish
from freshness.tuning import evaluate, parse_metric, pruning, table
from freshness.tuning.labels import label

SETTINGS = [
    NoDecay(),
    *(
        model(scale, **extra)
        for model in (Exponential, Linear, Step, Gaussian)
        for scale in (0.01, 30, 3000)
        for extra in ({}, {"floor": 0.8, "grace": 5}, {"blend": 0.1})
    ),
    Step(30, penalty=0),
]


def awkward(rng):
    """Ties, chunks, and negative, zero, future, undated and evergreen rows."""
    count, documents = 120, rng.choice([12, 60, 10**6])
    ids = [f"d{rng.randrange(documents)}" for _ in range(count)]
    low, digits = rng.choice([-1, 0, 0.6]), rng.choice([1, 2, 9])
    days = [None, -3, 0, *(10 ** rng.uniform(0, 3) for _ in range(rng.choice([3, 100])))]
    graded = rng.choice([0.05, 0.4])
    return Results(
        ids,
        ids,
        scores=[round(rng.uniform(low, 1), digits) for _ in ids],
        ages=rng.choices(days, k=count),
        queries={"a": range(60), "b": list(range(60, 120, 2)), "c": list(range(61, 120, 2))},
        evergreen=[rng.random() < 0.05 for _ in ids],
        grades=[rng.choice([-1, 1, 2]) if rng.random() < graded else 0 for _ in ids],
    )


@pytest.mark.parametrize("seed", range(90))
def test_the_table_equals_ranking_every_hit(seed, monkeypatch):
    rng = random.Random(seed)
    if seed % 3 == 0:  # so that these queries count as large ones
        for module in steps, pruning, table:
            monkeypatch.setattr(module, "BLOCK", 7)
    results, undated = awkward(rng), rng.choice(["oldest", "fresh", "20d"])
    metric = parse_metric(rng.choice(["nDCG@10", "nDCG@3", "P@1", "R@5", "AP", "RR"]))
    settings = [decay.replace(undated=undated) for decay in SETTINGS]
    data = finish(label(results, None, settings[0]))
    found = finish(table.tabulate(data, settings, metric))

    k, stuck = metric.stale.k, {}
    for column, decay in enumerate(settings):
        expected = evaluate(results, decay, [str(metric)]).per_query
        for query, row, contenders in zip(data.queries, *found[:2], strict=True):
            assert row[column] == expected[query.name][str(metric)]
            top = list(dict.fromkeys(results.ids[r] for r in results.rank(query.name, decay).items))
            assert finish(data.top(contenders, decay, k)) == top[:k]
            outdated = {document for document in top[:k] if query.grades[document] == -1}
            stuck[query.name] = stuck.get(query.name, outdated) & outdated
    assert {(q, d) for d, queries in found.stuck.items() for q in queries} == {
        (q, d) for q, documents in stuck.items() for d in documents
    }


def test_pruning_keeps_what_the_two_laws_allow():
    ids = ["a", "a", "b", "c", "d", "e"]
    scores, ages = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4], [10, 5, 20, 20, 19, 30]
    results = Results(ids, ids, scores, ages, {"q": range(6)}, expected={"q": ["d"]})
    data = finish(label(results, None, NoDecay()))
    contest = finish(pruning.contest(data, data.queries[0], 2))
    assert contest.contenders == [0, 1, 2, 4]
    assert (contest.ahead, contest.heats[0].rows) == (1, [2, 4])
