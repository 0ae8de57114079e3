"""Decay inside LangChain, LlamaIndex and Haystack. Each module needs the extra of its name."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Protocol

from freshness.decay import Decay
from freshness.errors import FreshnessError
from freshness.ranking import Ranking, rerank
from freshness.values.dates import Moment


class Adapter(Protocol):
    """What every adapter is set up with. Fields are dotted paths within a document's metadata."""

    decay: Decay
    date: str | list[str]
    evergreen: str | None
    score_kind: str
    now: Moment | None


def rank(adapter: Adapter, scores: Sequence[Any], metadata: Sequence[Any]) -> Ranking[Any]:
    """Rank documents, given as two columns."""
    if None in scores:
        raise FreshnessError(f"Document {scores.index(None) + 1} has no score to decay")
    return rerank(
        metadata,
        adapter.decay,
        score=partial(next, iter(scores)),  # asked once for each document, in order
        date=adapter.date,
        evergreen=adapter.evergreen,
        score_kind=adapter.score_kind,
        now=adapter.now,
    )
