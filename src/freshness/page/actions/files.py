"""Files that are dropped or chosen: what each holds, and where it goes."""

from dataclasses import replace

from freshness.errors import FreshnessError
from freshness.page.actions.inputs import (
    put_in_box,
    put_input,
    say_replaced,
    with_content,
)
from freshness.page.actions.registry import Event, File, Outcome, action
from freshness.page.actions.setting import adopt
from freshness.page.effects import Effect, Reveal
from freshness.page.inputs import (
    Input,
    Source,
    next_number,
)
from freshness.page.sources import to_text
from freshness.page.state import State
from freshness.policy import Policy

_LARGEST_SETTING = 100_000  # bytes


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
            said.append(say_replaced(state, old))
            taken.add(old.number)
            new = replace(with_content(state, old, file.content), file=file.name)
            state.intake.retry(new.source)
            put_input(state, new)
            if kind == "results":
                put_in_box(state, new.number)
    if "labels" in kinds:
        state.go(view="tune")
    if "results" in kinds:
        said.append(Reveal("content"))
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
