"""The Export view's controls."""

from freshness.page.actions.registry import Event, action
from freshness.page.state import State


@action
def export(state: State, event: Event) -> None:
    state.enter(options={**state.entries.options, f"export.{event.key}": event.value})
