"""The scoring rules as formulas, written once for all engines.

A formula is Python text made of numbers, names, `+ - * / ** >`, `a if test else b`, `max`, `min`
and `halve(x)`, which is 0.5 ** x. Times are in seconds. An engine supplies `elapsed`, `dated`,
`evergreen`, `refuse` and `reported` (its own score), and spells the operations its own way.
"""

import ast
import math
from bisect import bisect
from collections.abc import Mapping
from typing import Any, NamedTuple

from freshness.decay import Decay, Exponential, Gaussian, Linear, NoDecay, Step
from freshness.export.plan import Inexact, Plan
from freshness.values.durations import DAY, to_days, to_text, to_words


class Curve(NamedTuple):
    formula: str  # in `age` past the grace period, with the model's parameters in braces
    builtin: str | None = None  # what engines call it, where `scale` is the half-life


CURVES: dict[type[Decay], Curve] = {
    Exponential: Curve("halve(age / {half_life})", "exp"),
    Gaussian: Curve("halve((age / {half_life}) ** 2)", "gauss"),
    Linear: Curve("max(0, 1 - age / {cutoff})"),
    Step: Curve("{penalty} if age > {cutoff} else 1"),
    NoDecay: Curve("1"),
}
SIMILARITIES = {
    "similarity": "reported",
    "cosine-distance": "1 - reported",
    "squared-l2": "1 - reported / 2",
    "l2": "1 - reported * reported / 2",
    "negated": "0 - reported",
}
# The dates that mean "no date".
EPOCH, YEAR_ONE = "1970-01-01T00:00:00Z", "0001-01-01T00:00:00Z"
YEAR_ONE_SECONDS = -62135596800
# Engines leave ties in any order. With this in place of a factor of 0, such hits keep the order
# of their scores, as they do in the library. Float32 holds it, and little that is smaller.
ALMOST_ZERO = 1e-38
FLOAT32_SMALLEST = 1e-33  # the smallest score that ALMOST_ZERO and float32 leave undisturbed

Term = Any  # a name, a number, or a tuple of an operation and its terms
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.Gt: ">"}
_BINDING = {">": 0, "+": 1, "-": 1, "*": 2, "/": 2}


def seconds(days: float) -> float:
    """A duration without the noise of having been days, as an int where it is whole."""
    value = float(f"{days * DAY:.15g}")
    if value and not 1 <= value <= 1e12:
        raise Inexact(f"cannot work with a duration of {to_words(days)}")
    return int(value) if value.is_integer() else value


def curve_of(decay: Decay) -> Curve:
    if type(decay) not in CURVES:
        raise Inexact(f"has no formula for the {decay.name} model")
    return CURVES[type(decay)]


def undated_factor(decay: Decay) -> float:
    factor = decay.factors(decay.effective_ages([None]))[0]
    return factor if factor > 1e-270 else 0  # PostgreSQL raises where a product underflows


def steps(plan: Plan, *, almost_zero: bool = False) -> dict[str, Term]:
    """The terms for `age`, `curve`, `factor`, `score` and `adjusted`. Each may use those before."""
    decay = plan.decay
    values = {p.name: getattr(decay, p.name) for p in decay.own}
    values |= {p.name: seconds(values[p.name]) for p in decay.own if p.show is to_text}
    factor = f"max({decay.floor}, curve)" if decay.floor else "curve"
    factor += f" if dated else {'refuse' if decay.undated == 'error' else undated_factor(decay)}"
    if plan.evergreen:
        factor = f"1 if evergreen else ({factor})"
    if almost_zero and not (decay.floor or decay.blend):
        factor = f"({factor}) + {ALMOST_ZERO}"
    formulas = {
        "age": f"max(0, elapsed - {seconds(decay.grace)})" if decay.grace else "max(0, elapsed)",
        "curve": curve_of(decay).formula.format(**values),
        "factor": factor,
        "score": plan.rescale or SIMILARITIES[plan.score_kind],
        "adjusted": f"{1 - decay.blend:.15g} * score + {decay.blend} * factor"
        if decay.blend
        else "max(0, score) * factor + min(0, score) * (2 - factor)",
    }
    return {name: _term(ast.parse(text, mode="eval").body) for name, text in formulas.items()}


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Constant(value) | ast.Name(value):
            return value
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return _SIGNS[type(sign)], _term(left), _term(right)
        case ast.IfExp(test, yes, no):
            return "if", _term(test), _term(yes), _term(no)
        case ast.Call(ast.Name(function), arguments):
            return function, *map(_term, arguments)
    raise SyntaxError(f"A formula cannot hold {ast.unparse(node)}")


def infix(term: Term, spelling: Mapping[str, str], binding: int = 0) -> str:
    """A term in a language with ordinary arithmetic. `spelling` has its other templates."""
    if isinstance(term, str):
        return spelling.get(term, term)
    if not isinstance(term, tuple):
        return repr(term if term < 2**31 else float(term))  # Painless has 32-bit whole numbers
    sign, *terms = term
    if sign in spelling:
        return spelling[sign].format(*(infix(one, spelling) for one in terms))
    own = _BINDING[sign]
    text = f"{infix(terms[0], spelling, own)} {sign} {infix(terms[1], spelling, own + 1)}"
    return f"({text})" if own < binding else text


def check_range(plan: Plan, smallest: float, numbers: str) -> list[str]:
    """Refuse previewed scores below `smallest`, and say at what age other hits would get there."""
    decay, preview = plan.decay, plan.preview

    def vanishes(age: float, score: float = 1.0) -> bool:
        log = decay.log_curve([max(0.0, age - decay.grace)])[0]
        log = max(log, math.log2(decay.floor)) if decay.floor else log
        return -math.inf < log + math.log2(min(score, 1.0)) < math.log2(smallest)

    if decay.blend:
        return []
    ages = [0.0, preview.oldest]
    if preview.undated and not isinstance(decay.undated, str):
        ages.append(decay.undated)
    if any(vanishes(age, preview.weakest) for age in ages):
        raise Inexact(f"scores in {numbers}, and some previewed scores are too small for that")
    hours = range(round(to_days("30y") * 24))
    if not vanishes(hours[-1] / 24):
        return []
    limit = to_words(bisect(hours, False, key=lambda hour: vanishes(hour / 24)) / 24)
    return [
        f"Past an age of about {limit}, scores are too small for {numbers}: "
        "such hits come last, but no longer in order of age."
    ]
