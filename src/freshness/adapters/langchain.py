"""A LangChain retriever that decays the scores of any vector store."""

from typing import Any, Self

from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.vectorstores import VectorStore
from pydantic import Field, model_validator

from freshness.adapters import rank
from freshness.decay import Decay
from freshness.values.dates import Moment


class FreshnessRetriever(BaseRetriever):
    """Fetches `fetch_k` documents, re-ranks them by score and age, and keeps the best `k`.

    `score_kind` says what the store's `similarity_search_with_score` reports. It has no default,
    because some stores report similarities and others distances.
    """

    vectorstore: VectorStore
    decay: Decay
    date: str | list[str]
    score_kind: str
    evergreen: str | None = None
    now: Moment | None = None
    fetch_k: int = Field(default=20, gt=0)
    k: int = Field(default=4, gt=0)
    search_kwargs: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_counts(self) -> Self:
        if self.k > self.fetch_k:
            raise ValueError(f"k is {self.k}, but fetch_k is only {self.fetch_k}")
        return self

    def _get_relevant_documents(
        self, query: str, *, run_manager: Any, k: int | None = None, **kwargs: Any
    ) -> list[Document]:
        search = self.vectorstore.similarity_search_with_score
        return self._best(search(query, k=self.fetch_k, **self.search_kwargs | kwargs), k)

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: Any, k: int | None = None, **kwargs: Any
    ) -> list[Document]:
        search = self.vectorstore.asimilarity_search_with_score
        return self._best(await search(query, k=self.fetch_k, **self.search_kwargs | kwargs), k)

    def _best(self, hits: list[tuple[Document, float]], k: int | None) -> list[Document]:
        ranking = rank(self, [score for _, score in hits], [doc.metadata for doc, _ in hits])
        return [hits[row][0] for row in ranking.order[: k or self.k]]
