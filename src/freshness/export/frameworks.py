"""Exports that set up an adapter in LangChain, LlamaIndex or Haystack."""

from freshness.errors import FreshnessError
from freshness.export import stores
from freshness.export.library import field_arguments, setting_source
from freshness.export.plan import Plan
from freshness.export.snippet import Snippet, Target, about, with_query
from freshness.export.source import Code, assign, call, program


def _snippet(plan: Plan, module: str, adapter: str, inputs: str, *lines: str) -> Snippet:
    if plan.rescale:
        raise FreshnessError(
            f"An adapter cannot convert between these scales. Preview what {plan.label} returns",
            "engine_score",
        )
    imported, setting = setting_source(plan.policy)
    imports = [imported, f"from freshness.adapters.{module} import {adapter}"]
    return Snippet(program(about(plan), inputs, imports, setting, *lines))


def _langchain(plan: Plan) -> Snippet:
    inputs, search = "`vectorstore` and `query`", None
    if plan.search != "nearest":
        inputs = (
            "`vectorstore`, `query` and `search`, a dict of the other arguments that you gave "
            "similarity_search_with_score, such as a filter, or else {}"
        )
        search = Code("search")
    retriever = call(
        "FreshnessRetriever",
        vectorstore=Code("vectorstore"),
        decay=Code("decay"),
        **field_arguments(plan) | {"score_kind": plan.score_kind},
        search_kwargs=search,
        fetch_k=plan.depth,
        k=plan.depth,
    )
    return _snippet(
        plan,
        "langchain",
        "FreshnessRetriever",
        f"{inputs}. Lower `k` to keep fewer of the `fetch_k` hits",
        assign("retriever", retriever),
        "hits = retriever.invoke(query)",
    )


def _llamaindex(plan: Plan) -> Snippet:
    inputs = with_query(plan, "`nodes`, as your retriever or reranker returned them")
    search = []
    if plan.search == "nearest":
        inputs = "`index` and `query`"
        search = [f"nodes = index.as_retriever(similarity_top_k={plan.depth}).retrieve(query)"]
    postprocessor = call("FreshnessPostprocessor", decay=Code("decay"), **field_arguments(plan))
    query = Code("query") if plan.policy.periods else None
    return _snippet(
        plan,
        "llamaindex",
        "FreshnessPostprocessor",
        f"{inputs}. In a query engine, put `postprocessor` last in `node_postprocessors`",
        assign("postprocessor", postprocessor),
        *search,
        assign("hits", call("postprocessor.postprocess_nodes", Code("nodes"), query_str=query)),
    )


def _haystack(plan: Plan) -> Snippet:
    query = {"query": Code("query")} if plan.policy.periods else {}
    if plan.search == "nearest":
        inputs = '`query_vector`, and a `pipeline` with a component named "retriever"'
        data = {"retriever": {"query_embedding": Code("query_vector"), "top_k": plan.depth}}
        lines = [
            'pipeline.add_component("freshness", ranker)',
            'pipeline.connect("retriever.documents", "freshness.documents")',
            assign("result", call("pipeline.run", data | ({"freshness": query} if query else {}))),
            'hits = result["freshness"]["documents"]',
        ]
    else:
        inputs = "`documents`, as your retriever, joiner or ranker returned them"
        lines = [
            "# In a pipeline, add `ranker` as a component and connect those documents to it.",
            assign("hits", call("ranker.run", Code("documents"), **query), '["documents"]'),
        ]
    ranker = assign("ranker", call("FreshnessRanker", Code("decay"), **field_arguments(plan)))
    return _snippet(plan, "haystack", "FreshnessRanker", with_query(plan, inputs), ranker, *lines)


LANGCHAIN = Target("LangChain", stores.LANGCHAIN, _langchain, ("search",))
LLAMAINDEX = Target("LlamaIndex", stores.LLAMAINDEX, _llamaindex, ("search",))
HAYSTACK = Target("Haystack", stores.HAYSTACK, _haystack, ("search",))
