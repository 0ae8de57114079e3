"""From the paste to the running export, on real stores behind real frameworks.

Each test runs a search as a user would, pastes what it prints into the commands, and requires the
exported text to give the preview's order on the same store.
"""

import json
import math
import re
from datetime import UTC, datetime, timedelta
from uuid import UUID

import chromadb
import faiss
import haystack
import pytest
from haystack_integrations.components.retrievers.chroma import ChromaEmbeddingRetriever
from haystack_integrations.components.retrievers.qdrant import QdrantEmbeddingRetriever
from haystack_integrations.document_stores.chroma import ChromaDocumentStore
from haystack_integrations.document_stores.qdrant import QdrantDocumentStore
from langchain_chroma import Chroma
from langchain_community.vectorstores import FAISS
from llama_index.core import StorageContext, VectorStoreIndex
from llama_index.core.schema import TextNode
from llama_index.vector_stores.chroma import ChromaVectorStore
from llama_index.vector_stores.faiss import FaissVectorStore
from llama_index.vector_stores.qdrant import QdrantVectorStore
from pymilvus import AnnSearchRequest, Function, MilvusClient, RRFRanker
from qdrant_client import QdrantClient, models

from freshness import Exponential, FreshnessError, NoDecay, Policy
from tests.engines.cases import QUERY, aged
from tests.engines.commands import Paste, freshness, refusal, run
from tests.engines.frameworks import KnownQuery, KnownVectors
from tests.engines.milvus import Milvus

NEW_YEAR = datetime(2026, 1, 1, tzinfo=UTC)
# A name, the cosine with the query, the age in days, and a type.
DOCUMENTS = [
    ("stale", 0.95, 400, "guide"),
    ("faq", 0.9, 900, "FAQ"),
    ("middling", 0.85, 45, "guide"),
    ("current", 0.8, 10, "guide"),
    ("news", 0.7, 6, "news"),
    ("unrelated", 0.2, 1, "guide"),
]
NAMES = [name for name, *_ in DOCUMENTS]
VECTORS = [[cosine, math.sqrt(1 - cosine**2)] for _, cosine, *_ in DOCUMENTS]
DATES = [NEW_YEAR - timedelta(age) for _, _, age, _ in DOCUMENTS]
METADATA = [
    {"title": name, "created_at": date.isoformat(), "doc_type": kind}
    for (name, *_, kind), date in zip(DOCUMENTS, DATES, strict=True)
]
# By hand: 0.9, 0.8 × 0.891, 0.85 × 0.595, 0.2 × 0.989, 0.7 × 0.25 and 0.95 × 0.0098.
BY_COSINE = ["faq", "current", "middling", "unrelated", "news", "stale"]
NO_TELEMETRY = chromadb.Settings(anonymized_telemetry=False)


@pytest.fixture
def paste(tmp_path):
    rules = {"doc_type=faq": NoDecay(), "doc_type=news": Exponential("3d")}
    setting = Policy(Exponential("60d"), rules)

    def paste(text, *reading):
        return Paste(tmp_path, text, setting, *reading)

    return paste


def titles(hits):
    """The name in each hit, whatever its class."""
    return [re.search(r"""title['"]: ['"](\w+)""", repr(_plain(hit)))[1] for hit in hits]


def _plain(hit):
    return getattr(hit, "meta", hit)


@pytest.fixture(params=["Chroma", "FAISS"])
def vectorstore(request, tmp_path):
    if request.param == "FAISS":
        return FAISS.from_texts(NAMES, KnownVectors(VECTORS), METADATA)
    client = chromadb.PersistentClient(tmp_path / "chroma", NO_TELEMETRY)
    return Chroma.from_texts(NAMES, KnownVectors(VECTORS), METADATA, client=client)


def test_langchain_on_stores_that_report_distances(vectorstore, paste):
    printed = str(vectorstore.similarity_search_with_score("pricing", k=6))
    assert "--score-kind" in refusal("export", "langchain", *paste(printed).arguments)

    pasted = paste(printed, "--score-kind", "squared-l2")
    hits = run(pasted.export("langchain"), vectorstore=vectorstore, search={})
    assert titles(hits) == pasted.preview() == BY_COSINE

    with pytest.raises(FreshnessError, match="score_kind"):
        run(pasted.export_without_file("langchain"), vectorstore=vectorstore)


def test_langchain_keeps_the_users_filter(vectorstore, paste):
    search = {"filter": {"doc_type": "guide"}}
    printed = str(vectorstore.similarity_search_with_score("pricing", k=3, **search))
    pasted = paste(printed, "--score-kind", "squared-l2")
    hits = run(pasted.export("langchain"), vectorstore=vectorstore, search=search)
    assert titles(hits) == pasted.preview() == ["current", "middling", "stale"]


