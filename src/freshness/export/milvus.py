"""Milvus: its decay ranker, which does plain exponential and gaussian decay and no more."""

import re
from typing import Any

from freshness.export import formula, inexact, stores
from freshness.export.library import reranking
from freshness.export.plan import Plan
from freshness.export.snippet import ENGINE_OPTIONS, Inexact, Search, Snippet, Target, about
from freshness.export.source import (
    QUERY_VECTOR,
    Code,
    assign,
    call,
    indented,
    plain,
    program,
    source,
)
from freshness.policy import Policy
from freshness.values.date_forms import TICKS

# The ranker decays on both sides of its origin. With the origin this far ahead, and an offset
# that reaches back to now, no future date decays.
AHEAD = 250_000_000_000  # seconds, about 8,000 years
RERANK = 3  # pymilvus's FunctionType.RERANK, which it takes as a number but not by name


def _check(plan: Plan) -> None:
    decay, (date, *others) = plan.policy.decay, plan.dates
    lacks = {
        "a hybrid search, whose fusion is its one ranker": plan.search == "hybrid",
        f"the {decay.name} model on just the top hits": not formula.curve_of(decay).builtin,
        "a floor": decay.floor,
        "a blend": decay.blend,
        "another rule for undated hits than oldest": decay.undated != "oldest",
        "evergreen hits": plan.evergreen,
        "a policy": isinstance(plan.policy.simplest, Policy),
        "several date fields": others,
        "dates that are not epochs": date.storage not in TICKS,
        "a date inside another field": not re.fullmatch(r"[A-Za-z_]\w*", date.path, re.A),
        "converted scores": plan.score_kind != "similarity" or plan.rescale,
        "the preview's negative scores": plan.preview.lowest < 0,
        "the preview's undated hits": plan.preview.undated,
    }
    if parts := [part for part, wanted in lacks.items() if wanted]:
        raise Inexact(f"has no exact ranker for {', or for '.join(parts)}")
    inexact.check_stored_types(plan)


def _ranker(plan: Plan) -> dict[str, Any]:
    decay, [date] = plan.policy.decay, plan.dates
    ticks = TICKS[date.storage]
    scaled = "" if ticks == 1 else f" * {ticks}"
    ahead = AHEAD * ticks
    origin = Code(f"time.time(){scaled} + ahead", f"{{{{now_in_epoch_{date.storage} + {ahead}}}}}")
    if plan.now is not None:
        origin = Code(f"{plan.now}{scaled} + ahead", plan.now * ticks + ahead)
    grace = formula.seconds(decay.grace) * ticks
    parameters = {
        "reranker": "decay",
        "function": formula.curve_of(decay).builtin,
        "origin": origin,
        "offset": Code(f"ahead + {grace}" if grace else "ahead", ahead + grace),
        "scale": formula.seconds(decay.scale or 0) * ticks,
        "decay": 0.5,
    }
    return {
        "name": "freshness",
        "function_type": Code("FunctionType.RERANK", RERANK),
        "input_field_names": [date.path],
        "params": parameters,
    }


def _write(plan: Plan) -> Snippet:
    _check(plan)
    notes = inexact.check_range(plan, inexact.FLOAT32_SMALLEST, "float32")
    ranker, [date] = _ranker(plan), plan.dates
    name = source(date.path)
    # A plain search with a ranker may decay more hits than its limit; this decays just these.
    decayed = call(
        "client.hybrid_search",
        plan.collection,
        [Code("request")],
        Code("ranker"),
        limit=plan.depth,
        output_fields=["*"],
    )
    imported, in_python = reranking(plan)
    imports = ["import time"] if plan.now is None else []
    text = program(
        about(plan),
        _inputs(plan),
        [*imports, "from pymilvus import AnnSearchRequest, Function, FunctionType", imported],
        *_defining_search(plan),
        "# An origin far ahead keeps future dates from decaying.",
        f"ahead = {AHEAD * TICKS[date.storage]:_}",
        assign("ranker", call("Function", **ranker)),
        "",
        "# The ranker takes one plain search, and a date field that is declared and not nullable.",
        assign("fields", call("client.describe_collection", plan.collection), '["fields"]'),
        f'declared = any(one["name"] == {name} and not one.get("nullable") for one in fields)',
        'plain = {"data", "anns_field", "search_params", "filter", "limit", "output_fields"}',
        "hits = []",
        'if declared and "anns_field" in search and search.keys() <= plain:',
        '    nearest = search["data"], search["anns_field"], search.get("search_params") or {}',
        f'    request = AnnSearchRequest(*nearest, limit={plan.depth}, expr=search.get("filter"))',
        f"    hits = {source(decayed, 4, len('hits = [0]'))}[0]",
        "",
        "# Python ranks the rest, and hits with a negative score, on which the ranker rewards age,",
        "# or with a date of 0, which it takes for 1970.",
        f'if not hits or any(hit["distance"] < 0 or not hit["entity"][{name}] for hit in hits):',
        indented([*_sending(plan), *in_python]),
    )
    needs = [
        f"Milvus 2.6 or later, with {date.path} declared in the schema as a number that is not "
        "nullable. The quick set-up declares none, so there the text ranks in Python."
    ]
    return Snippet(text, "python", plain(ranker), needs, notes)


def _inputs(plan: Plan) -> str:
    if plan.search == "nearest":
        return "`client` (a MilvusClient) and `query_vector`"
    return (
        "`client` (a MilvusClient) and `search`, a dict of the arguments that you gave search or "
        'hybrid_search after the collection, as in {"data": [query_vector], "anns_field": "vector"}'
    )


def _defining_search(plan: Plan) -> list[str]:
    if plan.search != "nearest":
        return []
    search: dict[str, Any] = {"data": [QUERY_VECTOR], "anns_field": plan.vectors}
    if plan.score_kind == "squared-l2":  # so that a collection with another metric fails aloud
        search["search_params"] = {"metric_type": "L2"}
    return [assign("search", search)]


def _sending(plan: Plan) -> list[str]:
    arguments = Code(f'**search | {{"limit": {plan.depth}, "output_fields": ["*"]}}')
    if plan.search == "nearest":
        return [assign("hits", call("client.search", plan.collection, arguments), "[0]")]
    return [
        'send = client.hybrid_search if "reqs" in search else client.search',
        assign("hits", call("send", plan.collection, arguments), "[0]"),
    ]


def _search(plan: Plan) -> Search:
    return Search(_inputs(plan), [*_defining_search(plan), *_sending(plan)])


MILVUS = Target("Milvus", stores.MILVUS, _write, ENGINE_OPTIONS, _search)
