"""The scoring rules as formulas, written once for all engines and for JavaScript.

A formula is Python text made of numbers, names, `+ - * / ** >`, `and`, `or`, `not`,
`a if test else b`, `max`, `min`, `exp`, `ln` and `halve(x)`, which is 0.5 ** x. Times are in
seconds. A target spells the operations its own way, and supplies these names:

    reported              its own score
    date, dated, now      a hit's date, whether it has one, and the time
    rule_1, rule_2, ...   whether a hit matches each rule
    expired               whether a hit has the policy's outdated mark, or its date has passed
    period, since, until  whether the query names a period, and its ends
    refuse                an error
"""

import ast
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from freshness.decay import Decay, Exponential, Gaussian, Linear, NoDecay, Power, Step
from freshness.export.plan import Plan
from freshness.export.scales import DISTANCES
from freshness.export.snippet import Inexact
from freshness.values.durations import DAY, to_text, to_words
from freshness.values.scores import RANK_OFFSET


class Curve(NamedTuple):
    formula: str  # in the age past the grace period, and the model's parameters
    builtin: str | None = None  # what engines call it, where `scale` is the half-life


CURVES: dict[type[Decay], Curve] = {
    Exponential: Curve("halve({age} / {half_life})", "exp"),
    Gaussian: Curve("halve(({age} / {half_life}) ** 2)", "gauss"),
    Power: Curve("halve({steepness} * ln(1 + {age} / {onset}))"),
    Linear: Curve("max(0, 1 - {age} / {cutoff})"),
    Step: Curve("{penalty} if {age} > {cutoff} else 1"),
    NoDecay: Curve("1"),
}
SIMILARITIES = DISTANCES | {
    "similarity": "{}",
    "negated": "0 - {}",
    "distance": "1 / (1 + {})",
    "logit": "exp({})",
    "rank": f"1 / ({RANK_OFFSET} + {{}})",
}
# The dates that mean "no date".
EPOCH, YEAR_ONE = "1970-01-01T00:00:00Z", "0001-01-01T00:00:00Z"
# Engines leave ties in any order. With this in place of a factor of 0, such hits keep the order
# of their scores, as they do in the library. Float32 holds it, and little that is smaller.
ALMOST_ZERO = 1e-38
_PRODUCT = "max(0, score) * factor + min(0, score) * (2 - factor)"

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


def curves(plan: Plan) -> dict[str, Decay]:
    """Each decay in use, by the ending of its steps' names: `curve`, `curve_2`, `curve_period`."""
    found = {"": plan.policy.decay}
    found |= {f"_{n}": rule.decay for n, rule in enumerate(plan.rules, 1) if not rule.evergreen}
    return found | ({"_period": plan.policy.period_decay} if plan.policy.periods else {})


def tests(plan: Plan) -> dict[str, Term]:
    """The terms for `evergreen` and `outdated`, where the policy has such hits."""
    formulas = {}
    evergreen = ""
    for number, rule in reversed(list(enumerate(plan.rules, 1))):  # the first to match wins
        if rule.evergreen:
            evergreen = f"rule_{number} or ({evergreen})" if evergreen else f"rule_{number}"
        elif evergreen:
            evergreen = f"not rule_{number} and ({evergreen})"
    if evergreen:
        formulas["evergreen"] = evergreen
    if plan.policy.outdated:
        formulas["outdated"] = "expired and not evergreen" if evergreen else "expired"
    return _terms(formulas)


