"""Milvus: its decay ranker, which does plain exponential and gaussian decay and no more."""

import re
from textwrap import indent

from freshness.export import formula
from freshness.export.library import about, reranked
from freshness.export.plan import Inexact, Plan, Snippet, Target
from freshness.export.source import QUERY_VECTOR, Code, assign, call, plain, program
from freshness.values.dates import TICKS

NEEDS = "`client` (a MilvusClient) and `query_vector`"
# The ranker decays on both sides of its origin. With the origin this far ahead, and an offset
# that reaches back to now, no future date decays.
AHEAD = 250_000_000_000  # seconds, about 8,000 years


def _write(plan: Plan) -> Snippet:
    decay, (date, *others) = plan.decay, plan.dates
    builtin = formula.curve_of(decay).builtin
    lacks = {
        f"the {decay.name} model on just the top hits": not builtin,
        "a floor": decay.floor,
        "a blend": decay.blend,
        "another rule for undated hits than oldest": decay.undated != "oldest",
        "evergreen hits": plan.evergreen,
        "several date fields": others,
        "ISO dates": date.storage == "iso",
        "a date inside another field": not re.fullmatch(r"[A-Za-z_]\w*", date.path, re.A),
        "converted scores": plan.score_kind != "similarity" or plan.rescale,
        "the preview's negative scores": plan.preview.negative,
        "the preview's undated hits": plan.preview.undated,
    }
    if parts := [part for part, wanted in lacks.items() if wanted]:
        raise Inexact(f"has no exact ranker for {', or for '.join(parts)}")
    notes = formula.check_range(plan, formula.FLOAT32_SMALLEST, "float32")

    ticks = TICKS[date.storage]
    scaled = "" if ticks == 1 else f" * {ticks}"
    ahead = AHEAD * ticks
    origin = Code(f"time.time(){scaled} + ahead", f"{{{{now_in_epoch_{date.storage} + {ahead}}}}}")
    if plan.now is not None:
        origin = Code(f"{plan.now}{scaled} + ahead", plan.now * ticks + ahead)
    grace = formula.seconds(decay.grace) * ticks
    parameters = {
        "reranker": "decay",
        "function": builtin,
        "origin": origin,
        "offset": Code(f"ahead + {grace}" if grace else "ahead", ahead + grace),
        "scale": formula.seconds(decay.scale or 0) * ticks,
        "decay": 0.5,
    }
    ranker = {
        "name": "freshness",
        "function_type": Code("FunctionType.RERANK", "RERANK"),
        "input_field_names": [date.path],
        "params": parameters,
    }
    # A plain search with a ranker may decay more hits than its limit; this decays just these.
    nearest = call("AnnSearchRequest", [QUERY_VECTOR], plan.vectors, {}, limit=plan.depth)
    search = call(
        "client.hybrid_search",
        plan.collection,
        [Code("nearest")],
        Code("ranker"),
        limit=plan.depth,
        output_fields=["*"],
    )
    imports = ["import time", ""] if plan.now is None else []
    text = program(
        about(plan),
        NEEDS,
        [*imports, "from pymilvus import AnnSearchRequest, Function, FunctionType"],
        f"ahead = {ahead:_}  # an origin far ahead keeps future dates from decaying",
        assign("ranker", call("Function", **ranker)),
        assign("nearest", nearest),
        assign("hits", search, "[0]"),
        "",
        "# The ranker rewards age on a negative score and takes a date of 0 for 1970. If either",
        "# turns up, Python ranks that query.",
        f'if any(hit["distance"] < 0 or hit["entity"].get("{date.path}") == 0 for hit in hits):',
        indent(_fallback(plan).text.split("\n", 2)[2].rstrip(), "    "),  # less its heading
    )
    return Snippet(text, "python", plain(ranker), notes)


def _fallback(plan: Plan) -> Snippet:
    search = call(
        "client.search",
        plan.collection,
        [QUERY_VECTOR],
        anns_field=plan.vectors,
        # Naming the metric makes a collection with another one fail aloud.
        search_params={"metric_type": "L2"} if plan.score_kind == "squared-l2" else None,
        limit=plan.depth,
        output_fields=["*"],
    )
    return reranked(plan, NEEDS, assign("hits", search, "[0]"))


MILVUS = Target(
    "Milvus",
    _write,
    _fallback,
    "distance",
    "entity.",
    kinds=("similarity", "squared-l2"),
    cosine="raw",
)
