"""Exports that call this library: `rerank` itself, on any engine's response, and the adapters."""

from collections.abc import Sequence
from typing import Any

from freshness.dates import to_iso
from freshness.export.plan import ENGINE_WRAPPERS, FRAMEWORK_WRAPPERS, Plan, Snippet, Target
from freshness.export.source import Code, assign, call, program, source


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


def _with_decay(plan: Plan, needs: str, imports: Sequence[str], *lines: str) -> Snippet:
    model = type(plan.decay)
    module = "freshness" if model.__module__ == "freshness.decay" else model.__module__
    imports = sorted([*imports, f"from {module} import {model.__name__}"])
    if "from freshness import rerank" in imports and module == "freshness":
        imports.remove("from freshness import rerank")
        imports[imports.index(f"from freshness import {model.__name__}")] += ", rerank"
    return Snippet(program(about(plan), needs, imports, f"decay = {plan.decay!r}", *lines))


def reranked(plan: Plan, needs: str, *search: str, imports: Sequence[str] = ()) -> Snippet:
    """The statements in `search`, which set `hits`, and then `rerank` on those."""
    target = plan.target
    score: Any = target.score or plan.layout.score
    arguments = _arguments(plan, target.wrapper)
    if plan.rescale:
        score = _rescaled(plan, plan.rescale)
        del arguments["score_kind"]
    ranking = call("rerank", Code("hits"), Code("decay"), score=score, **arguments)
    lines = *search, assign("ranking", ranking), "hits = ranking.items"
    return _with_decay(plan, needs, [*imports, "from freshness import rerank"], *lines)


def _rescaled(plan: Plan, rescale: str) -> Code:
    # A rescaled paste held similarities, or its target reports nothing else.
    score = plan.target.score
    reported = "hit.score" if score == "score" else f"hit[{source(score)}]"
    return Code(f"lambda hit: {rescale.replace('score', reported)}")


def _python(plan: Plan) -> Snippet:
    return reranked(plan, "`hits`, the list that your search returned for one query")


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


_ANY = ENGINE_WRAPPERS + FRAMEWORK_WRAPPERS
PYTHON = Target("Python", _python, unwraps=())
LANGCHAIN = Target("LangChain", _langchain, score="1", wrapper="0.metadata.", unwraps=_ANY)
LLAMAINDEX = Target(
    "LlamaIndex", _llamaindex, score="score", wrapper="node.metadata.", unwraps=_ANY
)
HAYSTACK = Target("Haystack", _haystack, score="score", wrapper="meta.", unwraps=_ANY)
