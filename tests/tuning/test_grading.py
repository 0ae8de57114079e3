import random

import pytest

from benchmarks.simulated import simulate
from freshness import Exponential, NoDecay
from freshness.tuning import advise, contenders, evaluate, grading_queue
from tests.tuning.support import EXAMPLE, from_rows


def test_only_disputed_hits_are_queued_and_the_most_disputed_come_first():
    agreed = [("best", 0.99, 1), ("worst", 0.1, 900)]
    results = from_rows({"disputed": [*agreed, *EXAMPLE, ("newer", 0.82, 9)], "agreed": agreed})
    [item] = grading_queue(results, [NoDecay(), Exponential(60)])
    # Without decay they are second to fifth, and with it fifth to second.
    assert (item.query, list(item.rows)) == ("disputed", ["old", "newer", "other", "new"])
    assert item.ungraded({"old": 0, "new": 1}) == ["newer", "other"]


@pytest.mark.parametrize("seed", range(5))
def test_grading_the_queue_gives_the_same_differences_as_grading_everything(seed):
    rng = random.Random(seed)
    results = simulate(rng, 30)
    truth = {
        query: {results.ids[row]: int(rng.random() < 0.3) for row in rows}
        for query, rows in results.queries.items()
    }
    settings = contenders(advise(results), Exponential(200))
    queue = list(grading_queue(results, settings, "P@5"))
    graded = {query: {name: truth[query][name] for name in rows} for query, rows in queue}
    assert sum(map(len, graded.values())) < len(results.ids) / 2
    for setting in settings:
        few, every = (evaluate(results, setting, ["P@5"], qrels) for qrels in (graded, truth))
        gains = [(e.metrics["P@5"] - e.baseline["P@5"]) * len(e.per_query) for e in (few, every)]
        assert gains[0] == pytest.approx(gains[1])


def test_the_order_of_queries_ignores_their_hits():
    settings = [NoDecay(), Exponential(60)]
    first, second = (
        [item.query for item in grading_queue(simulate(random.Random(seed), 20), settings)]
        for seed in (0, 1)
    )
    assert first == second != sorted(first, key=lambda query: int(query[1:]))
