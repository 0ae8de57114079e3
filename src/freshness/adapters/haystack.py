"""A Haystack ranker that decays scores."""

from copy import copy
from typing import Any

from haystack import Document, component, default_from_dict, default_to_dict

from freshness.adapters import check_fields, rank, setting_from
from freshness.errors import FreshnessError
from freshness.policy import Setting
from freshness.values.dates import Moment, reference_time

_SAVED = ("date", "date_format", "age", "evergreen", "document", "score_kind", "check_order")


@component
class FreshnessRanker:
    """Re-ranks documents by score and age, and keeps the best `top_k`, or all of them."""

    def __init__(
        self,
        decay: Setting,
        date: str | list[str] | None = None,
        *,
        date_format: str | None = None,
        age: str | None = None,
        evergreen: str | None = None,
        document: str | None = None,
        score_kind: str = "similarity",
        check_order: bool = True,
        now: Moment | None = None,
        top_k: int | None = None,
    ) -> None:
        self.decay = setting_from(decay)
        self.date, self.date_format, self.age = date, date_format, age
        self.evergreen, self.document = evergreen, document
        self.score_kind, self.check_order = score_kind, check_order
        self.now: Moment | None = None if now is None else reference_time(now, date_format)
        self.top_k = _checked(top_k)
        check_fields(self)

    @component.output_types(documents=list[Document])
    def run(
        self, documents: list[Document], top_k: int | None = None, query: str | None = None
    ) -> dict[str, list[Document]]:
        """A policy that reads periods needs the `query`."""
        scores, metadata = [doc.score for doc in documents], [doc.meta for doc in documents]
        ranking = rank(self, scores, metadata, query)
        best = ranking.order[: _checked(top_k) or self.top_k]
        return {"documents": [_scored(documents[row], ranking.adjusted[row]) for row in best]}

    def to_dict(self) -> dict[str, Any]:
        others = {name: getattr(self, name) for name in (*_SAVED, "now", "top_k")}
        return default_to_dict(self, decay=self.decay.to_dict(), **others)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "FreshnessRanker":
        return default_from_dict(cls, data)


def _scored(document: Document, score: float) -> Document:
    """A copy with another score. `dataclasses.replace` would check every field again."""
    scored = copy(document)
    vars(scored)["score"] = score
    return scored


def _checked(top_k: int | None) -> int | None:
    if top_k is not None and top_k <= 0:
        raise FreshnessError(f"top_k must be above 0, not {top_k}", "top_k")
    return top_k
