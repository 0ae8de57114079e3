"""The user's own search is decayed. Mappings that a paste cannot reveal rank alike or fail."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from freshness import Exponential, Step
from freshness.export import ExportOptions, export
from tests.engines.commands import Paste, run
from tests.engines.servers import OpenSearch

pytestmark = pytest.mark.server
EXPECTED = pytest.approx([1, 0.5], rel=0.01)


@pytest.fixture
def scores():
    """Gives the scores of a future hit and a year-old one, both matched with score 1."""
    server = OpenSearch(None)

    def search(mapping, decay, **options):
        server.send("PUT", "/documents/_mapping", {"properties": {"created_at": mapping}})
        for row, date in enumerate(["2200-01-01", str(datetime.now(UTC).date() - timedelta(365))]):
            server.send("PUT", f"/documents/_doc/{row}?refresh=true", {"created_at": date})
        body = export("opensearch", decay, ExportOptions(**options)).body
        answer = server.send("POST", "/documents/_search", body | {"query": {"match_all": {}}})
        return [hit["_score"] for hit in answer["hits"]["hits"]]

    yield search
    server.close()


def test_a_date_format_of_the_index(scores):
    assert scores({"type": "date", "format": "yyyy-MM-dd"}, Exponential("1y")) == EXPECTED


def test_nanosecond_dates(scores):
    with pytest.raises(RuntimeError, match="nanosecond"):
        scores({"type": "date_nanos"}, Exponential("1y"))
    script = {"date_storage": "nanoseconds", "now": datetime.now(UTC).isoformat()}
    assert scores({"type": "date_nanos"}, Exponential("1y"), **script) == EXPECTED


@pytest.mark.parametrize("decay", [Exponential("1y"), Step("30d")], ids=str)
def test_dates_mapped_as_text_or_not_at_all(scores, decay):
    with pytest.raises(RuntimeError, match=r"numeric|toEpochSecond"):
        scores({"type": "keyword"}, decay)
    with pytest.raises(RuntimeError, match="misspelt"):
        scores({"type": "keyword"}, decay, date_field="misspelt")


@pytest.mark.parametrize("target", ["opensearch", "elasticsearch"])
@pytest.mark.parametrize("place", ["engine", "python"])
def test_a_keyword_search_with_a_rescore_of_its_own(target, place, tmp_path):
    server = OpenSearch(None)
    server.send("PUT", "/documents/_mapping", {"properties": {"created_at": {"type": "date"}}})
    texts = {"old": "price list", "recent": "price of a long list", "new": "list", "other": "x"}
    for month, (title, text) in enumerate(texts.items(), 9):
        document = {"title": title, "text": text, "created_at": f"2025-{month:02}-01"}
        server.send("PUT", f"/documents/_doc/{month}?refresh=true", document)
    phrase = {"rescore_query": {"match_phrase": {"text": "price list"}}}
    search = {"query": {"match": {"text": {"query": "price list", "boost": 9}}}}
    search["rescore"] = {"query": phrase}
    try:
        response = server.send("POST", "/documents/_search", search)
        assert response["hits"]["max_score"] > 2  # so it is no cosine
        pasted = Paste(tmp_path, json.dumps(response), Exponential("40d"))
        hits = run(pasted.export(target, "--rank-in", place), client=server, search=search)
    finally:
        server.close()
    found = [hit["_source"]["title"] for hit in hits]
    assert found == pasted.preview() != ["old", "recent", "new"]
