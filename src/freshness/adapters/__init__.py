"""Decay inside LangChain, LlamaIndex and Haystack. Each module needs the extra of its name."""

from collections.abc import Sequence
from typing import Any, Protocol

from freshness.decay import Decay
from freshness.errors import FreshnessError
from freshness.hits import rank_columns
from freshness.ranking import Ranking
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
    return rank_columns(
        scores,
        metadata,
        adapter.decay,
        date=adapter.date,
        evergreen=adapter.evergreen,
        score_kind=adapter.score_kind,
        now=adapter.now,
    )
