"""The targets, and `export`, which writes a setting for one of them."""

from typing import Any, NamedTuple

from freshness.decay import Decay
from freshness.errors import FreshnessError, quoted
from freshness.export.library import HAYSTACK, LANGCHAIN, LLAMAINDEX, PYTHON
from freshness.export.milvus import MILVUS
from freshness.export.opensearch import ELASTICSEARCH, OPENSEARCH
from freshness.export.options import ExportOptions
from freshness.export.pgvector import PGVECTOR
from freshness.export.plan import Inexact, Plan, Target, make_plan
from freshness.export.qdrant import QDRANT
from freshness.results import Results
from freshness.values.dates import to_iso

TARGETS: dict[str, Target] = {
    "python": PYTHON,
    "qdrant": QDRANT,
    "opensearch": OPENSEARCH,
    "elasticsearch": ELASTICSEARCH,
    "pgvector": PGVECTOR,
    "milvus": MILVUS,
    "langchain": LANGCHAIN,
    "llamaindex": LLAMAINDEX,
    "haystack": HAYSTACK,
}


class Export(NamedTuple):
    text: str  # what the user copies
    language: str
    body: dict[str, Any] | None  # the request as JSON, with {{holes}} for what each query brings
    notes: list[str]
    native: bool  # False if the engine could not do it, so that Python re-ranks its response
    used: dict[str, str]  # the value in effect of each option


def export(
    target: str,
    decay: Decay,
    options: ExportOptions = ExportOptions(),  # noqa: B008 (it is frozen)
    results: Results | None = None,
    *,
    marked_by_hand: bool = False,
) -> Export:
    """Write `decay` for a target, so that it ranks as the preview of `results` did."""
    if target not in TARGETS:
        raise FreshnessError(f"{quoted(target)} is not one of {', '.join(TARGETS)}", "target")
    chosen = TARGETS[target]
    plan = make_plan(chosen, decay, options, results)
    notes = []
    try:
        snippet, native = chosen.write(plan), True
    except Inexact as reason:
        assert chosen.fallback
        snippet, native = chosen.fallback(plan), False
        notes.append(f"{chosen.label} {reason}, so this re-ranks its response in Python.")
    if marked_by_hand:
        notes.append(
            "Evergreen marks made by hand cannot travel, so those hits will decay. "
            "Store the mark in a field, and name that as the evergreen field."
        )
    notes += [*plan.notes, *snippet.notes]
    return Export(snippet.text, snippet.language, snippet.body, notes, native, _used(plan))


def _used(plan: Plan) -> dict[str, str]:
    return {
        "date_field": ",".join(date.path for date in plan.dates),
        "date_storage": plan.dates[0].storage,
        "score_field": plan.score,
        "score_kind": plan.score_kind,
        "depth": str(plan.depth),
        "evergreen": str(plan.evergreen or ""),
        "collection": plan.collection,
        "vector_field": plan.vector_field or ("" if plan.target is QDRANT else plan.vectors),
        "now": "" if plan.now is None else to_iso(plan.now),
    }