def steps(plan: Plan, *, almost_zero: bool = False) -> dict[str, Term]:
    """The terms up to `factor`, `score` and `adjusted`. Each may use `tests` and those before."""
    formulas, factors = {"elapsed": "now - date"}, {}
    if plan.policy.periods:
        formulas |= {"early": "since - date", "late": "date - until"}
    decays = curves(plan)
    for ending, decay in decays.items():
        formulas[f"age{ending}"] = _age(decay, ending == "_period")
        formulas[f"curve{ending}"] = _curve(decay, f"age{ending}")
        factor = f"max({decay.floor}, curve{ending})" if decay.floor else f"curve{ending}"
        undated = "refuse" if decay.undated == "error" else undated_factor(decay)
        factors[ending] = f"{factor} if dated else {undated}"
        # A step of its own is worked out for every hit, so one that can refuse gets none.
        if len(decays) > 1 and undated != "refuse":
            name = f"factor{ending or '_main'}"
            formulas[name], factors[ending] = factors[ending], name

    formulas["factor"] = _chosen(plan, factors, "1")
    if almost_zero and not all(decay.floor or decay.blend for decay in plan.decays):
        formulas["factor"] = f"({formulas['factor']}) + {ALMOST_ZERO}"
    formulas["score"] = _score(plan)
    sums = {ending: _adjusted(decay) for ending, decay in decays.items()}
    formulas["adjusted"] = sums[""] if len(set(sums.values())) == 1 else _chosen(plan, sums)
    return _terms(formulas)


def score(plan: Plan) -> Term:
    """The term for a hit's previewed score."""
    return _term(ast.parse(_score(plan), mode="eval").body)


def _score(plan: Plan) -> str:
    return plan.rescale or SIMILARITIES[plan.score_kind].format("reported")


def _age(decay: Decay, from_period: bool) -> str:
    if from_period:
        return "max(0, early) + max(0, late)"
    return f"max(0, elapsed - {seconds(decay.grace)})" if decay.grace else "max(0, elapsed)"


def _curve(decay: Decay, age: str) -> str:
    values = {p.name: getattr(decay, p.name) for p in decay.own}
    values |= {p.name: seconds(values[p.name]) for p in decay.own if p.show is to_text}
    if isinstance(decay, Power):
        values["steepness"] = -decay.exponent / math.log(2)
    return curve_of(decay).formula.format(age=age, **values)


def _adjusted(decay: Decay) -> str:
    return f"{1 - decay.blend:.15g} * score + {decay.blend} * factor" if decay.blend else _PRODUCT


def _chosen(plan: Plan, formulas: Mapping[str, str], evergreen: str | None = None) -> str:
    """Of a formula for each decay, the one for a hit: the period's, its rule's or the main one.

    An evergreen hit takes the formula `evergreen`, or else that of a hit under no rule.
    """
    chosen = formulas[""]
    for number in range(len(plan.rules), 0, -1):
        if formula := formulas.get(f"_{number}"):
            chosen = f"({formula}) if rule_{number} else ({chosen})"
    has_evergreen = any(rule.evergreen for rule in plan.rules)
    if has_evergreen and evergreen is None:
        chosen = f"({formulas['']}) if evergreen else ({chosen})"
    if plan.policy.periods:
        chosen = f"({formulas['_period']}) if period else ({chosen})"
    return f"{evergreen} if evergreen else ({chosen})" if has_evergreen and evergreen else chosen


def _terms(formulas: Mapping[str, str]) -> dict[str, Term]:
    return {name: _term(ast.parse(text, mode="eval").body) for name, text in formulas.items()}


def _term(node: ast.expr) -> Term:
    match node:
        case ast.Constant(value) | ast.Name(value):
            return value
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            return _SIGNS[type(sign)], _term(left), _term(right)
        case ast.BoolOp(word, [left, right]):
            return type(word).__name__.lower(), _term(left), _term(right)
        case ast.UnaryOp(ast.Not(), test):
            return "not", _term(test)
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


# Painless and JavaScript spell these alike.
C_LIKE = {
    "**": "Math.pow({}, {})",
    "halve": "Math.pow(0.5, {})",
    "exp": "Math.exp({})",
    "ln": "Math.log({})",
    "max": "Math.max({}, {})",
    "min": "Math.min({}, {})",
    "if": "({} ? {} : {})",
    "and": "({} && {})",
    "or": "({} || {})",
    "not": "!{}",
    "refuse": "refuse()",
}
