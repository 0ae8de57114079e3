"""Choosing how an input is read, and stopping or repeating that."""

from dataclasses import replace

from freshness.errors import FreshnessError
from freshness.page.actions.inputs import (
    put_input,
    with_source,
)
from freshness.page.actions.registry import Event, Outcome, action
from freshness.page.inputs import (
    find_input,
    without_choice,
)
from freshness.page.intake import READING
from freshness.page.state import State
from freshness.values.dates import reference_time

# A choice that another one makes void.
_UNDONE_BY = {"date_field": "age_field", "age_field": "date_field", "score_field": "score_kind"}


@action
def read(state: State, event: Event) -> None:
    """A choice on how to read the selected input. The reference time is for every input."""
    if event.key == "now":
        if event.value:
            reference_time(event.value)
        inputs = tuple(without_choice(one, "now") for one in state.entries.inputs)
        unlinked = tuple(replace(one, linked=False) for one in inputs)
        state.enter(now=event.value, inputs=unlinked)
        return
    one = state.selected
    known = state.intake.read_of(one.source)
    choices = {**(known.choices if known else dict(one.source.choices)), event.key: event.value}
    choices.pop(_UNDONE_BY.get(event.key, ""), None)
    given = tuple((name, text) for name, text in choices.items() if text)
    source = one.source._replace(choices=given, chosen_for=None, version_1=False)
    put_input(state, with_source(state, one, source))


@action
def set_aside(state: State, event: Event) -> None:
    """Use the choices that were made for other fields, or forget the edits that have no row."""
    one = state.selected
    if event.key == "choices":
        put_input(state, with_source(state, one, one.source._replace(chosen_for=None)))
    else:
        idle = state.home.piece.edited.set_aside
        put_input(state, replace(one, edits=tuple(edit for edit in one.edits if edit not in idle)))


@action
def read_again(state: State, event: Event) -> None:
    state.intake.retry(state.selected.source)


@action
def stop_reading(state: State, event: Event) -> Outcome:
    """The value is why. A file that has only just come is refused. Anything else stays."""
    one, job, past = state.intake.unread, state.jobs.get(READING), state.history.past
    if not one or not job:
        return None
    earlier = past and find_input(past[-1].entries.inputs, one.number)
    is_new = past and (not earlier or earlier.source.content != one.source.content)
    if is_new and isinstance(one.source.content, bytes):
        state.history, (state.entries, place) = state.history.undone(state.snapshot)
        state.go(input=place.input, query=place.query)
        state.jobs.forget(READING)
        state.warning = f"{one.name} was not opened. {event.value}"
    else:
        job.fail(FreshnessError(event.value))
    return None
