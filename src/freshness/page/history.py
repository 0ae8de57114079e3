"""Undo and redo: one list of steps for everything that the user enters."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from freshness.page.entries import Entries, Place

MOST_STEPS = 200


class Snapshot(NamedTuple):
    entries: Entries
    place: Place


@dataclass(frozen=True)
class History:
    past: tuple[Snapshot, ...] = ()
    future: tuple[Snapshot, ...] = ()
    run: object = None  # the control whose keystrokes or drag make up the last step

    def recorded(self, before: Snapshot, after: Entries, run: object = None) -> "History":
        """With a step from `before`, unless this change carries on the last step's run."""
        if run is None or run != self.run:
            return History((*self.past[1 - MOST_STEPS :], before), (), run)
        if after == self.past[-1].entries:  # the run has come back to where it began
            return History(self.past[:-1])
        return self

    def sealed(self) -> "History":
        """The next change is a step of its own."""
        return replace(self, run=None)

    def undone(self, now: Snapshot) -> tuple["History", Snapshot]:
        return History(self.past[:-1], (*self.future, now)), self.past[-1]

    def redone(self, now: Snapshot) -> tuple["History", Snapshot]:
        return History((*self.past, now), self.future[:-1]), self.future[-1]
