"""The Python and JavaScript exports of every sample, run on the hits that were pasted."""

import ast
import json
from pathlib import Path

import pytest

from freshness import Exponential, FreshnessError
from freshness.errors import Question
from freshness.export import ExportOptions, export
from freshness.reading import ReadOptions, read
from tests.engines.node import Node

RESPONSES = Path(__file__).parent.parent / "responses"
DECAY, NOW = Exponential("60d"), "2026-03-01"
# What a user writes to get from each response, `r`, to its hits.
HITS = {
    "qdrant_query_points.json": 'r["points"]',
    "opensearch_search.json": 'r["hits"]["hits"]',
    "llamaindex_nodes.json": "r",
    "haystack_to_dict.json": "r",
    "lancedb_cosine.json": "r",
    "mongodb_storedscore.ejson.json": "r",
    "constructed_pinecone_query.json": 'r["matches"]',
    "chroma_cosine.json": None,  # the export says how
    "parking/compact_time.print.txt": "r",
    "parking/dated_paths.json": 'r["results"]',
    "parking/graphiti_facts.json": 'r["facts"]',
    "parking/meili_details.json": 'r["hits"]',
    "parking/tavily.print.txt": 'r["results"]',
    "parking/typesense_hybrid.json": 'r["hits"]',
    "parking/vertex_model_scores.json": 'r["results"]',
}


def preview(data):
    """The results, or None for a sample that is refused or is no response."""
    for kind in None, "squared-l2":
        try:
            return read(data, ReadOptions(now=NOW, score_kind=kind)).results
        except FreshnessError:
            continue
    return None


SAMPLES = {
    path.relative_to(RESPONSES).as_posix(): path.read_bytes()
    for path in sorted(RESPONSES.rglob("*.*"))
}


@pytest.fixture(scope="module")
def node():
    node = Node()
    yield node
    node.close()


def python_export(results):
    return export("python", DECAY, ExportOptions(now=NOW), results)


def ranked(done, hits):
    variables = {"hits": hits}
    exec(done.text, variables)
    return [hit[1:] for hit in variables["ranking"]]


def own_hits(name, results):
    text = SAMPLES[name].decode()
    variables = {"r": json.loads(text) if name.endswith(".json") else ast.literal_eval(text)}
    how = HITS[name] or python_export(results).needs[0].partition("first: hits = ")[2]
    return eval(how, variables)


@pytest.mark.parametrize("name", HITS)
def test_python_ranks_the_responses_own_hits_as_the_preview_did(name):
    results = preview(SAMPLES[name])
    [query] = results.queries
    found = ranked(python_export(results), own_hits(name, results))
    assert found == [hit[1:] for hit in results.rank(query, DECAY)]


def test_python_ranks_every_samples_cells_as_the_preview_did():
    """Prints of objects cannot be run, so their hits are put together again from the raw cells."""
    read_well = {name: results for name, data in SAMPLES.items() if (results := preview(data))}
    assert len(read_well) > 60
    for name, results in read_well.items():
        done = python_export(results)
        for query, rows in results.queries.items():
            hits = [{path: cells[row] for path, cells in results.fields.items()} for row in rows]
            assert ranked(done, hits) == [hit[1:] for hit in results.rank(query, DECAY)], name


@pytest.mark.parametrize("name", HITS)
def test_javascript_ranks_them_alike_or_asks_about_their_dates(name, node):
    results = preview(SAMPLES[name])
    if name in ("parking/compact_time.print.txt", "parking/dated_paths.json"):
        with pytest.raises(Question, match="neither ISO dates nor epochs"):
            export("javascript", DECAY, results=results)
        return
    text = export("javascript", DECAY, ExportOptions(now=NOW), results).text
    [query] = results.queries
    expected = [(hit.item, pytest.approx(hit.adjusted)) for hit in results.rank(query, DECAY)]
    assert node.rerank(text, own_hits(name, results)) == expected


def test_javascript_takes_ages_in_the_unit_of_their_name(node):
    results = read("title,score,age_hours\nOld,0.9,2880\nNew,0.5,0").results
    hits = [{"score": 0.9, "age_hours": 2880}, {"score": 0.5, "age_hours": 0}, {"score": 1}]
    text = export("javascript", DECAY, results=results).text
    assert node.rerank(text, hits) == [(1, 0.5), (0, pytest.approx(0.225)), (2, 0)]


@pytest.mark.parametrize(
    "date",
    [
        *("2025-12-31", "2025-12-31 00:00", "2025-12-31 00:00:00+00", "2025-12-31T05:30+0530"),
        *("2025-12-31T00:00:00.000000Z", "Wed, 31 Dec 2025 01:00:00 +0100"),
        *(1767139200, "1767139200000", 1767139200 * 10**9, {"$date": "2025-12-31T00:00:00Z"}),
    ],
    ids=str,
)
def test_javascript_reads_each_form_of_a_date(node, date):
    text = export("javascript", DECAY, ExportOptions(now=NOW)).text
    hits = [{"score": 1, "created_at": "N/A"}, {"score": 1, "created_at": date}]
    assert node.rerank(text, hits) == [(1, 0.5), (0, 0)]


@pytest.mark.parametrize(
    "hit",
    [{"created_at": date, "score": 1} for date in ("03/04/2025", "yesterday", 20251231, True)]
    + [{"created_at": "2025-01-01", "score": score} for score in (None, "", "high")],
    ids=str,
)
def test_javascript_throws_on_what_it_cannot_read(node, hit):
    with pytest.raises(RuntimeError, match=r"neither an ISO date|not a number"):
        node.rerank(export("javascript", DECAY).text, [hit])
