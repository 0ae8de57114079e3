"""A real pipeline in each framework, over its in-memory store, and plain Python."""

from haystack import Document as HaystackDocument
from haystack import Pipeline
from haystack.components.retrievers.in_memory import InMemoryEmbeddingRetriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core import VectorStoreIndex
from llama_index.core.embeddings import MockEmbedding
from llama_index.core.schema import TextNode

from freshness.values.scores import SCORE_KINDS
from tests.engines.cases import QUERY
from tests.engines.engine import Engine


class InProcess(Engine):
    in_python = True

    def __init__(self, folder=None):
        pass


def _as(kind, row, number):
    """Some score that the kind allows."""
    return {"rank": row + 1, "distance": abs(number)}.get(kind, number)


class Python(InProcess):
    target = "python"
    kinds = tuple(SCORE_KINDS)

    def load(self, case):
        rows = enumerate(zip(case.cosines, case.documents, strict=True))
        hits = [{"id": n, "score": _as(case.kind, n, cosine), **d} for n, (cosine, d) in rows]
        self.hits = hits[: case.depth]

    def plain(self, case):
        return list(map(self.pair, self.hits))

    def variables(self, case):
        return {"hits": self.hits}

    def pair(self, hit):
        return hit["id"], hit["score"]


class KnownVectors(Embeddings):
    def __init__(self, vectors):
        self.vectors = vectors

    def embed_documents(self, texts):
        return self.vectors

    def embed_query(self, text):
        return QUERY


class LangChain(InProcess):
    target = "langchain"

    def load(self, case):
        ids = list(map(str, range(len(case.documents))))
        self.store = InMemoryVectorStore(KnownVectors(case.vectors))
        self.store.add_texts(ids, case.documents, ids=ids)

    def plain(self, case):
        hits = self.store.similarity_search_with_score("anything", case.depth)
        return [(int(document.id), score) for document, score in hits]

    def variables(self, case):
        return {"vectorstore": self.store, "search": {}}

    def pair(self, hit):
        return int(hit.id), None  # a retriever returns no scores


class KnownQuery(MockEmbedding):
    def _get_query_embedding(self, query):
        return QUERY


class LlamaIndex(InProcess):
    target = "llamaindex"

    def load(self, case):
        rows = enumerate(zip(case.vectors, case.documents, strict=True))
        nodes = [TextNode(id_=str(n), text=str(n), embedding=v, metadata=d) for n, (v, d) in rows]
        self.index = VectorStoreIndex(nodes, embed_model=KnownQuery(2), transformations=[str])

    def plain(self, case):
        retriever = self.index.as_retriever(similarity_top_k=case.depth)
        return list(map(self.pair, retriever.retrieve("anything")))

    def variables(self, case):
        nodes = self.index.as_retriever(similarity_top_k=case.depth).retrieve("anything")
        return {"index": self.index, "nodes": nodes}

    def pair(self, hit):
        return int(hit.id_), hit.score


class Haystack(InProcess):
    target = "haystack"

    def load(self, case):
        rows = enumerate(zip(case.vectors, case.documents, strict=True))
        self.store = InMemoryDocumentStore()
        self.store.write_documents(
            [HaystackDocument(id=str(n), embedding=v, meta=d) for n, (v, d) in rows]
        )

    def plain(self, case):
        return list(map(self.pair, self.store.embedding_retrieval(QUERY, top_k=case.depth)))

    def variables(self, case):
        self.pipeline = Pipeline()
        self.pipeline.add_component("retriever", InMemoryEmbeddingRetriever(self.store))
        documents = self.store.embedding_retrieval(QUERY, top_k=case.depth)
        return {"pipeline": self.pipeline, "documents": documents}

    def pair(self, hit):
        return int(hit.id), hit.score
