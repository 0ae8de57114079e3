"""Moving between views, queries and pages, and through the undo history."""

from dataclasses import replace

from freshness.page.actions.registry import Event, Outcome, action
from freshness.page.effects import Reveal, Say
from freshness.page.history import History, Snapshot
from freshness.page.state import State


def show_query(state: State, name: str) -> None:
    """Turn to a query, and put its input in the box."""
    number = state.collection.homes[name].piece.input.number
    state.go(query=name, input=number, page=0, opened=None)


@action
def show(state: State, event: Event) -> Outcome:
    state.go(view=event.value)
    return Reveal("content")


@action
def query(state: State, event: Event) -> None:
    """Queries go by position, since a name may hold characters that a form would alter."""
    names = list(state.results.queries)
    show_query(state, names[int(event.value) % len(names)])


@action
def page(state: State, event: Event) -> None:
    state.go(page=int(event.value))


@action
def show_grades(state: State, event: Event) -> None:
    state.go(grading=state.place.view != "compare" or not state.place.grading, view="compare")


@action
def job(state: State, event: Event) -> None:
    """`job.cancel` and `job.again`, with the job's name as the value."""
    if event.key == "again":
        state.jobs.forget(event.value)
    elif running := state.jobs.get(event.value):
        running.cancel()


def _travel(state: State, history: History, to: Snapshot) -> Say:
    state.history, state.entries = history, to.entries
    there = to.place
    state.place = replace(state.place, input=there.input, query=there.query, page=there.page)
    return Say("")  # which takes away any offer to undo


@action
def undo(state: State, event: Event) -> Outcome:
    return _travel(state, *state.history.undone(state.snapshot)) if state.history.past else None


@action
def redo(state: State, event: Event) -> Outcome:
    return _travel(state, *state.history.redone(state.snapshot)) if state.history.future else None
