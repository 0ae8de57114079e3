"""OpenSearch and Elasticsearch: a k-NN search, and a `rescore` of its hits by their factor."""

from collections.abc import Callable
from functools import partial
from typing import Any

from freshness.decay import Linear
from freshness.export import formula
from freshness.export.formula import ALMOST_ZERO, EPOCH, YEAR_ONE, YEAR_ONE_SECONDS, seconds
from freshness.export.library import about, reranked
from freshness.export.plan import Inexact, Plan, Snippet, Target
from freshness.export.source import QUERY_VECTOR, Code, assign, call, plain, program
from freshness.values.blanks import FALSE_WORDS
from freshness.values.dates import TICKS, to_iso

Json = dict[str, Any]
MAX_WINDOW = 10_000
PAINLESS = {
    "**": "Math.pow({}, {})",
    "halve": "Math.pow(0.5, {})",
    "max": "Math.max({}, {})",
    "min": "Math.min({}, {})",
    "if": "({} ? {} : {})",
    "refuse": "refuse()",
}
REFUSE = "double refuse() { throw new IllegalArgumentException('A hit has no date'); }"
# Field names and values travel as parameters, never as part of a script.
READ_DATE = f"""\
double date = 0;
for (def field : params.dates) {{
  if (date != 0 || doc[field.name].size() == 0) continue;
  def value = doc[field.name].value;
  date = value instanceof Number ? (double) value / field.ticks
    : value.toEpochSecond() + value.getNano() / 1e9;
  if (date == {YEAR_ONE_SECONDS}.0) date = 0;
}}
boolean dated = date != 0;
double elapsed = params.now - date;"""
READ_EVERGREEN = """\
String name = params.evergreen;
if (doc.containsKey(name + '.keyword')) name += '.keyword';
boolean evergreen = false;
if (doc.containsKey(name)) for (def mark : doc[name]) {{
  String text = mark.toString();
  if ({}) evergreen = true;
}}"""
IS_TRUE = "!params.false_words.contains(text.trim().toLowerCase())"
IS_LISTED = (
    "params.listed.stream().anyMatch(\n"
    "    one -> mark instanceof Boolean ? one.equalsIgnoreCase(text) : one == text)"
)


def _opensearch_knn(plan: Plan) -> Json:
    return {"query": {"knn": {plan.vectors: {"vector": QUERY_VECTOR, "k": plan.depth}}}}


def _elasticsearch_knn(plan: Plan) -> Json:
    return {"knn": {"field": plan.vectors, "query_vector": QUERY_VECTOR, "k": plan.depth}}


def _search(plan: Plan, body: Json) -> list[str]:
    search = call("client.search", index=plan.collection, body=Code("body"))
    return [assign("body", body), assign("hits", search, '["hits"]["hits"]')]


def _needs(plan: Plan) -> str:
    return f"`client` (an {plan.target.label} client) and `query_vector`"


def _fallback(knn: Callable[[Plan], Json], plan: Plan) -> Snippet:
    return reranked(plan, _needs(plan), *_search(plan, {"size": plan.depth, **knn(plan)}))


def _write(knn: Callable[[Plan], Json], plan: Plan) -> Snippet:
    if plan.rescale or plan.score_kind != "similarity":
        raise Inexact("refuses negative scores, which converting its own can give")
    if plan.depth > MAX_WINDOW:
        raise Inexact(f"rescores at most {MAX_WINDOW:,} hits")
    paths = [date.path for date in plan.dates] + ([plan.evergreen.field] if plan.evergreen else [])
    if any(part.isdecimal() for path in paths for part in path.split(".")):
        raise Inexact("cannot pick an item out of a list")
    notes = formula.check_range(plan, formula.FLOAT32_SMALLEST, "float32")
    if knn is _opensearch_knn:
        notes.append(f"Each shard decays its own top {plan.depth}, so more shards look deeper.")

    imports = []
    if builtin := _functions(plan):
        dated, functions = builtin
        factor = {"function_score": {"functions": Code("factors", functions), "score_mode": "max"}}
        lines = [assign("dated", dated), assign("factors", functions)]
    else:
        text, parameters = _script(plan)
        script = {"source": Code("script", text), "params": Code("params", parameters)}
        factor = {"script_score": {"query": {"match_all": {}}, "script": script}}
        imports = ["import time"] if plan.now is None else []
        lines = [f'script = """\n{text}\n"""', assign("params", parameters)]

    fold: Json = {"score_mode": "multiply"}
    if blend := plan.decay.blend:
        fold = {"query_weight": float(f"{1 - blend:.15g}"), "rescore_query_weight": blend}
    rescore = {"window_size": plan.depth, "query": {"rescore_query": factor, **fold}}
    body = {"size": plan.depth, **knn(plan), "rescore": rescore}
    text = program(about(plan), _needs(plan), imports, *lines, *_search(plan, body))
    return Snippet(text, "python", plain(body), notes)


def _functions(plan: Plan) -> tuple[Json, list[Json]] | None:
    """A filter for dated hits and built-in functions whose highest is the factor, if exact."""
    decay, (date, *others) = plan.decay, plan.dates
    curve = "linear" if type(decay) is Linear else formula.curve_of(decay).builtin
    scale, grace = seconds(decay.scale or 0), seconds(decay.grace)
    simple = date.storage == "iso" and not (others or plan.evergreen or decay.undated == "error")
    if not (curve and simple) or scale % 1 or grace % 1:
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
    return dated, functions


def _script(plan: Plan) -> tuple[str, Json]:
    parameters: Json = {
        "now": Code("time.time()", "{{now_in_epoch_seconds}}") if plan.now is None else plan.now,
        "dates": [{"name": date.path, "ticks": TICKS.get(date.storage, 1)} for date in plan.dates],
    }
    lines = [REFUSE, READ_DATE] if plan.decay.undated == "error" else [READ_DATE]
    if rule := plan.evergreen:
        lines.append(READ_EVERGREEN.format(IS_LISTED if rule.values else IS_TRUE))
        parameters["evergreen"] = rule.field
        parameters |= (
            {"listed": list(rule.values)} if rule.values else {"false_words": list(FALSE_WORDS)}
        )
    steps = formula.steps(plan, almost_zero=True)
    lines += [f"double {n} = {formula.infix(steps[n], PAINLESS)};" for n in ("age", "curve")]
    lines.append(f"return {formula.infix(steps['factor'], PAINLESS)};")
    return "\n".join(lines), parameters


OPENSEARCH, ELASTICSEARCH = (
    Target(
        label,
        partial(_write, knn),
        partial(_fallback, knn),
        "_score",
        "_source.",
        kinds=("similarity",),
        cosine="shifted",
    )
    for label, knn in (("OpenSearch", _opensearch_knn), ("Elasticsearch", _elasticsearch_knn))
)
