"""A LlamaIndex node postprocessor that decays scores."""

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import NodeWithScore, QueryBundle
from pydantic import Field, TypeAdapter

from freshness.adapters import rank
from freshness.adapters.model import AdapterModel

_NODES = TypeAdapter(list[NodeWithScore])  # builds a list faster than one call a node


class FreshnessPostprocessor(BaseNodePostprocessor, AdapterModel):
    """Re-ranks nodes by score and age, and keeps the best `top_n`, or all of them."""

    top_n: int | None = Field(default=None, gt=0)

    @classmethod
    def class_name(cls) -> str:
        return "FreshnessPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        inner = [hit.node for hit in nodes]
        scores, metadata = [hit.score for hit in nodes], [node.metadata for node in inner]
        ranking = rank(self, scores, metadata, query_bundle.query_str if query_bundle else None)
        adjusted, best = ranking.adjusted, ranking.order[: self.top_n]
        rescored = [{"node": inner[row], "score": adjusted[row]} for row in best]
        return _NODES.validate_python(rescored)
