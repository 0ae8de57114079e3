"""Back and Forward. Each link that the tab opens starts a visit, which keeps its whole state.

An entry of the browser's history is marked with a visit and a view. So going back to another link
brings back all that it showed, and going back to another view loses no work done since.
"""

import os
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from freshness.page.effects import Say
from freshness.page.entries import VIEWS, Entries, Place
from freshness.page.history import History
from freshness.page.inputs import Input
from freshness.page.links import open_fragment
from freshness.page.state import State
from freshness.policy import Policy

MOST_KEPT = 20


class Visit(NamedTuple):
    entries: Entries
    place: Place
    policy: Policy  # the last good one, should the form hold a mistake
    history: History = History()


def visit_of(state: State) -> Visit:
    return Visit(*state.snapshot, state.policy, state.history.sealed())


def resume(state: State, visit: Visit) -> None:
    state.entries, state.place, state.policy, state.history = visit


@dataclass
class Visits:
    current: str = ""
    others: dict[str, Visit] = field(default_factory=dict)
    addresses: list[str] = field(default_factory=list)  # fragments that stand for the current one

    def mark(self, state: State) -> str:
        return f"{self.current} {state.place.view}"

    def arrive(self, state: State, mark: str, fragment: str) -> Say | None:
        """Go to an entry of the history. One with no known mark is a new link."""
        name, _, view = mark.partition(" ")
        if not name or name != self.current:
            visit = self.others.pop(name, None)
            if self.current:
                kept = [*self.others.items(), (self.current, visit_of(state))]
                self.others = dict(kept[-MOST_KEPT:])
            if visit is None:
                self.current = os.urandom(6).hex()
                return _open(state, fragment) if fragment else None
            self.current, state.warning = name, ""
            resume(state, visit)
        state.place = replace(state.place, view=view if view in VIEWS else VIEWS[0])
        return None


def _open(state: State, fragment: str) -> Say | None:
    before = state.snapshot
    open_fragment(state, fragment)
    if state.entries != before.entries and before.entries != Entries():
        state.history = state.history.recorded(before, state.entries)
    if before.entries.inputs in ((Input(),), state.entries.inputs):
        return None
    return Say("The link replaced your results.", undo=True)
