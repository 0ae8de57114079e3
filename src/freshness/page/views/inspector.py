"""One row's own arithmetic, and what it would take to put it first."""

import math
from html import escape

from freshness.insight import why_never_first
from freshness.page.scales import LONGEST, SHORTEST
from freshness.page.state import State
from freshness.page.views.markup import button, number, title
from freshness.page.views.winners import CROWDED, middle, range_in_words, spans
from freshness.values.durations import to_words


def inspector(state: State) -> str:
    row = state.opened
    if row is None or row not in state.ranking.hits:
        return ""
    n = state.ranking.hits.index(row)
    steps = "".join(f"<li>{escape(step(state, n))}</li>" for step in (_age, _factor, _adjusted))
    return (
        f'<div class="stack" data-row="{row}"><div class="bar">'
        f'<h3 id="explanation" class="grow" tabindex="-1">{title(state, row)}</h3>'
        f"{button('explain', 'Close')}</div><ol>{steps}</ol>"
        f"<p><strong>Should this one come first?</strong> {_to_come_first(state, n)}</p></div>"
    )


def _age(state: State, n: int) -> str:
    ranking, grace = state.ranking, state.decay.grace
    age, counted = ranking.ages[n], ranking.effective_ages[n]
    if ranking.evergreen and ranking.evergreen[n]:
        return "It is evergreen, so its age does not count."
    if age is None:
        assumed = "the oldest" if counted == math.inf else f"{to_words(counted)} old"
        return f"It has no date, so it counts as {assumed}."
    if age < 0:
        return f"It is dated {to_words(-age)} from now, which counts as age 0."
    less = f", less {to_words(grace)} of grace: {number(max(age - grace, 0))} days" if grace else ""
    return f"It is {number(age)} days old{less}."


def _factor(state: State, n: int) -> str:
    decay = state.decay
    age = max(state.ranking.effective_ages[n] - decay.grace, 0)
    values = {p.name: number(getattr(decay, p.name)) for p in decay.own}
    formula = decay.formula.format(age=number(age).replace("inf", "∞"), **values)
    [curve] = decay.curve([age])
    raised = f", raised to the floor of {decay.floor:g}" if curve < decay.floor else ""
    return f"Factor: {formula} = {number(curve)}{raised}."


def _adjusted(state: State, n: int) -> str:
    ranking, weight = state.ranking, state.decay.blend
    score, factor = number(ranking.scores[n]), number(ranking.factors[n])
    result = number(ranking.adjusted[n])
    if weight:
        return f"Adjusted: {1 - weight:g} × {score} + {weight:g} × {factor} = {result}."
    if ranking.scores[n] < 0:
        return f"Adjusted: {score} × (2 − {factor}) = {result}, so that age still hurts below 0."
    return f"Adjusted: {score} × {factor} = {result}."


def _to_come_first(state: State, n: int) -> str:
    if (found := spans(state)) is None:
        return CROWDED
    own = [span for span in found if span.row == n]
    if not own:
        return escape(why_never_first(state.ranking, n, SHORTEST, LONGEST))
    if not state.decay.own:
        return "It does, having the highest score."
    label = state.decay.own[0].label.lower()
    where = " and ".join(range_in_words(span.low, span.high) for span in own)
    use = button("scale", f"Use {middle(own[0])}", middle(own[0]))
    return f"It does with the {label} {where}. " + use * (state.ranking.order[0] != n)
