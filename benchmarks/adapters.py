"""The adapters, beside the frameworks' own recency classes.

Everyone gets the same hits, already in the form that they take, and ranks all of them.
"""

import os
import random
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from benchmarks.harness import Row, race
from freshness import Exponential
from freshness.values.dates import to_iso

DECAY = Exponential("60d")
HITS_A_TURN = 20_000  # a small input is ranked many times over, to be long enough to time

Hits = list[dict[str, Any]]
Runner = Callable[[], object]

os.environ.update(HAYSTACK_TELEMETRY_ENABLED="False", LANGSMITH_TRACING_V2="false")


class Runners(NamedTuple):
    adapter: Runner
    own_class: Runner
    rescoring: Runner  # the least of their class that does the job


def langchain(hits: Hits) -> Runners:
    """Our retriever, theirs, and just their rescoring, over a store that answers at once."""
    from langchain_classic.retrievers import TimeWeightedVectorStoreRetriever
    from langchain_core.documents import Document
    from langchain_core.embeddings import FakeEmbeddings
    from langchain_core.vectorstores import InMemoryVectorStore

    from freshness.adapters.langchain import FreshnessRetriever

    found = [
        (Document("", metadata={"buffer_idx": row, "last_accessed_at": hit["ts"]}), hit["score"])
        for row, hit in enumerate(hits)
    ]

    class Store(InMemoryVectorStore):
        def similarity_search_with_score(self, *_: Any, **__: Any) -> Any:
            return found

        similarity_search_with_relevance_scores = similarity_search_with_score

    store, size = Store(FakeEmbeddings(size=1)), len(hits)
    ours = FreshnessRetriever(
        vectorstore=store,
        decay=DECAY,
        date="last_accessed_at",
        score_kind="similarity",
        fetch_k=size,
        k=size,
    )
    # Theirs overwrites the date of what it returns, so it reads one copy and writes to another.
    stream = [document.model_copy(deep=True) for document, _ in found]
    rescorer = TimeWeightedVectorStoreRetriever(vectorstore=store, memory_stream=stream, k=size)

    class KeepsDates(TimeWeightedVectorStoreRetriever):
        def _get_rescored_docs(self, docs_and_scores: Any) -> list[Document]:
            return rescorer._get_rescored_docs(docs_and_scores)

    theirs = KeepsDates(vectorstore=store, memory_stream=[d for d, _ in found], k=size)
    rescoring = partial(rescorer._get_rescored_docs, dict(enumerate(found)))
    return Runners(partial(ours.invoke, "query"), partial(theirs.invoke, "query"), rescoring)


def llamaindex(hits: Hits) -> Runners:
    from llama_index.core.postprocessor import TimeWeightedPostprocessor
    from llama_index.core.schema import NodeWithScore, TextNode

    from freshness.adapters.llamaindex import FreshnessPostprocessor

    nodes = [NodeWithScore(node=TextNode(metadata=hit), score=hit["score"]) for hit in hits]
    ours = FreshnessPostprocessor(decay=DECAY, date="ts")
    peer = TimeWeightedPostprocessor(
        time_decay=0.01, last_accessed_key="ts", time_access_refresh=False, top_k=len(hits)
    )
    theirs = partial(peer.postprocess_nodes, nodes)
    return Runners(partial(ours.postprocess_nodes, nodes), theirs, theirs)


def haystack(hits: Hits) -> Runners:
    from haystack import Document
    from haystack.components.rankers import MetaFieldRanker

    from freshness.adapters.haystack import FreshnessRanker

    documents = [
        Document(id=str(row), meta=hit, score=hit["score"]) for row, hit in enumerate(hits)
    ]
    theirs = partial(MetaFieldRanker("ts", weight=0.5).run, documents)
    return Runners(partial(FreshnessRanker(DECAY, "ts").run, documents), theirs, theirs)


FRAMEWORKS = {"LangChain": langchain, "LlamaIndex": llamaindex, "Haystack": haystack}


def milliseconds(size: int, *runners: Runner) -> list[float]:
    calls = max(1, HITS_A_TURN // size)

    def turn(runner: Runner) -> None:
        for _ in range(calls):
            runner()

    return [1000 * s / calls for s in race(*(partial(turn, r) for r in runners), repeats=9)]


def row(what: str, ours: float, peer: str, theirs: float, target: float | None) -> Row:
    wording = "reported" if target is None else "no slower" if target == 1 else f"{target}× faster"
    met = None if target is None else theirs / ours >= target
    result = f"{theirs / ours:.2f}× as fast"
    return Row(what, f"{ours:.3g} ms", f"{peer}: {theirs:.3g} ms", result, wording, met)


def draw(size: int) -> Hits:
    """Flat dicts. About three hits share a page, and one in twenty is superseded."""
    scores = sorted((random.uniform(0.5, 0.95) for _ in range(size)), reverse=True)
    dates = [float(int(time.time() - random.uniform(0, 1500) * 86400)) for _ in scores]
    return [
        {
            "score": score,
            "ts": date,
            "iso": to_iso(date),
            "datetime": datetime.fromtimestamp(date, UTC),
            "type": random.choice(["guide", "guide", "guide", "news", "faq"]),
            "page": f"page-{random.randrange(size // 3)}",
            "superseded_by": f"doc-{number}" if random.random() < 0.05 else None,
        }
        for number, (score, date) in enumerate(zip(scores, dates, strict=True))
    ]


def run() -> Iterator[Row]:
    for size in (100, 10_000):
        hits = draw(size)
        for name, build in FRAMEWORKS.items():
            adapter, own_class, _ = build(hits)
            ours, theirs = milliseconds(size, adapter, own_class)
            yield row(f"{name} adapter, {size:,} hits", ours, "its own class", theirs, 1)
