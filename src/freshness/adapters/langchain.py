"""A LangChain retriever that decays the scores of any vector store."""

from typing import Any, Self

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.vectorstores import VectorStore
from pydantic import Field, model_validator

from freshness.adapters import rank
from freshness.adapters.model import AdapterModel


class FreshnessRetriever(BaseRetriever, AdapterModel):
    """Fetches `fetch_k` documents, re-ranks them by score and age, and keeps the best `k`.

    `score_kind` says what the store's `similarity_search_with_score` reports. It has no default,
    because some stores report similarities and others distances.
    """

    vectorstore: VectorStore
    score_kind: str = Field()
    fetch_k: int = Field(default=20, gt=0)
    k: int = Field(default=4, gt=0)
    search_kwargs: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if self.k > self.fetch_k:
            raise ValueError(f"k is {self.k}, but fetch_k is only {self.fetch_k}")
        if "k" in self.search_kwargs:
            raise ValueError("Give k and fetch_k to the retriever, not in search_kwargs")
        return self

    def _get_relevant_documents(
        self, query: str, *, run_manager: Any, k: int | None = None, **kwargs: Any
    ) -> list[Document]:
        hits = self.vectorstore.similarity_search_with_score(query, **self._arguments(kwargs))
        return self._best(query, hits, k)

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: Any, k: int | None = None, **kwargs: Any
    ) -> list[Document]:
        search = self.vectorstore.asimilarity_search_with_score
        return self._best(query, await search(query, **self._arguments(kwargs)), k)

    def _arguments(self, given: dict[str, Any]) -> dict[str, Any]:
        return self.search_kwargs | given | {"k": self.fetch_k}

    def _best(
        self, query: str, hits: list[tuple[Document, float]], k: int | None
    ) -> list[Document]:
        scores, metadata = [score for _, score in hits], [doc.metadata for doc, _ in hits]
        ranking = rank(self, scores, metadata, query, best_first=True)
        return [hits[row][0] for row in ranking.order[: k or self.k]]
