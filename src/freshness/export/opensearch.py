"""OpenSearch and Elasticsearch: the search, and a `rescore` of its hits by their factor."""

from typing import Any

from freshness.decay import Linear
from freshness.export import formula, inexact, painless
from freshness.export.formula import ALMOST_ZERO, EPOCH, YEAR_ONE, seconds
from freshness.export.plan import Plan
from freshness.export.snippet import (
    ENGINE_OPTIONS,
    Inexact,
    Search,
    Snippet,
    Target,
    about,
    clock,
    raising_no_dates,
    with_query,
)
from freshness.export.source import QUERY_VECTOR, Code, assign, call, plain, program, raising
from freshness.export.stores import LUCENE
from freshness.values.dates import to_iso

Json = dict[str, Any]
MAX_WINDOW = 10_000
REFUSE_HYBRID = [
    'if "hybrid" in search.get("query", {}) or "rerank" in search.get("ext", {}):',
    raising("OpenSearch cannot decay after fusion or reranking. Export with --search hybrid."),
]


def _is_opensearch(plan: Plan) -> bool:
    return plan.label == "OpenSearch"


def _inputs(plan: Plan) -> str:
    client = f"`client` (an {plan.label} client)"
    if plan.search == "nearest":
        return f"{client} and `query_vector`"
    return f"{client} and `search`, the body of your own search"


def _nearest(plan: Plan) -> Json:
    if _is_opensearch(plan):
        return {"query": {"knn": {plan.vectors: {"vector": QUERY_VECTOR, "k": plan.depth}}}}
    return {"knn": {"field": plan.vectors, "query_vector": QUERY_VECTOR, "k": plan.depth}}


def _defining_search(plan: Plan) -> list[str]:
    return [assign("search", _nearest(plan))] if plan.search == "nearest" else []


def _sending(plan: Plan) -> str:
    search = call("client.search", index=plan.collection, body=Code("body"))
    return assign("hits", search, '["hits"]["hits"]')


def _search(plan: Plan) -> Search:
    lines = [*_defining_search(plan), f'body = search | {{"size": {plan.depth}}}', _sending(plan)]
    needs = []
    if plan.search == "hybrid" and _is_opensearch(plan):
        needs.append(
            "Your search pipeline, as the index's default or as `search_pipeline` in the body."
        )
    return Search(_inputs(plan), lines, needs=needs)


def _check(plan: Plan) -> None:
    if plan.search == "hybrid" and _is_opensearch(plan):
        raise Inexact("rescores each part of a hybrid query before it fuses them")
    inexact.check_no_versions(plan)
    inexact.check_fields(plan)
    inexact.check_stored_types(plan)
    if plan.rescale or plan.score_kind != "similarity":
        raise Inexact("refuses negative scores, which converting its own can give")
    if len({decay.blend for decay in plan.decays}) > 1:
        raise Inexact("has one blend for all hits")
    if plan.depth > MAX_WINDOW:
        raise Inexact(f"rescores at most {MAX_WINDOW:,} hits")
    paths = [*(date.path for date in plan.dates), *plan.fields]
    if any(part.isdecimal() for path in paths for part in path.split(".")):
        raise Inexact("cannot pick an item out of a list")


def _write(plan: Plan) -> Snippet:
    _check(plan)
    notes = inexact.check_range(plan, inexact.FLOAT32_SMALLEST, "float32")
    if _is_opensearch(plan) or plan.search == "own":
        notes.append(f"Each shard decays its own top {plan.depth}, so more shards look deeper.")
    imports, lines, factor = _built_in_factor(plan) or _script_factor(plan)
    fold: Json = {"score_mode": "multiply"}
    if blend := plan.policy.decay.blend:
        fold = {"query_weight": float(f"{1 - blend:.15g}"), "rescore_query_weight": blend}
    rescore = {"window_size": plan.depth, "query": {"rescore_query": factor, **fold}}
    lines += [assign("rescore", rescore), "", *_request(plan), _sending(plan), *_afterwards(plan)]
    text = program(about(plan), with_query(plan, _inputs(plan)), imports, *lines)
    whole = not (plan.policy.outdated or plan.policy.periods)  # which need code round the request
    body = plain(_body(plan, rescore)) if whole else None
    return Snippet(text, "python", body, _needs(plan), notes)


def _body(plan: Plan, rescore: Json) -> Json:
    if plan.search == "hybrid":
        rescorer = {"retriever": "{{retriever}}", "rescore": rescore}
        return {"size": plan.depth, "retriever": {"rescorer": rescorer}}
    search = _nearest(plan) if plan.search == "nearest" else {"query": "{{query}}"}
    return {"size": plan.depth, **search, "rescore": rescore}


