"""Exports that call this library: `rerank` itself, on any engine's response, and the adapters."""

from collections.abc import Sequence
from typing import Any

from freshness.export.plan import WRAPPERS, Plan, Snippet, Target
from freshness.export.source import Code, assign, call, program, source
from freshness.values.dates import to_iso

CHROMA = (
    'Chroma returns columns. Make hits of its response r first: hits = [{"id": i, "distance": d, '
    '"metadata": m} for i, d, m in zip(r["ids"][0], r["distances"][0], r["metadatas"][0])]'
)


def about(plan: Plan) -> str:
    return f"Freshness: {plan.decay}, on the top {plan.depth} hits."


def _arguments(plan: Plan, wrapper: str = "") -> dict[str, Any]:
    dates = [wrapper + date.path for date in plan.dates]
    return {
        "date": dates if len(dates) > 1 else dates[0],
        "evergreen": plan.evergreen and wrapper + str(plan.evergreen),
        "score_kind": None if plan.score_kind == "similarity" else plan.score_kind,
        "now": None if plan.now is None else to_iso(plan.now),
    }


def _with_decay(
    plan: Plan, needs: str, imports: Sequence[str], *lines: str, also: str = ""
) -> Snippet:
    model = type(plan.decay).__name__
    imports = sorted([*imports, f"from freshness import {model}{also}"])
    return Snippet(program(about(plan), needs, imports, f"decay = {plan.decay!r}", *lines))


def reranked(plan: Plan, needs: str, *search: str, imports: Sequence[str] = ()) -> Snippet:
    """The statements in `search`, which set `hits`, and then `rerank` on those."""
    score: str | Code = plan.score
    arguments = _arguments(plan, plan.target.wrapper)
    if plan.rescale:
        # Qdrant's hits are objects, and the other engines' are mappings.
        reported = "hit.score" if plan.score == "score" else f"hit[{source(plan.score)}]"
        score = Code(f"lambda hit: {plan.rescale.replace('reported', reported)}")
    ranking = call("rerank", Code("hits"), Code("decay"), score=score, **arguments)
    lines = *search, assign("ranking", ranking), "hits = ranking.items"
    return _with_decay(plan, needs, imports, *lines, also=", rerank")


def _python(plan: Plan) -> Snippet:
    snippet = reranked(plan, "`hits`, the list that your search returned for one query")
    if plan.score == "distance" and plan.dates[0].path.startswith("metadata."):
        return snippet._replace(notes=[CHROMA])
    return snippet


def _langchain(plan: Plan) -> Snippet:
    retriever = call(
        "FreshnessRetriever",
        vectorstore=Code("vectorstore"),
        decay=Code("decay"),
        **_arguments(plan) | {"score_kind": plan.score_kind},
        fetch_k=plan.depth,
        k=plan.depth,
    )
    return _with_decay(
        plan,
        "`vectorstore` and `query`. Lower `k` to keep fewer of the `fetch_k` hits",
        ["from freshness.adapters.langchain import FreshnessRetriever"],
        assign("retriever", retriever),
        "hits = retriever.invoke(query)",
    )


def _llamaindex(plan: Plan) -> Snippet:
    return _with_decay(
        plan,
        "`index` and `query`. A query engine takes `node_postprocessors=[postprocessor]`",
        ["from freshness.adapters.llamaindex import FreshnessPostprocessor"],
        assign(
            "postprocessor", call("FreshnessPostprocessor", decay=Code("decay"), **_arguments(plan))
        ),
        f"nodes = index.as_retriever(similarity_top_k={plan.depth}).retrieve(query)",
        "hits = postprocessor.postprocess_nodes(nodes)",
    )


def _haystack(plan: Plan) -> Snippet:
    inputs = {"retriever": {"query_embedding": Code("query_vector"), "top_k": plan.depth}}
    return _with_decay(
        plan,
        '`query_vector`, and a `pipeline` with a component named "retriever"',
        ["from freshness.adapters.haystack import FreshnessRanker"],
        assign("ranker", call("FreshnessRanker", Code("decay"), **_arguments(plan))),
        'pipeline.add_component("freshness", ranker)',
        'pipeline.connect("retriever.documents", "freshness.documents")',
        assign("result", call("pipeline.run", inputs)),
        'hits = result["freshness"]["documents"]',
    )


# An adapter's paths start inside the metadata, however the paste wrapped that.
_ANY = (
    *(outer + inner for outer in (*WRAPPERS, "") for inner in ("metadata.", "meta.")),
    *WRAPPERS,
)
PYTHON = Target("Python", _python, unwraps=())
LANGCHAIN = Target("LangChain", _langchain, score="1", wrapper="0.metadata.", unwraps=_ANY)
LLAMAINDEX = Target(
    "LlamaIndex", _llamaindex, score="score", wrapper="node.metadata.", unwraps=_ANY
)
HAYSTACK = Target("Haystack", _haystack, score="score", wrapper="meta.", unwraps=_ANY)
