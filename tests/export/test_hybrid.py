"""Fused searches in OpenSearch and Elasticsearch, whose builds here cannot run them.

These hold the request to the shape that each engine documents.
"""

import pytest

from freshness import Exponential
from freshness.export import ExportOptions, export
from tests.export.support import pasted

HYBRID = {"query": {"hybrid": {"queries": [{"match": {"text": "a"}}, {"knn": {}}]}}}


class Client:
    def search(self, *, index, body):
        self.body = body
        dated = [("old", 0.9, "2025-01-01"), ("new", 0.6, "2026-01-01")]
        hits = [
            {
                "_id": name,
                "_score": score,
                "_source": {"created_at": at},
                "fields": {"created_at": at},
            }
            for name, score, at in dated
        ]
        return {"hits": {"hits": hits}}


def sent(target, body, **options):
    results, client = pasted("opensearch_search.json"), Client()
    done = export(target, Exponential("60d"), ExportOptions(**options), results)
    variables = {"client": client, "search": body}
    exec(done.text, variables)
    return client.body, [hit["_id"] for hit in variables["hits"]], done


def test_opensearch_leaves_a_hybrid_query_alone_and_ranks_in_python():
    with pytest.raises(ValueError, match="--search hybrid"):
        sent("opensearch", HYBRID)
    with pytest.raises(ValueError, match="reranking"):
        sent("opensearch", {"query": {"match_all": {}}, "ext": {"rerank": {}}})
    body, order, _ = sent("opensearch", HYBRID, search="hybrid")
    assert (body, order) == (HYBRID | {"size": 6}, ["new", "old"])


@pytest.mark.parametrize("search", ["own", "hybrid"])
def test_an_elasticsearch_retriever_goes_inside_a_rescorer(search):
    fusion = {"rrf": {"retrievers": [], "rank_window_size": 50}}
    body, _, done = sent("elasticsearch", {"retriever": fusion}, search=search)
    assert "rescore" not in body
    rescorer = body["retriever"]["rescorer"]
    assert (rescorer["retriever"], rescorer["rescore"]["window_size"]) == (fusion, body["size"])
    assert "8.18" in done.needs[-1]
    assert ("retriever" in done.body) == (search == "hybrid")
