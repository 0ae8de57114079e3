"""A Haystack ranker that decays scores."""

from copy import copy
from typing import Any

from haystack import Document, component, default_from_dict, default_to_dict

from freshness.adapters import rank
from freshness.decay import Decay
from freshness.errors import FreshnessError
from freshness.values.dates import Moment, reference_time


@component
class FreshnessRanker:
    """Re-ranks documents by score and age, and keeps the best `top_k`, or all of them."""

    def __init__(
        self,
        decay: Decay,
        date: str | list[str],
        *,
        evergreen: str | None = None,
        score_kind: str = "similarity",
        now: Moment | None = None,
        top_k: int | None = None,
    ) -> None:
        self.decay, self.date, self.evergreen, self.score_kind = decay, date, evergreen, score_kind
        self.now: Moment | None = None if now is None else reference_time(now)
        self.top_k = _checked(top_k)

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document], top_k: int | None = None) -> dict[str, list[Document]]:
        ranking = rank(self, [doc.score for doc in documents], [doc.meta for doc in documents])
        best = ranking.order[: _checked(top_k) or self.top_k]
        return {"documents": [_scored(documents[row], ranking.adjusted[row]) for row in best]}

    def to_dict(self) -> dict[str, Any]:
        names = ("date", "evergreen", "score_kind", "now", "top_k")
        others = {name: getattr(self, name) for name in names}
        return default_to_dict(self, decay=self.decay.to_dict(), **others)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "FreshnessRanker":
        given = data["init_parameters"]
        parameters = given | {"decay": Decay.from_dict(given["decay"])}
        return default_from_dict(cls, data | {"init_parameters": parameters})


def _scored(document: Document, score: float) -> Document:
    """A copy with another score. `dataclasses.replace` would check every field again."""
    scored = copy(document)
    vars(scored)["score"] = score
    return scored


def _checked(top_k: int | None) -> int | None:
    if top_k is not None and top_k <= 0:
        raise FreshnessError(f"top_k must be above 0, not {top_k}", "top_k")
    return top_k
