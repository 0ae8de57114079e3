from copy import deepcopy
from datetime import UTC, datetime

import pytest
from haystack import Document, Pipeline

from freshness import Exponential, FreshnessError
from freshness.adapters.haystack import FreshnessRanker


def ranker(**options):
    now = datetime(2026, 1, 1, tzinfo=UTC)
    return FreshnessRanker(Exponential("60d", floor=0.1), ["edited", "at"], now=now, **options)


def documents(scores=(0.9, 0.6)):
    return [
        Document(id="old", content="a", meta={"at": "2025-11-02", "kind": "faq"}, score=scores[0]),
        Document(id="new", content="b", meta={"edited": "2026-01-01"}, score=scores[1]),
    ]


def pairs(output):
    return [(document.id, document.score) for document in output["documents"]]


def test_rescores_and_leaves_the_callers_documents_unchanged():
    given = documents()
    before = deepcopy(given)
    for _ in range(2):
        assert pairs(ranker().run(given)) == [("new", 0.6), ("old", 0.45)]
    assert given == before
    assert ranker().run([]) == {"documents": []}


def test_top_k_can_be_set_for_one_run():
    assert len(pairs(ranker(top_k=1).run(documents()))) == 1
    assert len(pairs(ranker(top_k=1).run(documents(), top_k=2))) == 2
    with pytest.raises(ValueError, match="top_k"):
        ranker().run(documents(), top_k=0)


def test_serialises_with_its_pipeline():
    pipeline = Pipeline()
    pipeline.add_component("fresh", ranker(evergreen="kind=faq", top_k=1))
    loaded = Pipeline.loads(pipeline.dumps(), allowed_modules=["freshness.adapters.haystack"])
    assert loaded.get_component("fresh").decay == Exponential("60d", floor=0.1)
    assert loaded.dumps() == pipeline.dumps()
    assert pairs(loaded.run({"documents": documents()})["fresh"]) == [("old", 0.9)]


@pytest.mark.parametrize("scores", [(0.9, None), (None, None)])
def test_refuses_documents_without_scores(scores):
    with pytest.raises(FreshnessError, match="score"):
        ranker().run(documents(scores))
