"""A LlamaIndex node postprocessor that decays scores."""

from typing import Annotated

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import NodeWithScore, QueryBundle
from pydantic import BeforeValidator, Field, PlainSerializer, TypeAdapter

from freshness.adapters import rank
from freshness.decay import Decay
from freshness.values.dates import Moment

_NODES = TypeAdapter(list[NodeWithScore])  # builds a list faster than one call a node
_Setting = Annotated[
    Decay,
    BeforeValidator(lambda value: Decay.from_dict(value) if isinstance(value, dict) else value),
    PlainSerializer(Decay.to_dict),
]


class FreshnessPostprocessor(BaseNodePostprocessor):
    """Re-ranks nodes by score and age, and keeps the best `top_n`, or all of them."""

    decay: _Setting
    date: str | list[str]
    evergreen: str | None = None
    score_kind: str = "similarity"
    now: Moment | None = None
    top_n: int | None = Field(default=None, gt=0)

    @classmethod
    def class_name(cls) -> str:
        return "FreshnessPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        inner = [hit.node for hit in nodes]
        ranking = rank(self, [hit.score for hit in nodes], [node.metadata for node in inner])
        adjusted, best = ranking.adjusted, ranking.order[: self.top_n]
        rescored = [{"node": inner[row], "score": adjusted[row]} for row in best]
        return _NODES.validate_python(rescored)
