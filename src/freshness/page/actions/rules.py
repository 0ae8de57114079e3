"""The policy's rules, and the period of the query on show."""

import json
from dataclasses import replace

from freshness.page.actions.inputs import load_example
from freshness.page.actions.registry import Event, Outcome, action
from freshness.page.actions.setting import adopt, set_fields
from freshness.page.collection import chosen_period
from freshness.page.effects import Focus, Reveal, Say
from freshness.page.example import EXAMPLE_POLICY, example_with_rules
from freshness.page.form import OPENING_FORM, rule_keys
from freshness.page.inputs import with_input
from freshness.page.state import State
from freshness.values.matching import FieldMatch


@action
def add_rule(state: State, event: Event) -> Outcome:
    """The value is a field and one of its values, as JSON. The rule starts as `never decays`."""
    if not event.value:
        return None
    field, value = json.loads(event.value)
    last = max((int(k.removeprefix("rule.")) for k in rule_keys(state.entries.form)), default=0)
    key = f"rule.{last + 1}"
    set_fields(state, {key: str(FieldMatch(field, (value,))), f"{key}.model": "none"})
    return Focus(f"rule-{last + 1}-model")


@action
def rule_model(state: State, event: Event) -> None:
    usual = {f"{event.key}.{name}": text for name, text in OPENING_FORM.items()}
    state.enter(form={**usual, **state.entries.form, f"{event.key}.model": event.value})


@action
def rule_value(state: State, event: Event) -> Outcome:
    """Add a value to a rule, or take it away. The rule goes with its last value."""
    match, value = FieldMatch.parse(state.entries.form[event.key]), json.loads(event.value)
    others = tuple(one for one in match.values if one != value)
    if values := (*others, value) if others == match.values else others:
        set_fields(state, {event.key: str(FieldMatch(match.field, values))})
        return None
    return remove_rule(state, event)


@action
def remove_rule(state: State, event: Event) -> Outcome:
    form = state.entries.form
    state.enter(form={n: t for n, t in form.items() if not f"{n}.".startswith(f"{event.key}.")})
    return Say("Removed a rule.", undo=True)


@action
def remove_rules(state: State, event: Event) -> Outcome:
    return adopt(state, state.decay)


@action
def period(state: State, event: Event) -> None:
    """Blank goes back to the period that the query names."""
    home = state.home
    if event.value:
        chosen_period(event.value, state.results, state.query)
    one = next(one for one in state.entries.inputs if one.number == home.piece.input.number)
    periods = {q: text for q, text in {**one.periods, home.query: event.value}.items() if text}
    state.enter(inputs=with_input(state.entries.inputs, replace(one, periods=periods)))


@action
def rules_example(state: State, event: Event) -> Outcome:
    load_example(state, "Synthetic help centre", example_with_rules())
    adopt(state, EXAMPLE_POLICY)
    state.go(view="compare")
    return [Reveal("content"), Say("Now showing the example and its rules.", undo=True)]
