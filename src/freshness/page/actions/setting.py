"""Choosing the main decay, pinning a setting, and taking on a whole one."""

from freshness.decay import MODELS
from freshness.errors import FreshnessError
from freshness.page.actions.registry import Event, Outcome, action
from freshness.page.effects import Say
from freshness.page.form import filled_in
from freshness.page.slider import PRESETS, STOPS, value_at
from freshness.page.state import State
from freshness.policy import Policy, Setting


def set_fields(state: State, fields: dict[str, str]) -> None:
    state.enter(form={**state.entries.form, **fields})


def adopt(state: State, setting: Setting) -> Say:
    """Fill in the form with a whole setting. A bare decay takes any rules away."""
    state.enter(form=filled_in(state.entries.form, setting))
    return Say(f"Now using {Policy.of(setting).simplest}.", undo=True)


@action
def setting(state: State, event: Event) -> None:
    set_fields(state, {event.key: event.value})


@action
def scale(state: State, event: Event) -> None:
    """The main parameter of whichever model is chosen by now."""
    if (model := MODELS.get(state.entries.form["model"])) and model.own:
        set_fields(state, {model.own[0].name: event.value})


@action
def slider(state: State, event: Event) -> None:
    if (model := MODELS.get(state.entries.form["model"])) and model.own:
        value = value_at(model.axis, float(event.value) / STOPS)
        set_fields(state, {model.own[0].name: model.axis.text(value)})


@action
def preset(state: State, event: Event) -> None:
    if not (chosen := PRESETS.get(event.value)):
        return
    fitting = [n for n, model in MODELS.items() if chosen.parameter in (p.name for p in model.own)]
    current = state.entries.form["model"]
    model = current if current in fitting else fitting[0]
    set_fields(state, {"model": model, chosen.parameter: chosen.value, "preset": event.value})


@action
def pin(state: State, event: Event) -> Outcome:
    pinned = state.entries.pinned
    if event.key == "back":
        return adopt(state, pinned) if pinned else None
    if not pinned and state.errors:
        raise FreshnessError(f"Not pinned: {next(iter(state.errors.values()))}.")
    state.enter(pinned=None if pinned else state.policy)
    return None


@action
def remedy(state: State, event: Event) -> Outcome:
    notices = [notice for notice in state.ranking.notices if notice.kind == event.value]
    if not notices or not (cure := notices[0].remedy):
        return Say("No setting helps here.")
    return adopt(state, cure)
