"""One row's own arithmetic, and what it would take to put it first."""

import math

from markupsafe import Markup

from freshness.insight import why_never_first
from freshness.markup import NOTHING, html, join
from freshness.page.cells import number
from freshness.page.state import State
from freshness.page.views.controls import button
from freshness.page.views.strip import CROWDED, range_in_words
from freshness.page.views.wording import title, why_outdated
from freshness.page.winners import spans, value_that_puts_first
from freshness.values.durations import to_words


def inspector(state: State) -> Markup:
    row = state.place.opened
    if row is None or row not in state.ranking.hits:
        return NOTHING
    n = state.ranking.hits.index(row)
    steps = (step(state, n) for step in (_rule, _age, _factor, _adjusted, _outdated))
    return html(
        '<div class="stack" data-row="{row}"><div class="bar">'
        '<h3 id="explanation" class="grow" tabindex="-1">{title}</h3>{close}</div><ol>{steps}</ol>'
        "<p><strong>Should this one come first?</strong> {first}</p></div>",
        row=row,
        title=title(state, row),
        close=button("explain", "Close"),
        steps=join(html("<li>{step}</li>", step=step) for step in steps if step),
        first=_to_come_first(state, n),
    )


def _rule(state: State, n: int) -> str:
    ranking, rules = state.ranking, state.policy.rules
    place = ranking.rulings.rules[n] if ranking.rulings.rules else None
    if place is not None and rules[place].evergreen:
        return f"It matches {rules[place].match}, which never decays."
    if ranking.evergreen and ranking.evergreen[n]:
        return ""
    if ranking.period:
        return f"The query’s period is {ranking.period}, so it takes {ranking.usual}."
    if place is not None:
        return f"It matches {rules[place].match}, so it takes {rules[place].decay}."
    return f"It matches no rule, so it takes {state.decay}." if rules else ""


def _age(state: State, n: int) -> str:
    ranking, grace = state.ranking, state.ranking.decay_of(n).grace
    age, counted = ranking.ages[n], ranking.effective_ages[n]
    if ranking.evergreen and ranking.evergreen[n]:
        return "It is evergreen, so its age does not count."
    if age is None:
        assumed = "the oldest" if counted == math.inf else f"{to_words(counted)} old"
        return f"It has no date, so it counts as {assumed}."
    if ranking.period:
        return f"It is {number(counted)} days from the period." if counted else "It is inside it."
    if age < 0:
        return f"It is dated {to_words(-age)} from now, which counts as age 0."
    less = f", less {to_words(grace)} of grace: {number(max(age - grace, 0))} days" if grace else ""
    return f"It is {number(age)} days old{less}."


def _factor(state: State, n: int) -> str:
    decay = state.ranking.decay_of(n)
    age = max(state.ranking.effective_ages[n] - decay.grace, 0)
    values = {p.name: number(getattr(decay, p.name)) for p in decay.own}
    formula = decay.formula.format(age=number(age).replace("inf", "∞"), **values)
    [curve] = decay.curve([age])
    raised = f", raised to the floor of {decay.floor:g}" if curve < decay.floor else ""
    return f"Factor: {formula} = {number(curve)}{raised}."


def _adjusted(state: State, n: int) -> str:
    ranking, weight = state.ranking, state.ranking.decay_of(n).blend
    score, factor = number(ranking.scores[n]), number(ranking.factors[n])
    result = number(ranking.adjusted[n])
    if weight:
        return f"Adjusted: {1 - weight:g} × {score} + {weight:g} × {factor} = {result}."
    if ranking.scores[n] < 0:
        return f"Adjusted: {score} × (2 − {factor}) = {result}, so that age still hurts below 0."
    return f"Adjusted: {score} × {factor} = {result}."


def _outdated(state: State, n: int) -> str:
    if not (why := state.ranking.rulings.outdated.get(n)):
        return ""
    shared = f", a newer hit with the same {state.policy.versions}" if why.newer is not None else ""
    return f"{why_outdated(state, n)}{shared}. So it goes after all the current hits."


def _to_come_first(state: State, n: int) -> object:
    ranking, decay, axis = state.ranking, state.decay, state.decay.axis
    if (found := spans(state)) is None:
        return CROWDED
    own = [span for span in found if span.row == n]
    if ranking.order[0] == n and (not own or not decay.own or ranking.period):
        return "It does."
    value = value_that_puts_first(state, n) if own and ranking.order[0] != n else None
    if ranking.order[0] != n and value is None:
        if ranking.decay_of(n) is not ranking.usual and n in ranking.current_rows:
            return "Its own rule scores it, so give that rule a gentler decay."
        return why_never_first(ranking, n, axis.low, axis.high)
    where = " and ".join(range_in_words(axis, span) for span in own)
    use = button("scale", f"Use {axis.text(value)}", axis.text(value)) if value else NOTHING
    return join([f"It does with the {decay.own[0].label.lower()} {where}. ", use])
