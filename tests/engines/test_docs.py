"""The examples in the docs on exports, engines and adapters."""

import re
import shlex
import shutil
import time
from datetime import datetime
from pathlib import Path
from uuid import UUID

import pytest
from click.testing import CliRunner
from qdrant_client import QdrantClient, models

from freshness import Exponential
from freshness.cli import main
from freshness.export import ExportOptions, export
from tests.engines import frameworks
from tests.engines.cases import NOW, QUERY, Case
from tests.engines.commands import run

ROOT = Path(__file__).parents[2]
RESPONSES = ROOT / "tests/responses"
PAGE = "".join((ROOT / f"docs/{name}.md").read_text() for name in ("export", "engines", "adapters"))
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
FILTERING = "Filtering old versions in the engine"
FRAMEWORKS = ["LangChain", "LlamaIndex", "Haystack"]


def test_no_example_is_left_out():
    assert set(EXAMPLES) == {
        "Other engines",
        "Hybrid scores",
        "Rerankers",
        FILTERING,
        *CLIENTS,
        *FRAMEWORKS,
    }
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
    assert [row for row, _ in engine.run(EXAMPLES[name] + "hits = best", "python", CASE)] == [
        2,
        1,
        0,
    ]


@pytest.mark.parametrize("line", re.findall(r"^freshness (.*)", PAGE, re.M))
def test_the_commands(line, tmp_path, monkeypatch):
    shutil.copy(RESPONSES / "qdrant_query_points.json", tmp_path / "response.json")
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, shlex.split(line))
    assert result.exit_code == 0
    assert re.search("FormulaQuery|ORDER BY|rescore|export function", result.stdout)


def decayed_in_qdrant(example, client, **variables):
    """The ids that the export gives, round the search that an example defines."""
    variables |= {"client": client, "query_vector": QUERY}
    exec(EXAMPLES[example], variables)
    text = export("qdrant", CASE.decay, ExportOptions(search="own", now=str(NOW))).text
    return [hit.id for hit in run(text, **variables)]


def test_a_rank_fusion_as_the_search():
    client, words = QdrantClient(":memory:"), models.SparseVector(indices=[7], values=[1])
    dense = {"dense": models.VectorParams(size=2, distance="Cosine")}
    client.create_collection("documents", dense, {"words": models.SparseVectorParams()})
    for row, _, vector, date in ROWS:
        vectors = {"dense": vector, "words": words} if row == 1 else {"dense": vector}
        point = models.PointStruct(id=row, vector=vectors, payload={"created_at": date})
        client.upsert("documents", [point])
    assert decayed_in_qdrant("Hybrid scores", client, query_words=words) == [2, 1, 0]


def test_filtering_old_versions():
    client = QdrantClient(":memory:")
    client.create_collection("documents", models.VectorParams(size=2, distance="Cosine"))
    for row, _, vector, date in ROWS:
        payload = {"created_at": date, "page": "pricing" if row else "about"}
        client.upsert("documents", [models.PointStruct(id=row, vector=vector, payload=payload)])
    assert decayed_in_qdrant(FILTERING, client, new_ids=[2]) == [2, 0]


def test_decaying_a_rerankers_logits():
    variables = {"hits": CASE.documents, "logits": [2.1, -3, 2]}
    exec(EXAMPLES["Rerankers"], variables)
    assert [hit["logit"] for hit in variables["ranking"].items] == [2, 2.1, -3]