def _request(plan: Plan) -> list[str]:
    """Statements that make `body`: the search, the rescore, and the fields checked afterwards."""
    paths = [date.path for date in plan.dates]
    added: Json = {"size": plan.depth, "fields": paths}
    flags = {
        name: {"script": {"source": Code(f'opening + "return {name};"'), "params": Code("params")}}
        for name in formula.tests(plan)
    }
    if flags:  # which would switch off the source, unless it is asked for
        added |= {"script_fields": flags, "_source": True}
    if plan.search == "nearest":
        return [assign("body", _nearest(plan) | added | {"rescore": Code("rescore")})]

    added["fields"] = [Code('*search.get("fields", [])'), *paths]
    if flags:
        added["_source"] = Code('search.get("_source", True)')
    lines = [assign("added", added), "body = search | added"]
    if flags:
        lines.append('body["script_fields"] |= search.get("script_fields", {})')
    after_own = [
        'earlier = search.get("rescore", [])',
        'body["rescore"] = [*(earlier if isinstance(earlier, list) else [earlier]), rescore]',
    ]
    if _is_opensearch(plan):
        return [*REFUSE_HYBRID, *lines, *after_own]
    return [
        *lines,
        'if "retriever" in search:  # which refuses a rescore beside it',
        '    rescorer = {"retriever": search["retriever"], "rescore": rescore}',
        '    body["retriever"] = {"rescorer": rescorer}',
        "else:",
        *(f"    {line}" for line in after_own),
    ]


def _afterwards(plan: Plan) -> list[str]:
    """Statements that check the hits for dates, and move the outdated ones to the end."""
    tests = formula.tests(plan)
    decaying = ' if not hit["fields"]["evergreen"][0]' if "evergreen" in tests else ""
    lines = [
        assign("date_fields", [date.path for date in plan.dates]),
        'has_dates = any(name in hit.get("fields", {}) for hit in hits for name in date_fields)',
        f"if not has_dates and {f'[hit for hit in hits{decaying}]' if decaying else 'hits'}:",
        raising_no_dates(plan),
    ]
    if "outdated" in tests:
        lines += [
            "# One float32 score cannot hold two tiers, so outdated hits move to the end here.",
            'hits.sort(key=lambda hit: hit["fields"]["outdated"][0])',
        ]
    return lines


def _needs(plan: Plan) -> list[str]:
    dates = [*plan.dates, *filter(None, [plan.expiry])]
    types = ", ".join(f"{d.path} as {'date' if d.storage == 'iso' else 'long'}" for d in dates)
    needs = [f"These mappings: {types}."]
    if plan.rules or (plan.policy.outdated and not plan.expiry):
        needs.append("The words that rules match mapped as keyword, or with a .keyword sub-field.")
    if not _is_opensearch(plan) and plan.search != "nearest":
        needs.append(
            "For a search with a retriever: Elasticsearch 8.18 or later, and a rank_window_size "
            f"of {plan.depth} or more."
        )
    return needs


def _script_factor(plan: Plan) -> tuple[list[str], list[str], Json]:
    """Imports, statements, and the query whose score is the factor."""
    opening, rest = painless.opening(plan) + "\n", painless.factor(plan)
    parameters = painless.parameters(plan)
    imports, lines = clock(plan)
    lines += [
        f'opening = """\n{opening}"""',
        f'script = opening + """\n{rest}\n"""',
        assign("params", parameters),
    ]
    script = {"source": Code("script", opening + rest), "params": Code("params", parameters)}
    return imports, lines, {"script_score": {"query": {"match_all": {}}, "script": script}}


def _built_in_factor(plan: Plan) -> tuple[list[str], list[str], Json] | None:
    """The same without a script, where the highest of some built-in functions is the factor."""
    decay, (date, *others) = plan.policy.decay, plan.dates
    curve = "linear" if type(decay) is Linear else formula.curve_of(decay).builtin
    bare = plan.policy.simplest == decay and not plan.rules
    if not (curve and bare and date.storage == "iso") or others or decay.undated == "error":
        return None
    scale, grace = seconds(decay.scale or 0), seconds(decay.grace)
    if scale % 1 or grace % 1:
        return None

    def between(**bounds: str) -> Json:
        return {"range": {date.path: bounds | {"format": "date_optional_time"}}}

    now = "now" if plan.now is None else to_iso(plan.now)
    length = f"{scale * 500}ms" if curve == "linear" else f"{scale}s"  # where the curve is 0.5
    shape = {"origin": now, "scale": length, "offset": f"{grace}s", "decay": 0.5}
    dated = {"bool": {"should": [between(gt=EPOCH), between(gt=YEAR_ONE, lt=EPOCH)]}}
    functions: list[Json] = [
        {"filter": Code("dated", dated), curve: {date.path: shape}},
        {"filter": between(gte=now), "weight": 1},  # the curves fall on both sides of now
        {"weight": decay.floor or ALMOST_ZERO},
    ]
    if (undated := formula.undated_factor(decay)) > decay.floor:
        others_only = {"bool": {"must_not": Code("dated", dated)}}
        functions.append({"filter": others_only, "weight": undated})
    factor = {"function_score": {"functions": Code("factors", functions), "score_mode": "max"}}
    return [], [assign("dated", dated), assign("factors", functions)], factor


OPENSEARCH = Target("OpenSearch", LUCENE, _write, ENGINE_OPTIONS, _search)
ELASTICSEARCH = OPENSEARCH._replace(label="Elasticsearch")
