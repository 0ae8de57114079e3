"""What each control does to the state. Importing a module here registers its actions."""

from freshness.errors import FreshnessError
from freshness.page.actions import (  # noqa: F401
    drafts,
    export,
    files,
    inputs,
    navigation,
    output,
    reading,
    rows,
    rules,
    setting,
    tune,
)
from freshness.page.actions.registry import Event, File, call
from freshness.page.effects import Effect, Say
from freshness.page.state import State

__all__ = ["Event", "File", "perform"]

_AMONG_ROWS = ("typed.", "left.", "reverted.", "grade", "explain")  # these leave held rows be


def perform(state: State, name: str, event: Event) -> list[Effect]:
    """Run an action. Whatever it changes in the entries becomes one step to undo."""
    before, history, warning = state.snapshot, state.history, state.warning
    if not name.startswith(_AMONG_ROWS):
        state.go(held=(), typing=None)
    try:
        outcome = call(state, name, event)
    except FreshnessError as refusal:
        state.entries = before.entries
        return [Say(str(refusal))]
    if state.entries != before.entries:
        if state.warning == warning:
            state.warning = ""
        if state.history is history:  # undo and redo move through it themselves
            control = name.partition(".")[2] if name.startswith(drafts.STAGES) else name
            run = (control, event.row) if event.run else None
            state.history = history.recorded(before, state.entries, run)
    if not event.run or name.startswith(drafts.ENDINGS):
        state.history = state.history.sealed()
    if outcome is None:
        return []
    return outcome if isinstance(outcome, list) else [outcome]
