"""The decay curve, with the visible documents on it."""

import math

from freshness.decay import MODELS, Decay
from freshness.page.state import State
from freshness.page.views.chart import at, chart, line, marker, round_steps
from freshness.page.views.markup import number, title
from freshness.values.durations import natural_unit, to_words

_EVEN = [n / 24 for n in range(25)]  # shares of the axis
_NEAR = [
    0,
    0.1,
    0.2,
    0.35,
    0.5,
    0.65,
    0.8,
    1,
    1 + 1e-9,
    1.2,
    1.4,
    1.7,
    2,
    2.5,
    3,
    4,
    5,
    7,
]  # scales


def curve(state: State) -> str:
    ranking, decay = state.ranking, state.decay
    ages = ranking.ages
    shown = [
        (max(age, 0.0), n) for n in ranking.order[state.visible] if (age := ages[n]) is not None
    ]
    shown.sort()
    knee = decay.grace + (decay.scale or 0)
    end = min(max(shown[-1][0] * 1.08 if shown else 0, knee * 1.5), 1e300) or 365
    unit = natural_unit(end)

    others = [
        model(decay.scale, grace=decay.grace, floor=decay.floor)
        for model in MODELS.values()
        if decay.scale and model.own and model.axis.is_time and model.name != decay.name
    ]
    lines = [_line(other, end, "faint") for other in others]
    legend = {"main": decay.name.capitalize()}
    if state.pinned:
        lines.append(_line(state.pinned, end, "dashed"))
        legend["dashed"] = "Pinned"
    if others:
        legend["faint"] = "Other models"

    points = "".join(
        f'<circle {at(age / end, ranking.factors[n])} r="5" data-row="{ranking.hits[n]}" '
        f'data-action="explain" role="button" tabindex="{-1 if place else 0}">'
        f"<title>{title(state, ranking.hits[n])}: "
        f"factor {number(ranking.factors[n])}</title></circle>"
        for place, (age, n) in enumerate(shown)
    )
    mark = (
        marker(knee / end, f"{decay.own[0].label} {to_words(decay.scale)}") if decay.scale else ""
    )
    across = {step * unit.days / end: f"{step:,g}" for step in round_steps(0, end / unit.days, 6)}
    return chart(
        "curve",
        "Factor by age",
        legend,
        (f"Age in {unit.word}s", across),
        ("Factor", {y: f"{y:g}" for y in (0, 0.25, 0.5, 0.75, 1)}),
        "".join(lines) + _line(decay, end, "main"),
        f"{mark}<g>{points}</g>",
    )


def _line(decay: Decay, end: float, style: str) -> str:
    near = [decay.grace + share * (decay.scale or math.inf) for share in _NEAR]
    ages = sorted([share * end for share in _EVEN] + [age for age in near if age < end])
    return line(zip([age / end for age in ages], decay.factors(ages), strict=True), style)
