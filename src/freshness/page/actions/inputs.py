"""Adding, correcting, selecting and removing inputs."""

from dataclasses import replace

from freshness.page.actions.registry import Event, Outcome, action
from freshness.page.collection import EXAMPLE
from freshness.page.edits import keyed_by_cells
from freshness.page.effects import Focus, Say
from freshness.page.inputs import (
    Input,
    Source,
    find_input,
    next_number,
    with_input,
    without_input,
)
from freshness.page.link_documents import HEADER
from freshness.page.state import State


def put_input(state: State, one: Input) -> None:
    state.enter(inputs=with_input(state.entries.inputs, one))


def put_in_box(state: State, number: int) -> None:
    if number != state.place.input:
        state.go(input=number, query=None, page=0, opened=None)


def with_source(state: State, one: Input, source: Source) -> Input:
    read = state.intake.read_of(one.source)
    last_good = one.source if read and not read.error else one.last_good
    return replace(one, source=source, last_good=last_good, linked=False)


def with_content(state: State, one: Input, content: str | bytes) -> Input:
    """Other content in an input's place. Its choices and edits stay, and apply where they fit."""
    source, read = one.source._replace(content=content), state.intake.read_of(one.source)
    if source.version_1 and read:  # its reading goes on as choices, which lapse with the fields
        source = source._replace(choices=tuple(read.choices.items()), version_1=False)
    if source.choices and source.chosen_for is None and read and read.fields:
        source = source._replace(chosen_for=read.fields)
    edits = keyed_by_cells(read.finder, one.edits) if read and read.finder else one.edits
    if not source.blank and (typed := _typed_over_example(state, one)):
        edits = tuple(edit for edit in edits if edit not in typed)
    layout = one.layout if isinstance(content, str) and content.startswith(HEADER) else None
    state.go(opened=None)
    return replace(with_source(state, one, source), edits=edits, layout=layout)


def _typed_over_example(state: State, one: Input) -> list[object]:
    piece = state.collection.pieces[0]
    if piece.read is not EXAMPLE or piece.input.number != one.number:
        return []
    return [edit for edit in one.edits if edit not in piece.edited.set_aside]


def say_replaced(state: State, one: Input) -> Say | None:
    if _typed_over_example(state, one):
        return Say("Replaced the rows that you typed.", undo=True)
    return None if one.source.blank else Say(f"Replaced {one.name}.", undo=True)


@action
def paste(state: State, event: Event) -> Outcome:
    one, blank = state.selected, not event.value.strip()
    unseen = not one.source.blank and not state.box_text
    if unseen and blank:
        return None  # a stray space must not unload a file that is too large for the box
    said = say_replaced(state, one) if unseen or (one.source.blank and not blank) else None
    new = with_content(state, one, event.value)
    # A file keeps its name while it is corrected, but not once all of it has gone.
    put_input(state, replace(new, file="") if (unseen or blank) and not one.source.labels else new)
    state.go(input=one.number)
    return said


def load_example(state: State, name: str, text: str) -> Say | None:
    """Show a built-in example in place of every input."""
    had_results = state.entries.inputs != (Input(),)
    state.enter(inputs=(Input(1, name, Source(text)),), now="", drafts=())
    state.go(input=1, query=None, page=0, opened=None)
    return Say("The example replaced your results.", undo=True) if had_results else None


@action
def select_input(state: State, event: Event) -> None:
    put_in_box(state, int(event.value))


@action
def add_query(state: State, event: Event) -> Outcome:
    inputs = state.entries.inputs
    blank = (one for one in inputs if one.source == Source() and not one.edits)
    put_input(state, new := next(blank, Input(next_number(inputs))))
    put_in_box(state, new.number)
    return Focus("paste")


@action
def remove_input(state: State, event: Event) -> Outcome:
    if not (one := find_input(state.entries.inputs, int(event.value))):
        return None
    drafts = tuple(draft for draft in state.entries.drafts if draft.input != one.number)
    state.enter(inputs=without_input(state.entries.inputs, one.number), drafts=drafts)
    state.go(opened=None)
    return Say(f"Removed {one.name}.", undo=True)


@action
def clear(state: State, event: Event) -> Outcome:
    state.enter(inputs=(Input(),), now="", drafts=())
    state.go(input=1, query=None, page=0, opened=None)
    return Say("Cleared.", undo=True)
