"""The table of actions. A control's `name` or `data-action` is `action` or `action.key`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from freshness.page.effects import Effect
from freshness.page.state import NO_ROW, State


class File(NamedTuple):
    name: str
    content: str | bytes


class Event(NamedTuple):
    key: str = ""
    value: str = ""
    row: int = NO_ROW
    files: Sequence[File] = ()
    run: bool = False  # one keystroke or move of a run, all of which is one step to undo


Outcome = Effect | list[Effect] | None
Action = Callable[[State, Event], Outcome]
ACTIONS: dict[str, Action] = {}


def action(handler: Action) -> Action:
    """Register an action under its function's name. It refuses by raising `FreshnessError`."""
    ACTIONS[handler.__name__] = handler
    return handler


def call(state: State, name: str, event: Event) -> Outcome:
    action, _, key = name.partition(".")
    return ACTIONS[action](state, event._replace(key=key))
