"""Qdrant's JSON for formulas and conditions.

Qdrant stops multiplying or dividing at the first 0, so a condition that comes first in a product
keeps it from reading a date that is not there.

Strict mode, which Qdrant Cloud turns on, wants an index behind every condition, and a key has only
one index. So all the conditions on a key are of one type, wherever that type is known.
"""

import re
import struct
from typing import Any

from freshness.export.field_types import (
    BOOLEANS,
    NUMBER,
    StoredField,
    is_word,
    lower_case_words,
    pasted_words,
)
from freshness.export.formula import EPOCH, YEAR_ONE, Term
from freshness.export.snippet import YEAR_ONE_SECONDS, Inexact
from freshness.results import DateField
from freshness.values.date_forms import TICKS
from freshness.values.matching import FieldMatch

Json = dict[str, Any]
INDEXES = {"text": "keyword", "number": "float", "bool": "bool", "iso": "datetime"}
INDEXES |= dict.fromkeys(TICKS, "float")


def key_of(path: str) -> str:
    parts = path.split(".")
    if any(not part or part.isdecimal() or '"' in part or "\\" in part for part in parts):
        raise Inexact("cannot spell the name of one of these fields")
    return ".".join(part if re.fullmatch(r"[\w-]+", part, re.A) else f'"{part}"' for part in parts)


def between(path: str, **bounds: Any) -> Json:
    return {"key": key_of(path), "range": bounds}


def has_date(date: DateField) -> Json:
    """It is neither missing, nor blank, nor one of the two dates that mean none."""
    zero, year_one = (EPOCH, YEAR_ONE) if date.storage == "iso" else (0, _year_one(date))
    return {"should": [between(date.path, gt=zero), between(date.path, gt=year_one, lt=zero)]}


def _year_one(date: DateField) -> float:
    return float(YEAR_ONE_SECONDS * TICKS[date.storage])


def seconds_of(date: DateField) -> Any:
    key = key_of(date.path)
    if date.storage == "iso":
        return {"datetime_key": key}
    return key if date.storage == "seconds" else operate("/", key, TICKS[date.storage])


def types_of(match: FieldMatch, field: StoredField) -> list[str]:
    """The types that a match must be tried as: one, unless nothing says which."""
    if field.type in ("text", "number", "bool"):
        return [field.type]
    if not match.values:
        return ["text", "number", "bool"]
    if any(map(is_word, match.values)) and not field.cells:
        return ["text"]
    return ["text", *(kind for kind in ("number", "bool") if _values_as(kind, match))]


def _values_as(kind: str, match: FieldMatch) -> list[Any]:
    """The match's values that are numbers, or booleans. For a mark, the one that is not set."""
    words = lower_case_words(match)
    if kind == "bool":
        return [word == "true" for word in words if word in BOOLEANS]
    return list(dict.fromkeys(float(word) for word in words if NUMBER.fullmatch(word)))


def matching(match: FieldMatch, field: StoredField) -> Json:
    key, tests = key_of(match.field), []
    for kind in types_of(match, field):
        if kind == "text":
            tests.append({"key": key, "match": {"any": _spellings(match, field)}})
        elif kind == "bool":
            tests += [{"key": key, "match": {"value": one}} for one in _values_as(kind, match)]
        else:
            tests += [between(match.field, gte=one, lte=one) for one in _values_as(kind, match)]
    if not match.values:
        return {"must_not": [{"is_empty": {"key": key}}, *tests]}
    if not tests:
        raise Inexact(f"cannot compare the values of {match} with a field of its type")
    return {"should": tests} if len(tests) > 1 else tests[0]


def _spellings(match: FieldMatch, field: StoredField) -> list[str]:
    """Qdrant cannot ignore case, so it is given the usual spellings and the pasted ones."""
    cases = str.lower, str.capitalize, str.title, str.upper
    usual = [case(word) for word in lower_case_words(match) for case in cases]
    return list(dict.fromkeys([*match.values, *usual, *pasted_words(match, field)]))


def expression(term: Term, names: dict[str, Any]) -> Any:
    if isinstance(term, str):
        return names[term]
    if isinstance(term, tuple):
        return operate(term[0], *(expression(one, names) for one in term[1:]))
    # Constants are float32, which would move a long duration by seconds. Two of them hold it.
    (near,) = struct.unpack("f", struct.pack("f", term))
    return {"sum": [near, term - near]} if term > 1000 and near != term else term


def operate(sign: str, a: Any, b: Any = None, c: Any = None) -> Any:
    match sign:
        case "+":
            terms = [one for one in (a, b) if one != 0] or [0]
            return {"sum": terms} if len(terms) > 1 else terms[0]
        case "-":
            return operate("+", a, -b if isinstance(b, int | float) else {"neg": b})
        case "*":
            if 0 in (a, b):
                return 0
            factors = a["mult"] if isinstance(a, dict) and "mult" in a else [a]
            return a if b == 1 else {"mult": [*factors, b]}
        case "/":
            return {"div": {"left": a, "right": b}}
        case "**":
            return {"pow": {"base": a, "exponent": b}}
        case "halve":
            return operate("**", 0.5, a)
        case "exp" | "ln":
            return {sign: a}
        case "and":
            return {"must": [a, b]}
        case "or":
            return {"should": [a, b]}
        case "not":
            return {"must_not": [a]}
        case "if":
            return operate("+", operate("*", a, b), operate("*", operate("-", 1, a), c))
        case ">":
            excess = operate("max", 0, operate("-", a, b))
            return {"div": {"left": excess, "right": excess, "by_zero_default": 0}}
    # Qdrant 1.19 has no max or min, so use (a + b ± |a - b|) / 2.
    gap = {"abs": operate("-", b, a)}
    terms = [one for one in (a, b) if one != 0]
    return {"mult": [0.5, {"sum": [*terms, {"max": gap, "min": {"neg": gap}}[sign]]}]}
