"""Qdrant: the search as a prefetch, and a formula over it."""

from typing import Any

from freshness.errors import quoted
from freshness.export import formula, inexact, stores
from freshness.export.plan import Plan
from freshness.export.qdrant_json import (
    INDEXES,
    between,
    expression,
    has_date,
    key_of,
    matching,
    operate,
    seconds_of,
    types_of,
)
from freshness.export.snippet import (
    ENGINE_OPTIONS,
    Search,
    Snippet,
    Target,
    about,
    clock,
    raising_no_dates,
    with_query,
)
from freshness.export.source import QUERY_VECTOR, Code, assign, call, plain, program, source
from freshness.results import DateField
from freshness.values.date_forms import TICKS
from freshness.values.dates import to_iso
from freshness.values.matching import FieldMatch

MODELS = "from qdrant_client import models"
SHARDS = (
    "On a collection of several shards, each one fuses and decays its own top hits, which are more "
    "than the preview had. Ranking in Python avoids that."
)


class Definitions:
    """Named parts of the formula: statements for the text, and their values for the JSON body."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.names: dict[str, Any] = {"reported": "$score"}

    def define(self, name: str, value: Any) -> Any:
        if isinstance(value, dict):
            self.lines.append(assign(name, value))
            value = Code(name, value)
        self.names[name] = value
        return value


def _write(plan: Plan) -> Snippet:
    inexact.check_no_versions(plan)
    inexact.check_fields(plan)
    inexact.check_stored_types(plan)
    notes = inexact.check_range(plan, inexact.FLOAT32_SMALLEST, "float32")
    imports, lines = clock(plan)
    imports.append(MODELS)
    if plan.policy.periods:
        imports.append("from freshness.values.dates import to_iso")
    elif plan.now is None:
        imports.append("from datetime import UTC, datetime")
    parts = Definitions(lines)
    _define_dates(plan, parts)
    _define_tests(plan, parts)
    _define_scores(plan, parts)

    prefetch: Any = Code(f'search.model_copy(update={{"limit": {plan.depth}}})', "{{search}}")
    if plan.search == "nearest":
        using = {"using": plan.vector_field} if plan.vector_field else {}
        nearest = {"query": QUERY_VECTOR, **using, "limit": plan.depth}
        prefetch = Code(source(call("models.Prefetch", **nearest)), nearest)
    query = {"formula": parts.names["adjusted"]}
    search = call(
        "client.query_points",
        plan.collection,
        prefetch=prefetch,
        query=call("models.FormulaQuery", **query),
        limit=plan.depth,
    )
    lines += ["", assign("hits", search, ".points"), *_afterwards(plan, parts.names)]
    text = program(about(plan), with_query(plan, _inputs(plan)), imports, *lines)
    body = {"prefetch": prefetch, "query": query, "limit": plan.depth, "with_payload": True}
    whole = not (plan.policy.outdated or plan.policy.periods)  # which take more than one request
    notes = [*_type_notes(plan), SHARDS, *notes]
    return Snippet(text, "python", plain(body) if whole else None, _needs(plan), notes)


def _iso(plan: Plan, name: str) -> Any:
    """A variable that holds epoch seconds, as an ISO string."""
    if plan.policy.periods:
        return Code(f"to_iso({name})")
    if plan.now is None:
        return Code("datetime.fromtimestamp(now, UTC).isoformat()", "{{now}}")
    return to_iso(plan.now)


def _define_dates(plan: Plan, parts: Definitions) -> None:
    # Times go in as text, since a formula's numbers are float32.
    for name in ("now", "since", "until") if plan.policy.periods else ("now",):
        parts.names[name] = {"datetime": _iso(plan, name)}
    parts.names["period"] = Code("(1 if period else 0)")
    if len(plan.dates) == 1:
        tests = [parts.define("dated", has_date(plan.dates[0]))]
    else:
        tests = [parts.define(f"dated_{n}", has_date(d)) for n, d in enumerate(plan.dates, 1)]
        parts.define("dated", {"should": tests})
    date = seconds_of(plan.dates[-1])
    for test, field in zip(tests[-2::-1], plan.dates[-2::-1], strict=True):
        date = operate("if", test, seconds_of(field), date)
    date = parts.names["date"] = parts.define("hit_date", date)
    # A formula can stop the query only by failing: here on the missing date, or else on the 0.
    parts.names["refuse"] = operate("/", operate("+", date, 1), 0)


def _define_tests(plan: Plan, parts: Definitions) -> None:
    for number, (match, _) in enumerate(plan.rules, 1):
        parts.define(f"rule_{number}", matching(match, plan.fields[match.field]))
    if expiry := plan.expiry:
        name = "as_of" if plan.policy.periods else "now"
        ticks = TICKS.get(expiry.storage)
        limit = Code(f"{name} * {ticks}") if ticks else _iso(plan, name)
        parts.define("expired", {"must": [has_date(expiry), between(expiry.path, lte=limit)]})
    elif mark := plan.policy.outdated_match:
        parts.define("expired", matching(mark, plan.fields[mark.field]))
    for name, term in formula.tests(plan).items():
        parts.define(name, expression(term, parts.names))


def _define_scores(plan: Plan, parts: Definitions) -> None:
    decays = {f"curve{ending}": decay for ending, decay in formula.curves(plan).items()}
    for name, term in formula.steps(plan, almost_zero=True).items():
        if name in decays and (builtin := formula.curve_of(decays[name]).builtin):
            age = parts.names[name.replace("curve", "age")]
            shape = {"x": age, "scale": formula.seconds(decays[name].scale or 0), "midpoint": 0.5}
            parts.define(name, {f"{builtin}_decay": shape})
            continue
        if name == "factor" and term[-1] == formula.ALMOST_ZERO:
            parts.lines.append("# The tiny term keeps hits whose factor is 0 in order of score.")
        if name == "adjusted" and not plan.policy.decay.blend:
            parts.lines.append("# score * factor, or score * (2 - factor) for a negative score")
        parts.define(name, expression(term, parts.names))


def _afterwards(plan: Plan, names: dict[str, Any]) -> list[str]:
    """Statements that check the hits for dates, and move the outdated ones to the end."""
    lines = []
    if "evergreen" in names or "outdated" in names:
        among = call("models.Filter", must=[{"has_id": Code("ids")}, Code("condition")])
        scroll = call("client.scroll", plan.collection, among, plan.depth, with_payload=False)
        lines += [
            "",
            "\ndef ids_where(condition):",
            "    ids = [hit.id for hit in hits]",
            f"    points, _ = {source(scroll, 4, len('points, _ = '))}",
            "    return {point.id for point in points}\n\n",
        ]
    lines.append(f"has_dates = any({' or '.join(map(_looks_dated, plan.dates))} for hit in hits)")
    if "evergreen" in names:
        decaying = source({"must_not": [names["evergreen"]]})
        lines.append(f"if not has_dates and ids_where({decaying}):")
    else:
        lines.append("if hits and not has_dates:")
    lines.append(raising_no_dates(plan))
    if "outdated" in names:
        lines += [
            "# One float32 score cannot hold two tiers, so outdated hits move to the end here.",
            f"last = ids_where({source(names['outdated'])})",
            "hits.sort(key=lambda hit: hit.id in last)",
        ]
    return lines


def _looks_dated(date: DateField) -> str:
    """A Python test of a hit. The formula takes a value of another type for no date."""
    *parents, name = map(source, date.path.split("."))
    value = "hit.payload"
    for parent in parents:
        value = f"({value}.get({parent}) or {{}})"
    value += f".get({name})"
    return (
        f'str({value})[4:5] == "-"' if date.storage == "iso" else f"type({value}) in (int, float)"
    )


def _matches(plan: Plan) -> list[FieldMatch]:
    mark = None if plan.expiry else plan.policy.outdated_match
    return [*(rule.match for rule in plan.rules), *filter(None, [mark])]


def _needs(plan: Plan) -> list[str]:
    types: dict[str, str] = {d.path: d.storage for d in (*plan.dates, plan.expiry) if d}
    for match in _matches(plan):
        kinds = types_of(match, plan.fields[match.field])
        types |= {match.field: kinds[0]} if len(kinds) == 1 else {}
    indexes = ", ".join(f"{key_of(path)} ({INDEXES[kind]})" for path, kind in types.items())
    return [f"Qdrant 1.14 or later, with these payload indexes in strict mode or Cloud: {indexes}."]


def _type_notes(plan: Plan) -> list[str]:
    notes = {}
    for match in _matches(plan):
        kinds = types_of(match, plan.fields[match.field])
        if len(kinds) > 1:
            notes[match.field] = (
                f"The type of {quoted(match.field)} is not known, so several are tried, which "
                "strict mode refuses. Give it in the field types, as bool, number or text."
            )
        elif kinds == ["text"]:
            notes[""] = (
                "Qdrant cannot ignore case, so words match as typed, as pasted, and in lower, "
                "upper and title case."
            )
    return list(notes.values())


def _inputs(plan: Plan) -> str:
    if plan.search == "nearest":
        return "`client` (a QdrantClient) and `query_vector`"
    return (
        "`client` (a QdrantClient) and `search`, your own search with its filter and any fusion, "
        "as in models.Prefetch(query=query_vector)"
    )


def _search(plan: Plan) -> Search:
    arguments: dict[str, Any] = {"query": QUERY_VECTOR, "using": plan.vector_field}
    if plan.search != "nearest":
        same = ("prefetch", "query", "using", "score_threshold", "lookup_from")
        names = {name: name for name in same} | {
            "query_filter": "filter",
            "search_params": "params",
        }
        arguments = {argument: Code(f"search.{name}") for argument, name in names.items()}
    search = call("client.query_points", plan.collection, **arguments, limit=plan.depth)
    return Search(_inputs(plan), [assign("hits", search, ".points")])


QDRANT = Target("Qdrant", stores.QDRANT, _write, ENGINE_OPTIONS, _search)
