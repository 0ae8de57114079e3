"""A LlamaIndex node postprocessor that decays scores."""

from operator import attrgetter

from llama_index.core.postprocessor.types import BaseNodePostprocessor
from llama_index.core.schema import NodeWithScore, QueryBundle
from pydantic import Field, TypeAdapter

from freshness.adapters import rank
from freshness.adapters.model import AdapterModel

_NODES = TypeAdapter(list[NodeWithScore])  # builds a list faster than one call a node
_NODE, _SCORE, _METADATA = attrgetter("node"), attrgetter("score"), attrgetter("metadata")


class FreshnessPostprocessor(BaseNodePostprocessor, AdapterModel):
    """Re-ranks nodes by score and age, and keeps the best `top_n`, or all of them."""

    top_n: int | None = Field(default=None, gt=0)

    @classmethod
    def class_name(cls) -> str:
        return "FreshnessPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        inner, scores = list(map(_NODE, nodes)), list(map(_SCORE, nodes))
        metadata = list(map(_METADATA, inner))
        ranking = rank(self, scores, metadata, query_bundle.query_str if query_bundle else None)
        adjusted, best = ranking.adjusted, ranking.order[: self.top_n]
        # A generator, so that the garbage collector does not count a dict for every node.
        rescored = ({"node": inner[row], "score": adjusted[row]} for row in best)
        return _NODES.validate_python(rescored)
