"""The decay curve and each rule's line, with the visible documents on them."""

import math
from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from freshness.charts import chart, line, marker, round_steps
from freshness.decay import MODELS, Decay, Power
from freshness.markup import NOTHING, html, join
from freshness.page.cells import number
from freshness.page.state import State
from freshness.page.views.wording import rule_name, title
from freshness.values.durations import natural_unit, to_days, to_words

RULE_COLOURS = 4  # those that the style sheet has
_EVEN = [n / 24 for n in range(25)]  # shares of the axis
# Multiples of a half-life or cutoff, where a curve bends or breaks.
_NEAR = (0, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1, 1 + 1e-9, 1.2, 1.4, 1.7, 2, 2.5, 3, 4, 5, 7)
_LOG_TICKS = ("1min", "1h", "1d", "1w", "1mo", "1y", "10y", "100y")


class AgeAxis(NamedTuple):
    end: float
    position: Callable[[float], float]
    even: list[float]  # evenly spaced ages
    unit: str
    ticks: dict[float, str]


def rule_style(rule: int) -> str:
    return f"rule-{rule % RULE_COLOURS}"


def curve(state: State) -> Markup:
    ranking, decay = state.ranking, state.ranking.usual
    ages = ranking.rulings.distances or ranking.ages
    shown = sorted((max(age, 0.0), n) for n in state.shown if (age := ages[n]) is not None)
    oldest = shown[-1][0] if shown else 0
    axis = _log_axis(decay, oldest) if isinstance(decay, Power) else _even_axis(decay, oldest)

    curves = _other_curves(state) | {"main": (decay.name.capitalize(), decay)}
    legend = {style: name for style, (name, _) in reversed(curves.items())}
    kinds = [_kind(state, n) for _, n in shown]
    legend |= {
        f"dot {kind}": kind.capitalize() for kind in ("evergreen", "outdated") if kind in kinds
    }
    points = (
        html(
            '<circle cx="{x:.2%}" cy="{y:.2%}" r="5" class="{kind}" data-row="{row}" '
            'data-action="explain" role="button" tabindex="{tab}">'
            "<title>{title}: factor {factor}</title></circle>",
            x=axis.position(age),
            y=1 - ranking.factors[n],
            kind=kinds[place],
            row=ranking.hits[n],
            tab=-1 if place else 0,
            title=title(state, ranking.hits[n]),
            factor=number(ranking.factors[n]),
        )
        for place, (age, n) in enumerate(shown)
    )
    what = "distance from the period" if ranking.period else "age"
    return chart(
        "curve",
        f"Factor by {what}",
        legend,
        (what.capitalize() + axis.unit, axis.ticks),
        ("Factor", {y: f"{y:g}" for y in (0, 0.5, 1)}),
        join(_line(one, axis, style) for style, (_, one) in curves.items()),
        html("{mark}<g>{points}</g>", mark=_mark(decay, axis), points=join(points)),
    )


def _other_curves(state: State) -> dict[str, tuple[str, Decay]]:
    """By style, each with its name. Other models show only where there is little else."""
    decay, pinned = state.decay, state.entries.pinned
    if state.ranking.period:
        return {}
    curves = {
        f"{rule_style(n)} own-{n}": (rule_name(rule), rule.decay)
        for n, rule in reversed(list(enumerate(state.policy.rules)))
    }
    if pinned:
        curves["dashed"] = ("Pinned", pinned.decay)
    if curves or not decay.scale or not decay.axis.is_time:
        return curves
    others = [m for m in MODELS.values() if m.own and m.axis is decay.axis and m is not type(decay)]
    shared = {"grace": decay.grace, "floor": decay.floor}
    return {
        f"faint faint-{n}": (model.name.capitalize(), model(decay.scale, **shared))
        for n, model in enumerate(reversed(others))
    }


def _kind(state: State, n: int) -> str:
    rulings = state.ranking.rulings
    if rulings.evergreen and rulings.evergreen[n]:
        return "evergreen"
    if n in rulings.outdated:
        return "outdated"
    rule = rulings.rules[n] if rulings.rules and not rulings.period else None
    return "" if rule is None else rule_style(rule)


def _even_axis(decay: Decay, oldest: float) -> AgeAxis:
    end = min(max(oldest * 1.08, (decay.grace + (decay.scale or 0)) * 1.5), 1e300) or 365
    unit = natural_unit(end)
    ticks = {step * unit.days / end: f"{step:,g}" for step in round_steps(0, end / unit.days, 6)}
    even = [share * end for share in _EVEN]
    return AgeAxis(end, lambda age: age / end, even, f" in {unit.word}s", ticks)


def _log_axis(decay: Power, oldest: float) -> AgeAxis:
    """Each doubling of age takes the same width, as it takes the same share of the score."""
    onset = min(max(decay.onset, 1e-9), 1e9)
    end = min(max(oldest * 1.5, decay.grace * 4, onset * 400), 1e200)
    width = math.log1p(end / onset)

    def position(age: float) -> float:
        return math.log1p(age / onset) / width

    ticks = {x: text for text in _LOG_TICKS if 0.05 < (x := position(to_days(text))) <= 1}
    even = [onset * math.expm1(share * width) for share in _EVEN]
    return AgeAxis(end, position, even, ", on a log scale", {0: "0", **ticks})


def _line(decay: Decay, axis: AgeAxis, style: str) -> Markup:
    scale = decay.scale if decay.axis.is_time else None
    near = [decay.grace + times * scale for times in _NEAR] if scale else [decay.grace]
    ages = sorted(axis.even + [age for age in near if age < axis.end])
    return line(zip(map(axis.position, ages), decay.factors(ages), strict=True), style)


def _mark(decay: Decay, axis: AgeAxis) -> Markup:
    if not decay.scale or not decay.axis.is_time:
        return NOTHING
    label = f"{decay.own[0].label} {to_words(decay.scale)}"
    if decay.grace:
        label += f", after {to_words(decay.grace)} of grace"
    return marker(axis.position(decay.grace + decay.scale), label)
