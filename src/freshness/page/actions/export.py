"""The Export view's controls."""

from freshness.page.actions.registry import Event, action
from freshness.page.effects import Focus
from freshness.page.state import State


@action
def export(state: State, event: Event) -> None:
    from freshness.page.exporting import option_key  # which start-up does without

    state.enter(options={**state.entries.options, option_key(state, event.key): event.value})


@action
def export_answer(state: State, event: Event) -> Focus:
    """The pressed button goes with its question, so the focus moves to what takes its place."""
    export(state, event)
    return Focus("exported")