def llamaindex(store):
    rows = enumerate(zip(NAMES, VECTORS, METADATA, strict=True))
    nodes = [
        TextNode(id_=str(UUID(int=n)), text=name, embedding=vector, metadata=metadata)
        for n, (name, vector, metadata) in rows
    ]
    storage = StorageContext.from_defaults(vector_store=store)
    index = VectorStoreIndex(
        nodes, storage_context=storage, embed_model=KnownQuery(2), transformations=[str]
    )
    return index, index.as_retriever(similarity_top_k=6).retrieve("pricing")


def test_llamaindex_on_qdrant(paste):
    client = QdrantClient(":memory:")
    store = QdrantVectorStore("documents", client)
    _, nodes = llamaindex(store)
    pasted = paste(str(nodes))
    assert titles(run(pasted.export("llamaindex"), nodes=nodes)) == pasted.preview() == BY_COSINE

    vectors = client.get_collection("documents").config.params.vectors
    using = next(iter(vectors)) if isinstance(vectors, dict) else None
    variables = {"client": client, "search": models.Prefetch(query=QUERY, using=using)}
    assert titles(run(pasted.export("qdrant"), **variables)) == BY_COSINE

    # Dicts made by hand show the fields under `metadata`, which is not where they are stored.
    pasted = paste(json.dumps([{"score": n.score, "metadata": n.metadata} for n in nodes]))
    assert "as in LlamaIndex" in refusal("export", "qdrant", *pasted.arguments)
    assert titles(run(pasted.export("qdrant", "--stored-under", "none"), **variables)) == BY_COSINE
    with pytest.raises(ValueError, match=r"No hit has a date in metadata\.created_at"):
        run(pasted.export("qdrant", "--stored-under", "metadata"), **variables)


def test_llamaindex_on_chroma_which_it_reports_on_a_scale_of_its_own(paste, tmp_path):
    client = chromadb.PersistentClient(tmp_path / "chroma", NO_TELEMETRY)
    collection = client.create_collection("documents", embedding_function=None)
    index, nodes = llamaindex(ChromaVectorStore(chroma_collection=collection))
    pasted = paste(str(nodes))
    assert titles(run(pasted.export("llamaindex"), nodes=nodes)) == pasted.preview()
    text = pasted.export("llamaindex", "--search", "nearest")
    assert titles(run(text, index=index)) == pasted.preview()

    # Chroma's own response has distances, and LlamaIndex gives the adapter exp(-distance).
    response = collection.query([QUERY], n_results=6)
    pasted = paste(json.dumps(response), "--score-kind", "squared-l2")
    with pytest.raises(FreshnessError, match="score_kind"):
        run(pasted.export("llamaindex"), nodes=nodes)


def test_llamaindex_on_faiss_which_reports_distances(paste):
    index, nodes = llamaindex(FaissVectorStore(faiss.IndexFlatL2(2)))
    pasted = paste(str(nodes), "--score-kind", "squared-l2")
    assert titles(run(pasted.export("llamaindex"), nodes=nodes)) == pasted.preview() == BY_COSINE
    with pytest.raises(FreshnessError, match="score_kind"):
        run(pasted.export_without_file("llamaindex"), index=index)


def haystack_pipeline(store, retriever):
    rows = zip(NAMES, VECTORS, METADATA, strict=True)
    store.write_documents([haystack.Document(content=n, embedding=v, meta=m) for n, v, m in rows])
    pipeline = haystack.Pipeline()
    pipeline.add_component("retriever", retriever(store))
    result = pipeline.run({"retriever": {"query_embedding": QUERY, "top_k": 6}})
    return pipeline, result["retriever"]["documents"]


@pytest.mark.parametrize("flatten", [True, False])
def test_haystack_on_qdrant(paste, flatten):
    store = QdrantDocumentStore(":memory:", index="documents", embedding_dim=2, progress_bar=False)
    _, documents = haystack_pipeline(store, QdrantEmbeddingRetriever)
    pasted = paste(json.dumps([document.to_dict(flatten) for document in documents]))
    hits = run(pasted.export("haystack"), documents=documents)
    assert titles(hits) == pasted.preview() == BY_COSINE
    hits = run(pasted.export("qdrant"), client=store._client, search=models.Prefetch(query=QUERY))
    assert titles(hits) == BY_COSINE


