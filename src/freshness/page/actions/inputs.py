"""Adding, correcting, replacing and removing pastes and files, and choosing how they are read."""

from dataclasses import replace

from freshness.errors import FreshnessError
from freshness.page.actions.registry import Event, File, Outcome, action
from freshness.page.actions.setting import adopt
from freshness.page.collection import EXAMPLE
from freshness.page.edits import keyed_by_cells
from freshness.page.effects import Effect, Focus, Say
from freshness.page.inputs import (
    Input,
    Source,
    find_input,
    next_number,
    with_input,
    without_choice,
    without_input,
)
from freshness.page.intake import READING
from freshness.page.link_documents import HEADER
from freshness.page.sources import to_text
from freshness.page.state import State
from freshness.policy import Policy
from freshness.values.dates import reference_time

# A choice that another one makes void.
_UNDONE_BY = {"date_field": "age_field", "age_field": "date_field", "score_field": "score_kind"}
_LARGEST_SETTING = 100_000  # bytes


def _put(state: State, one: Input) -> None:
    state.enter(inputs=with_input(state.entries.inputs, one))


def _select(state: State, number: int) -> None:
    if number != state.place.input:
        state.go(input=number, query=None, page=0, opened=None)


def _with_source(state: State, one: Input, source: Source) -> Input:
    read = state.intake.read_of(one.source)
    last_good = one.source if read and not read.error else one.last_good
    return replace(one, source=source, last_good=last_good, linked=False)


def _with_content(state: State, one: Input, content: str | bytes) -> Input:
    """Other content in an input's place. Its choices and edits stay, and apply where they fit."""
    source, read = one.source._replace(content=content), state.intake.read_of(one.source)
    if source.choices and source.chosen_for is None and read and read.fields:
        source = source._replace(chosen_for=read.fields)
    edits = keyed_by_cells(read.finder, one.edits) if read and read.finder else one.edits
    if not source.blank and (typed := _typed_over_example(state, one)):
        edits = tuple(edit for edit in edits if edit not in typed)
    layout = one.layout if isinstance(content, str) and content.startswith(HEADER) else None
    state.go(opened=None)
    return replace(_with_source(state, one, source), edits=edits, layout=layout)


def _typed_over_example(state: State, one: Input) -> list[object]:
    piece = state.collection.pieces[0]
    if piece.read is not EXAMPLE or piece.input.number != one.number:
        return []
    return [edit for edit in one.edits if edit not in piece.edited.set_aside]


def _replaced(state: State, one: Input) -> Say | None:
    if _typed_over_example(state, one):
        return Say("Replaced the rows that you typed.", undo=True)
    return None if one.source.blank else Say(f"Replaced {one.name}.", undo=True)


@action
def paste(state: State, event: Event) -> Outcome:
    one, blank = state.selected, not event.value.strip()
    unseen = not one.source.blank and not state.box_text
    if unseen and blank:
        return None  # a stray space must not unload a file that is too large for the box
    said = _replaced(state, one) if unseen or (one.source.blank and not blank) else None
    new = _with_content(state, one, event.value)
    # A file keeps its name while it is corrected, but not once all of it has gone.
    _put(state, replace(new, file="") if (unseen or blank) and not one.source.labels else new)
    state.go(input=one.number)
    return said


@action
def files(state: State, event: Event) -> Outcome:
    """`files.labels` and `files.setting` say what they are, and `files.replace` where they go."""
    kinds = [event.key if event.key in ("labels", "setting") else _kind(f) for f in event.files]
    said: list[Effect | None] = []
    taken: set[int] = set()
    for kind in "results", "labels", "setting":
        for file in (file for file, its in zip(event.files, kinds, strict=True) if its == kind):
            if kind == "setting":
                said.append(adopt(state, _read_setting(file)))
                continue
            old = _place_for(state, event, file, kind == "labels", taken)
            said.append(_replaced(state, old))
            taken.add(old.number)
            new = replace(_with_content(state, old, file.content), file=file.name)
            state.intake.retry(new.source)
            _put(state, new)
            if kind == "results":
                _select(state, new.number)
    if "labels" in kinds:
        state.go(view="tune")
    return [effect for effect in said if effect]


def _kind(file: File) -> str:
    from freshness.reading import is_qrels

    if file.name.lower().endswith(".json") and len(file.content) < _LARGEST_SETTING:
        try:
            _read_setting(file)
        except FreshnessError:
            pass
        else:
            return "setting"
    return "labels" if "qrel" in file.name.lower() or is_qrels(file.content) else "results"


def _read_setting(file: File) -> Policy:
    try:
        return Policy.from_json(to_text(file.content))
    except FreshnessError as error:
        raise FreshnessError(f"{file.name} was not loaded. {error}") from None


def _place_for(state: State, event: Event, file: File, labels: bool, taken: set[int]) -> Input:
    """The input that a file replaces, or a new one.

    It replaces its namesake. Failing that, results replace an input that is blank, unreadable or
    the only one; once there is a list of them, they join it.
    """
    inputs, selected = state.entries.inputs, state.selected
    free = [one for one in inputs if one.source.labels == labels and one.number not in taken]
    if event.key == "replace" and selected in free:
        return selected
    namesake = next((one for one in free if one.file == file.name), None)
    if labels:
        graded = selected.number if taken else state.home.piece.input.number
        source = Source(labels=True)
        return namesake or Input(next_number(inputs), source=source, unnamed_query=graded)
    incoming = {one.name for one in event.files}
    spare = (
        one
        for one in free
        if one.source.blank
        or (len(free) == 1 and not taken and one.file not in incoming)
        or (
            one.number in state.intake.problems
            and one.file not in incoming
            and _is_sole(state, one)
        )
    )
    return namesake or next(spare, Input(next_number(inputs)))


def _is_sole(state: State, unreadable: Input) -> bool:
    """Whether a new file can only be meant to mend this input, and no other."""
    return unreadable is state.selected or len(state.intake.problems) == 1


def load_example(state: State, name: str, text: str) -> Say | None:
    """Show a built-in example in place of every input."""
    had_results = state.entries.inputs != (Input(),)
    state.enter(inputs=(Input(1, name, Source(text)),), now="", drafts=())
    state.go(input=1, query=None, page=0, opened=None)
    return Say("The example replaced your results.", undo=True) if had_results else None


@action
def select_input(state: State, event: Event) -> None:
    _select(state, int(event.value))


@action
def add_query(state: State, event: Event) -> Outcome:
    inputs = state.entries.inputs
    blank = (one for one in inputs if one.source == Source() and not one.edits)
    _put(state, new := next(blank, Input(next_number(inputs))))
    _select(state, new.number)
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
    _put(state, _with_source(state, one, one.source._replace(choices=given, chosen_for=None)))


@action
def set_aside(state: State, event: Event) -> None:
    """Use the choices that were made for other fields, or forget the edits that have no row."""
    one = state.selected
    if event.key == "choices":
        _put(state, _with_source(state, one, one.source._replace(chosen_for=None)))
    else:
        idle = state.home.piece.edited.set_aside
        _put(state, replace(one, edits=tuple(edit for edit in one.edits if edit not in idle)))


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
