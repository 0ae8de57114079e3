"""Decay inside LangChain, LlamaIndex and Haystack. Each module needs the extra of its name."""

from collections.abc import Sequence
from typing import Any, Protocol

from freshness.dates import Moment
from freshness.decay import Decay
from freshness.ranking import Ranking, rerank


class Adapter(Protocol):
    """What every adapter is set up with. Fields are dotted paths within a document's metadata."""

    decay: Decay
    date: str | list[str]
    evergreen: str | None
    score_kind: str
    now: Moment | None


def rank(adapter: Adapter, scores: Sequence[Any], metadata: Sequence[Any]) -> Ranking[Any]:
    """Rank documents, given as two columns. A missing score is an error."""
    dates = [adapter.date] if isinstance(adapter.date, str) else adapter.date
    return rerank(
        [{"score": s, "metadata": m} for s, m in zip(scores, metadata, strict=True)],
        adapter.decay,
        date=[f"metadata.{date}" for date in dates],
        evergreen=f"metadata.{adapter.evergreen.strip()}" if adapter.evergreen else None,
        score_kind=adapter.score_kind,
        now=adapter.now,
    )