def test_haystack_on_chroma_which_reports_distances(paste, tmp_path):
    store = ChromaDocumentStore(persist_path=str(tmp_path / "chroma"))
    pipeline, documents = haystack_pipeline(store, ChromaEmbeddingRetriever)
    printed = json.dumps([document.to_dict() for document in documents])
    pasted = paste(printed, "--score-kind", "squared-l2")
    hits = run(pasted.export("haystack"), documents=documents)
    assert titles(hits) == pasted.preview() == BY_COSINE
    with pytest.raises(Exception, match="score_kind"):  # a pipeline wraps its components' errors
        run(pasted.export_without_file("haystack"), pipeline=pipeline)


@pytest.mark.parametrize("place", ["engine", "python"])
def test_a_filtered_rank_fusion_in_qdrant(paste, place):
    client = QdrantClient(":memory:")
    dense = {"dense": models.VectorParams(size=2, distance="Cosine")}
    client.create_collection("documents", dense, {"words": models.SparseVectorParams()})
    for n, weight in enumerate([1, 2, 6, 3, 4, 5]):
        vectors = {"dense": VECTORS[n], "words": models.SparseVector(indices=[7], values=[weight])}
        client.upsert("documents", [models.PointStruct(id=n, vector=vectors, payload=METADATA[n])])
    search = models.Prefetch(
        prefetch=[
            models.Prefetch(query=QUERY, using="dense", limit=6),
            models.Prefetch(query=models.SparseVector(indices=[7], values=[1]), using="words"),
        ],
        query=models.FusionQuery(fusion="rrf"),
        filter={"must_not": [{"key": "title", "match": {"value": "stale"}}]},
    )
    response = client.query_points(
        "documents", prefetch=search.prefetch, query=search.query, query_filter=search.filter
    )
    pasted = paste(response.model_dump_json())
    text = pasted.export("qdrant", "--rank-in", place)
    assert ("FormulaQuery" in text) == (place == "engine")
    assert titles(run(text, client=client, search=search)) == pasted.preview()
    assert pasted.preview() != BY_COSINE[:-1]


@pytest.fixture
def milvus(tmp_path):
    """The quick set-up, which keeps everything but the id and the vector in dynamic fields."""
    client = MilvusClient(str(tmp_path / "quick.db"))
    client.create_collection("documents", dimension=2)
    for n, (vector, metadata, date) in enumerate(zip(VECTORS, METADATA, DATES, strict=True)):
        row = metadata | {"id": n, "vector": vector, "created_at": int(date.timestamp())}
        client.insert("documents", row)
    yield client
    client.close()


def test_milvus_quick_set_up(milvus, tmp_path):
    search = {"data": [QUERY], "filter": 'title != "news"', "output_fields": ["*"]}
    printed = str(milvus.search("documents", limit=6, **search))
    pasted = Paste(tmp_path, printed, Exponential("60d"))
    text = pasted.export("milvus")
    assert "FunctionType.RERANK" in text
    expected = ["current", "middling", "unrelated", "stale", "faq"]
    assert titles(run(text, client=milvus, search=search)) == pasted.preview() == expected
    text = pasted.export("milvus", "--vector-field", "vector", "--depth", "5")
    assert titles(run(text, client=milvus)) == ["current", "news", "middling", "stale", "faq"]


def test_a_rank_fusion_in_milvus(milvus, tmp_path):
    requests = [AnnSearchRequest([vector], "vector", {}, 6) for vector in (QUERY, [0.8, 0.6])]
    search = {"reqs": requests, "ranker": RRFRanker(), "output_fields": ["*"]}
    printed = str(milvus.hybrid_search("documents", limit=6, **search))
    pasted = Paste(tmp_path, printed, Exponential("1y"))
    for options in [], ["--search", "hybrid"]:
        hits = run(pasted.export("milvus", *options), client=milvus, search=search)
        assert titles(hits) == pasted.preview()


def test_the_json_ranker_is_what_pymilvus_takes(tmp_path):
    engine, case = Milvus(tmp_path), aged(Exponential("60d"), (0.9, 60), (0.5, 0))
    engine.load(case)
    options = "--date-field ts --date-storage seconds --now 2026-01-01 --format json"
    ranker = json.loads(freshness("export", "milvus", "--half-life", "60d", *options.split()))
    request = AnnSearchRequest([QUERY], "embedding", {}, 2)
    [hits] = engine.client.hybrid_search("documents", [request], Function(**ranker), 2)
    engine.close()
    assert list(map(engine.pair, hits)) == [(1, pytest.approx(0.5)), (0, pytest.approx(0.45))]
