"""The export that calls `rerank`: on the user's own hits, or on an engine's response."""

from dataclasses import replace
from typing import Any

from freshness.export.plan import Plan
from freshness.export.snippet import Search, Snippet, Target, about, with_query
from freshness.export.source import Code, assign, call, program, raising, source
from freshness.export.stores import CODE, MILVUS, QDRANT
from freshness.policy import Policy
from freshness.values.dates import to_iso

CHROMA = (
    'Chroma returns columns. Make hits of its response r first: hits = [{"id": i, "distance": d, '
    '"metadata": m} for i, d, m in zip(r["ids"][0], r["distances"][0], r["metadatas"][0])]'
)
WRONG_KIND = "The hits run from worst to best. Set score_kind to suit your collection's metric."


def setting_source(policy: Policy, *also: str) -> tuple[str, str]:
    """The import and the statement that define `decay`. `also` are more names to import."""
    names = {type(one).__name__ for one in (policy.decay, *(rule.decay for rule in policy.rules))}
    value: Any = Code(repr(policy.decay))
    if isinstance(policy.simplest, Policy):
        names.add("Policy")
        parts = policy.to_dict()
        rules = {str(match): Code(repr(decay)) for match, decay in policy.rules}
        others = {n: parts.get(n) for n in ("versions", "outdated", "periods", "period_cost")}
        value = call("Policy", value, rules=rules or None, **others)
    return f"from freshness import {', '.join(sorted({*names, *also}))}", assign("decay", value)


def field_arguments(plan: Plan, wrapper: str = "") -> dict[str, Any]:
    """Those that `rerank` and the adapters have in common."""
    dates = [wrapper + date.path for date in plan.dates]
    return {
        "date": dates[0] if len(dates) == 1 else dates or None,
        "date_format": plan.date_format,
        "age": plan.age and wrapper + plan.age,
        "evergreen": plan.evergreen and wrapper + str(plan.evergreen),
        "document": plan.document and wrapper + plan.document,
        "score_kind": None if plan.score_kind == "similarity" else plan.score_kind,
        "now": None if plan.now is None else to_iso(plan.now),
    }


def reranking(plan: Plan) -> tuple[str, list[str]]:
    """The import and the statements that re-rank `hits`."""
    wrapper = plan.store.wrapper
    score: str | Code = plan.score or Code("None")
    arguments = field_arguments(plan, wrapper)
    if plan.rescale:
        # Of the hits that have a field `score`, only Qdrant's and Haystack's are objects.
        as_object = plan.store.score == "score"
        reported = "hit.score" if as_object else f"hit[{_key(plan.score)}]"
        score = Code(f"lambda hit: {plan.rescale.replace('reported', reported)}")
        arguments["score_kind"] = None
    ranking = call(
        "rerank",
        Code("hits"),
        Code("decay"),
        score=score,
        **arguments,
        query_time=plan.query_time,
        query=Code("query") if plan.policy.periods else None,
    )
    imported, setting = setting_source(plan.policy.renamed(wrapper.__add__), "rerank")
    lines = [setting, assign("ranking", ranking)]
    if plan.store in (QDRANT, MILVUS):  # which give the best hit first, but may score by distance
        lines += ["if hits and ranking.scores[0] < ranking.scores[-1]:", raising(WRONG_KIND)]
    return imported, [*lines, "hits = ranking.items"]


def _key(name: str) -> str:
    return name if name.isdecimal() else source(name)


def reranked(plan: Plan, search: Search) -> Snippet:
    """A search, and then `rerank` on its hits."""
    imported, lines = reranking(replace(plan, score=search.score or plan.score))
    inputs = with_query(plan, search.inputs)
    text = program(about(plan), inputs, [*search.imports, imported], *search.lines, *lines)
    return Snippet(text, needs=search.needs)


def _write(plan: Plan) -> Snippet:
    from_chroma = plan.score == "distance" and any(
        d.path.startswith("metadata.") for d in plan.dates
    )
    inputs = "`hits`, the list that your search returned for one query"
    return reranked(plan, Search(inputs, needs=[CHROMA] if from_chroma else []))


PYTHON = Target("Python", CODE, _write, ("score_field",))
