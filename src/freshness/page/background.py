"""Bringing the state up to date, which includes asking for the background work that it needs."""

from collections.abc import Callable

from freshness.page import queue, tuner
from freshness.page.state import State

# Each looks at the state, and calls `state.jobs.want` for the work that should be running.
PLANS: list[Callable[[State], None]] = [tuner.plan, queue.plan]


def update(state: State) -> None:
    state.refresh()
    if not state.intake.unread:
        for plan in PLANS:
            plan(state)
