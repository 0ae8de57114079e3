"""Qdrant: a prefetch, and a formula over it.

Qdrant stops multiplying or dividing at the first 0, so a condition that comes first in a product
keeps it from reading a date that is not there.
"""

import re
import struct
from typing import Any

from freshness.export import formula
from freshness.export.formula import EPOCH, YEAR_ONE, YEAR_ONE_SECONDS, Term
from freshness.export.library import about, reranked
from freshness.export.plan import Inexact, Plan, Snippet, Target
from freshness.export.source import QUERY_VECTOR, Code, assign, call, plain, program
from freshness.results import DateField
from freshness.values.blanks import FALSE_WORDS
from freshness.values.dates import TICKS, to_iso
from freshness.values.matching import FieldMatch

NEEDS = "`client` (a QdrantClient) and `query_vector`"


def _write(plan: Plan) -> Snippet:
    steps = formula.steps(plan, almost_zero=True)
    notes = formula.check_range(plan, formula.FLOAT32_SMALLEST, "float32")
    pinned = None if plan.now is None else to_iso(plan.now)
    lines = [assign("now", pinned or Code("datetime.now(UTC).isoformat()"))]
    # Reading a field that no point has is the only way for a formula to stop the query.
    names: dict[str, Any] = {"reported": "$score", "refuse": "undated_is_set_to_error"}

    def define(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            lines.append(assign(name, value))
            value = Code(name, value)
        names[name] = value
        return value

    several = len(plan.dates) > 1
    tests = [
        define(f"dated_{number}" if several else "dated", _has_date(date))
        for number, date in enumerate(plan.dates, 1)
    ]
    date = _seconds(plan.dates[-1])
    for test, field in zip(tests[-2::-1], plan.dates[-2::-1], strict=True):
        date = _operate("if", test, _seconds(field), date)
    if several:
        define("dated", {"should": tests})
    define("elapsed", _operate("-", {"datetime": Code("now", pinned or "{{now}}")}, date))
    if plan.evergreen:
        define("evergreen", _is_evergreen(plan.evergreen))

    builtin = formula.curve_of(plan.decay).builtin
    for name, term in steps.items():
        if name == "curve" and builtin:
            scale = formula.seconds(plan.decay.scale or 0)
            define(name, {f"{builtin}_decay": {"x": names["age"], "scale": scale, "midpoint": 0.5}})
        else:
            if name == "factor" and term[-1] == formula.ALMOST_ZERO:
                lines.append("# The tiny term keeps hits whose factor is 0 in order of score.")
            if name == "adjusted" and not plan.decay.blend:
                lines.append("# score * factor, or score * (2 - factor) for a negative score")
            define(name, _expression(term, names))

    using = {"using": plan.vector_field} if plan.vector_field else {}
    prefetch = {"query": QUERY_VECTOR, **using, "limit": plan.depth}
    query = {"formula": names["adjusted"]}
    search = call(
        "client.query_points",
        plan.collection,
        prefetch=call("models.Prefetch", **prefetch),
        query=call("models.FormulaQuery", **query),
        limit=plan.depth,
    )
    imports = [] if pinned else ["from datetime import UTC, datetime", ""]
    imports.append("from qdrant_client import models")
    text = program(about(plan), NEEDS, imports, *lines, "", assign("hits", search, ".points"))
    body = {"prefetch": prefetch, "query": query, "limit": plan.depth, "with_payload": True}
    return Snippet(text, "python", plain(body), notes)


def _fallback(plan: Plan) -> Snippet:
    search = call(
        "client.query_points",
        plan.collection,
        query=QUERY_VECTOR,
        using=plan.vector_field,
        limit=plan.depth,
    )
    return reranked(plan, NEEDS, assign("hits", search, ".points"))


def _key(path: str) -> str:
    parts = path.split(".")
    if any(not part or part.isdecimal() or '"' in part or "\\" in part for part in parts):
        raise Inexact("cannot spell the name of one of these fields")
    return ".".join(part if re.fullmatch(r"[\w-]+", part, re.A) else f'"{part}"' for part in parts)


def _equals(key: str, value: Any) -> dict[str, Any]:
    return {"key": key, "range": {"gte": value, "lte": value}}


def _has_date(date: DateField) -> dict[str, Any]:
    """True for a value of the wrong type too, so that reading it fails aloud."""
    key = _key(date.path)
    blanks = [{"is_empty": {"key": key}}, {"key": key, "match": {"value": ""}}]
    zeros: list[Any] = [EPOCH, YEAR_ONE]
    if date.storage != "iso":
        zeros = [0, YEAR_ONE_SECONDS * TICKS[date.storage]]
    return {"must_not": blanks + [_equals(key, zero) for zero in zeros]}


def _seconds(date: DateField) -> Any:
    key = _key(date.path)
    if date.storage == "iso":
        return {"datetime_key": key}
    return key if date.storage == "seconds" else _operate("/", key, TICKS[date.storage])


def _is_evergreen(rule: FieldMatch) -> dict[str, Any]:
    key = _key(rule.field)
    if not rule.values:
        words = sorted({case(w) for w in FALSE_WORDS for case in (str.lower, str.title, str.upper)})
        falsy = [{"key": key, "match": match} for match in ({"value": False}, {"any": words})]
        return {"must_not": [{"is_empty": {"key": key}}, _equals(key, 0), *falsy]}
    # The rule is text, but Qdrant matches by type.
    tests: list[dict[str, Any]] = [{"key": key, "match": {"any": list(rule.values)}}]
    for value in rule.values:
        if value.lower() in ("true", "false"):
            tests.append({"key": key, "match": {"value": value.lower() == "true"}})
        elif re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", value, re.A):
            tests.append(_equals(key, float(value)))
    return {"should": tests} if len(tests) > 1 else tests[0]


def _expression(term: Term, names: dict[str, Any]) -> Any:
    if isinstance(term, str):
        return names[term]
    if isinstance(term, tuple):
        return _operate(term[0], *(_expression(one, names) for one in term[1:]))
    # Constants are float32, which would move a long duration by seconds. Two of them hold it.
    (near,) = struct.unpack("f", struct.pack("f", term))
    return {"sum": [near, term - near]} if term > 1 and near != term else term


def _operate(sign: str, a: Any, b: Any = None, c: Any = None) -> Any:
    match sign:
        case "+":
            terms = [one for one in (a, b) if one != 0] or [0]
            return {"sum": terms} if len(terms) > 1 else terms[0]
        case "-":
            return _operate("+", a, -b if isinstance(b, int | float) else {"neg": b})
        case "*":
            factors = a["mult"] if isinstance(a, dict) and "mult" in a else [a]
            return 0 if 0 in (a, b) else a if b == 1 else {"mult": [*factors, b]}
        case "/":
            return {"div": {"left": a, "right": b}}
        case "**":
            return {"pow": {"base": a, "exponent": b}}
        case "halve":
            return _operate("**", 0.5, a)
        case "if":
            return _operate("+", _operate("*", a, b), _operate("*", _operate("-", 1, a), c))
        case ">":
            excess = _operate("max", 0, _operate("-", a, b))
            return {"div": {"left": excess, "right": excess, "by_zero_default": 0}}
    # Qdrant 1.19 has no max or min, so use (a + b ± |a - b|) / 2.
    gap = {"abs": _operate("-", b, a)}
    terms = [one for one in (a, b) if one != 0]
    return {"mult": [0.5, {"sum": [*terms, {"max": gap, "min": {"neg": gap}}[sign]]}]}


QDRANT = Target(
    "Qdrant", _write, _fallback, "score", "payload.", kinds=("similarity", "l2"), cosine="raw"
)
