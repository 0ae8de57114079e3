from copy import deepcopy

import pytest
from llama_index.core import VectorStoreIndex
from llama_index.core.llms import MockLLM
from llama_index.core.schema import NodeWithScore, TextNode

from freshness import Exponential, FreshnessError
from freshness.adapters.llamaindex import FreshnessPostprocessor
from tests.engines.frameworks import KnownQuery


def postprocessor(**options):
    decay = Exponential("60d", floor=0.1)
    return FreshnessPostprocessor(decay=decay, date="at", now="2026-01-01", **options)


def nodes(scores=(0.9, 0.6)):
    old = TextNode(id_="old", text="a", metadata={"at": "2025-11-02"}, embedding=[1, 0.1])
    new = TextNode(id_="new", text="b", metadata={"at": "2026-01-01"}, embedding=[1, 0.5])
    return [NodeWithScore(node=n, score=s) for n, s in zip((old, new), scores, strict=True)]


def test_rescores_and_leaves_the_callers_nodes_unchanged():
    given = nodes()
    before = deepcopy(given)
    for _ in range(2):
        ranked = postprocessor().postprocess_nodes(given)
        assert [(hit.id_, hit.score) for hit in ranked] == [("new", 0.6), ("old", 0.45)]
    assert given == before
    assert postprocessor().postprocess_nodes([]) == []


def test_works_in_a_query_engine():
    index = VectorStoreIndex(
        [hit.node for hit in nodes()], embed_model=KnownQuery(2), transformations=[str]
    )
    engine = index.as_query_engine(MockLLM(), node_postprocessors=[postprocessor(top_n=1)])
    assert [hit.id_ for hit in engine.query("q").source_nodes] == ["new"]


def test_serialises():
    original = postprocessor(evergreen="pinned", top_n=3)
    copy = FreshnessPostprocessor.from_json(original.to_json())
    assert copy.decay == original.decay
    assert copy.to_dict() == original.to_dict()


@pytest.mark.parametrize("scores", [(0.9, None), (None, None)])
def test_refuses_nodes_without_scores(scores):
    with pytest.raises(FreshnessError, match="score"):
        postprocessor().postprocess_nodes(nodes(scores))
