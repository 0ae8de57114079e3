import asyncio
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from langchain_core.documents import Document
from langchain_core.embeddings import FakeEmbeddings
from langchain_core.vectorstores import InMemoryVectorStore

from freshness import Exponential, FreshnessError, Policy
from freshness.adapters.langchain import FreshnessRetriever
from tests.engines.frameworks import KnownVectors

DATES = {"stale": "2024-07-10", "middling": "2025-07-15", "current": "2025-12-18"}


def retriever(store=None, **options):
    if store is None:
        store = InMemoryVectorStore(KnownVectors([[1, 0.1], [1, 0.2], [1, 0.3]]))
        store.add_texts(DATES, [{"at": date} for date in DATES.values()], ids=list(DATES))
    options = {"date": "at", "score_kind": "similarity", "now": "2026-01-01"} | options
    return FreshnessRetriever(vectorstore=store, **{"decay": Exponential("60d")} | options)


def awaited(coroutine):
    """In a thread of its own, since the browser tests leave an event loop running in this one."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def ids(documents):
    return [document.id for document in documents]


def returning(*hits):
    class Store(InMemoryVectorStore):
        def similarity_search_with_score(self, query, k):
            return list(hits)

    return Store(FakeEmbeddings(size=2))


def test_fetches_and_keeps_separate_counts():
    assert ids(retriever(fetch_k=3, k=1).invoke("q")) == ["current"]
    assert ids(retriever(fetch_k=2, k=1).invoke("q")) == ["middling"]
    assert ids(retriever(fetch_k=3, k=1).invoke("q", k=2)) == ["current", "middling"]
    with pytest.raises(ValueError, match="fetch_k is only 2"):
        retriever(fetch_k=2, k=3)


def test_is_a_runnable():
    chain = retriever() | ids
    assert awaited(chain.ainvoke("q")) == chain.invoke("q") == ["current", "middling", "stale"]


def test_passes_search_arguments_on():
    filtered = retriever(search_kwargs={"filter": lambda document: document.id != "current"})
    assert ids(filtered.invoke("q")) == ["middling", "stale"]
    assert filtered.invoke("q", filter=lambda document: False) == []


def test_converts_distances_and_leaves_documents_unchanged():
    hits = [(Document("", id=str(d), metadata={"at": "2025-12-01"}), d) for d in (0.8, 0.1, 0.5)]
    before = deepcopy(hits)
    assert ids(retriever(returning(*hits), score_kind="cosine-distance").invoke("q")) == [
        "0.1",
        "0.5",
        "0.8",
    ]
    assert hits == before


def test_needs_the_score_kind_stated():
    with pytest.raises(ValueError, match="score_kind"):
        FreshnessRetriever(vectorstore=returning(), decay=Exponential("60d"), date="at")


def test_refuses_documents_without_scores():
    document = Document("", metadata={"at": "2025-12-01"})
    with pytest.raises(FreshnessError, match="Document 2 has no score"):
        retriever(returning((document, 0.5), (document, None))).invoke("q")


def test_refuses_even_two_distances_that_it_was_told_are_similarities():
    hits = [(Document("", metadata={"at": "2025-12-01"}), distance) for distance in (0.1, 0.8)]
    with pytest.raises(FreshnessError, match="score_kind"):
        retriever(returning(*hits)).invoke("q")


def test_reads_a_period_from_the_query():
    timely = retriever(decay=Policy(Exponential("60d"), periods=True), k=1)
    assert ids(timely.invoke("pricing")) == ["current"]
    assert ids(timely.invoke("pricing in July 2024")) == ["stale"]
    assert ids(awaited(timely.ainvoke("pricing in July 2025"))) == ["middling"]


@pytest.mark.parametrize(
    "options", [{"versions": "page"}, {"periods": True}, {"search_kwargs": {"k": 9}}]
)
def test_an_option_that_would_be_ignored_is_refused(options):
    with pytest.raises(ValueError, match=r"part of a policy|not in search_kwargs"):
        retriever(**options)


@pytest.mark.parametrize(
    "options", [{"decay": Policy(Exponential(1), versions="pgae")}, {"evergreen": "pgae=a"}]
)
def test_a_field_that_no_document_has_gets_a_warning(options):
    with pytest.warns(UserWarning, match="'pgae'"):
        retriever(**options).invoke("pricing")
