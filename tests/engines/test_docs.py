"""The examples in docs/engines.md, and the `python` export on pasted responses."""

import json
import re
import shlex
import shutil
import time
from datetime import datetime
from pathlib import Path
from uuid import UUID

import pytest
from click.testing import CliRunner

from freshness import Exponential
from freshness.cli import main
from freshness.export import ExportOptions, export
from freshness.reading import ReadOptions, read
from tests.engines import frameworks
from tests.engines.cases import NOW, QUERY, Case

ROOT = Path(__file__).parents[2]
RESPONSES = ROOT / "tests/responses"
PAGE = (ROOT / "docs/engines.md").read_text()
EXAMPLES = {
    section.partition("\n")[0]: code
    for section in re.split(r"^#+ ", PAGE, flags=re.M)
    for code in re.findall(r"```python\n(.*?)```", section, re.S)
}
DATES = ["2024-07-10T00:00:00Z", "2025-07-15T00:00:00Z", "2025-12-18T00:00:00Z"]
CASE = Case(Exponential("60d"), [{"created_at": date} for date in DATES], [0.91, 0.87, 0.83], {})
ROWS = list(zip(range(3), CASE.cosines, CASE.vectors, DATES, strict=True))


@pytest.fixture(autouse=True)
def new_year(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: NOW)


def chroma(folder):
    import chromadb

    client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
    collection = client.create_collection("documents", embedding_function=None)
    collection.add(["0", "1", "2"], CASE.vectors, CASE.documents)
    return collection.query([QUERY], n_results=3)


def pinecone(folder):
    from pinecone import QueryResponse, ScoredVector

    matches = [ScoredVector(id=str(n), score=c, metadata={"created_at": d}) for n, c, _, d in ROWS]
    return QueryResponse(matches=matches, namespace="")


def weaviate(folder):
    from weaviate.collections.classes.internal import MetadataReturn, Object, QueryReturn

    def found(row, cosine, _, date):
        properties = {"created_at": datetime.fromisoformat(date)}
        return Object(UUID(int=row), MetadataReturn(distance=1 - cosine), properties, None, {}, "D")

    return QueryReturn([found(*row) for row in ROWS])


def lancedb(folder):
    import lancedb

    rows = [{"vector": v, "created_at": datetime.fromisoformat(d)} for _, _, v, d in ROWS]
    return lancedb.connect(folder).create_table("documents", rows).search(QUERY).limit(20)


def mongodb(folder):
    import bson

    rows = [{"score": c, "created_at": datetime.fromisoformat(d)} for _, c, _, d in ROWS]
    return bson.decode_iter(b"".join(map(bson.encode, rows)))


CLIENTS = {
    "Chroma": chroma,
    "Pinecone": pinecone,
    "Weaviate": weaviate,
    "LanceDB": lancedb,
    "MongoDB": mongodb,
}
FRAMEWORKS = ["LangChain", "LlamaIndex", "Haystack"]


def test_no_example_is_left_out():
    assert set(EXAMPLES) == {"Other engines", *CLIENTS, *FRAMEWORKS}
    assert PAGE.count("```python") == len(EXAMPLES)


@pytest.mark.parametrize("name", CLIENTS)
def test_reranking_a_clients_response(name, tmp_path):
    variables = {"response": CLIENTS[name](tmp_path)}
    exec(EXAMPLES["Other engines"] + EXAMPLES[name], variables)
    adjusted = [hit.adjusted for hit in variables["ranking"]]
    assert adjusted == pytest.approx([0.7061, 0.1221, 0.001777], rel=1e-3)


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_using_an_adapter(name):
    engine = getattr(frameworks, name)()
    engine.load(CASE)
    assert [row for row, _ in engine.run(EXAMPLES[name] + "hits = best")] == [2, 1, 0]


@pytest.mark.parametrize("line", re.findall(r"^freshness (.*)", PAGE, re.M))
def test_the_commands(line, tmp_path, monkeypatch):
    shutil.copy(RESPONSES / "qdrant_query_points.json", tmp_path / "response.json")
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, shlex.split(line))
    assert result.exit_code == 0
    assert re.search("FormulaQuery|ORDER BY|rescore", result.stdout)


@pytest.mark.parametrize(
    ("name", "kind", "hits"),
    [
        ("qdrant_query_points.json", None, 'hits = r["points"]'),
        ("opensearch_search.json", None, 'hits = r["hits"]["hits"]'),
        ("llamaindex_nodes.json", None, "hits = r"),
        ("lancedb_cosine.json", "cosine-distance", "hits = r"),
        ("chroma_cosine.json", "cosine-distance", None),  # the export's note says how
    ],
)
def test_the_python_export_runs_on_what_was_pasted(name, kind, hits):
    data = (RESPONSES / name).read_bytes()
    results = read(data, ReadOptions(score_kind=kind)).results
    done = export("python", CASE.decay, ExportOptions(), results)
    variables = {"r": json.loads(data)}
    exec(hits or done.notes[0].partition("first: ")[2], variables)
    exec(done.text, variables)
    preview = results.rank(next(iter(results.queries)), CASE.decay)
    assert [hit[1:] for hit in variables["ranking"]] == [hit[1:] for hit in preview]
