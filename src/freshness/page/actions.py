"""What each control does to the state. A control's `name` or `data-action` is `action.key`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from freshness.decay import MODELS
from freshness.errors import FreshnessError, quoted
from freshness.page import scales
from freshness.page.data import Data, Input, Part
from freshness.page.edits import Edit, row_key
from freshness.page.labels import grades
from freshness.page.state import PAGE_SIZE, State
from freshness.policy import Policy
from freshness.ranking import Ranking
from freshness.values.dates import reference_time, to_epoch
from freshness.values.durations import DAY, to_days, to_text


class Event(NamedTuple):
    key: str = ""
    value: str = ""
    row: int = -1
    files: Sequence[Input] = ()


class Effect(NamedTuple):
    """Something that only the browser can do: say, focus, reveal, download or copy."""

    kind: str
    text: str
    name: str = ""


Action = Callable[[State, Event], Effect | None]
ACTIONS: dict[str, Action] = {}


def action(handler: Action) -> Action:
    ACTIONS[handler.__name__] = handler
    return handler


@action
def setting(state: State, event: Event) -> None:
    state.form[event.key] = event.value
    if event.key == "model":
        state.preset = ""


@action
def scale(state: State, event: Event) -> None:
    if own := MODELS[state.form["model"]].own:
        state.form[own[0].name] = event.value


@action
def slider(state: State, event: Event) -> None:
    scale(state, Event(value=to_text(scales.scale_at(float(event.value) / scales.STOPS))))


@action
def preset(state: State, event: Event) -> None:
    state.preset = event.value
    if chosen := scales.PRESETS.get(event.value):
        if not any(p.name == "half_life" for p in MODELS[state.form["model"]].own):
            state.form["model"] = "exponential"
        state.form["half_life"] = chosen.half_life


@action
def pin(state: State, event: Event) -> None:
    state.pinned = None if state.pinned else state.decay


@action
def remedy(state: State, event: Event) -> Effect | None:
    notices = [notice for notice in state.ranking.notices if notice.kind == event.value]
    if not notices or not (cure := notices[0].remedy):
        return Effect("say", "No setting helps here.")
    state.adopt(Policy.of(cure).decay)
    return None


@action
def show(state: State, event: Event) -> Effect:
    state.view = event.value
    return Effect("reveal", "content")


@action
def query(state: State, event: Event) -> Effect | None:
    """Queries go by position, since a name may hold characters that a form would alter."""
    names = list(state.results.queries)
    state.query, state.page, state.opened = names[int(event.value) % len(names)], 0, None
    if state.view == "compare":
        return None
    state.view, state.grading = "compare", True  # from Tune, to see what the labels say
    return Effect("focus", "query")


@action
def page(state: State, event: Event) -> None:
    state.page = int(event.value)


@action
def explain(state: State, event: Event) -> Effect | None:
    row, state.opened = state.opened, None if state.opened == event.row else event.row
    return Effect("focus", "explanation" if state.opened is not None else f"explain-{row}")


@action
def paste(state: State, event: Event) -> None:
    data, before = state.data, state.data.latest
    if before.name and not event.value.strip():
        return  # a stray space must not unload a file
    if part := before.retyped(event.value):
        dropped = part.edits != before.edits
        typing = abs(len(before.paste) - len(event.value)) <= 1 and not before.edits
        state.change_data(data.with_part(-1, part), undoable=not typing)
        state.lost = "Rows have shifted, so the edits to them are gone." * dropped
    else:
        _replace_latest(state, ("", event.value))


def _replace_latest(state: State, *inputs: Input) -> None:
    before = state.data
    state.change_data(before.replacing(*inputs))
    state.show_latest = True
    if before.latest.name or before.latest.edits or before.qrels != state.data.qrels:
        state.lost = f"Replaced {before.latest.name or 'the last results, and what you added'}."


@action
def files(state: State, event: Event) -> None:
    labels = [one for one in event.files if event.key == "qrels" or "qrel" in one[0].lower()]
    if inputs := [one for one in event.files if one not in labels]:
        _replace_latest(state, *inputs)
    if labels:
        state.change_data(replace(state.data, qrels=labels[-1]), undoable=not inputs)
        state.view = "tune"


@action
def add_query(state: State, event: Event) -> Effect:
    data = state.data
    if not data.latest.blank:
        state.change_data(replace(data, parts=(*data.parts, data.latest.successor())))
    return Effect("focus", "paste")


@action
def clear(state: State, event: Event) -> None:
    state.change_data(replace(state.data, qrels=None) if event.key == "qrels" else Data())
    state.lost = "Cleared."


@action
def read(state: State, event: Event) -> None:
    part = state.data.parts[state.part]
    options = {**part.options, event.key: event.value.strip()}
    options.pop({"date_field": "age_field", "age_field": "date_field"}.get(event.key, ""), None)
    if event.key == "score_field":
        options.pop("score_kind", None)
    given = {name: text for name, text in options.items() if text}
    state.change_data(state.data.with_part(state.part, replace(part, options=given)))


@action
def undo(state: State, event: Event) -> None:
    if state.drafts:
        state.drafts = {}
    elif state.history:
        data, form = state.history.pop()
        state.change_data(data, undoable=False)
        state.form, state.opened = form or state.form, None


def _edit(state: State, what: str, row: int, value: object = None) -> None:
    place, _, first_row = state.loaded.homes[state.query]
    part, given = state.data.parts[place], state.loaded.pieces[place].given
    edits = (*part.edits, Edit(what, row_key(row - first_row, given), value))
    state.change_data(state.data.with_part(place, replace(part, edits=edits)))


def _age(text: str, state: State, row: int) -> float | None:
    if text[4:5] != "-":
        return to_days(text) if text else None
    date, reading = to_epoch(text), state.reading
    first_row = state.loaded.homes[state.query].first_row
    now = reading.results.reference_time(row - first_row) if reading else reference_time(None)
    return date and (now - date) / DAY


def _score(text: str) -> float:
    try:
        score = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise FreshnessError(f"{quoted(text)} is not a number such as 0.83")
    return score


@action
def cell(state: State, event: Event) -> None:
    readers: dict[str, Callable[[str], object]] = {
        "title": str,
        "score": _score,
        "age": lambda text: _age(text, state, event.row),
        "grade": lambda text: int(text) if text else None,
    }
    revert(state, event)
    try:
        _edit(state, event.key, event.row, readers[event.key](event.value.strip()))
    except FreshnessError as error:
        state.drafts[event.row, event.key] = (event.value, str(error))


@action
def revert(state: State, event: Event) -> None:
    state.drafts.pop((event.row, event.key), None)


@action
def evergreen(state: State, event: Event) -> None:
    marks = state.results.evergreen
    _edit(state, "evergreen", event.row, not (marks and marks[event.row]))


@action
def remove(state: State, event: Event) -> Effect:
    _edit(state, "remove", event.row)
    state.drafts = {place: draft for place, draft in state.drafts.items() if place[0] != event.row}
    state.opened = None
    return Effect("focus", "undo")


@action
def add_row(state: State, event: Event) -> Effect:
    home = state.loaded.homes[state.query]
    row = home.first_row + len(state.loaded.pieces[home.part].edited.results.ids)
    _edit(state, "add", row, home.query)
    state.refresh()
    state.page = state.ranking.items.index(row) // PAGE_SIZE
    return Effect("focus", f"title-{row}")


@action
def grade_rows(state: State, event: Event) -> None:
    state.grading, state.view = state.view != "compare" or not state.grading, "compare"


@action
def tune(state: State, event: Event) -> None:
    if event.key == "metric":
        state.tuner.metric = event.value
    elif event.key == "model":
        state.tuner.model = event.value
    elif event.key == "cancel":
        state.tuner.cancel()
    else:
        state.tuner.restart()


@action
def apply(state: State, event: Event) -> None:
    if report := state.tuner.report:
        state.adopt(Policy.of(report.setting).decay)


@action
def synthetic(state: State, event: Event) -> None:
    from freshness.tuning import synthetic_example

    state.lost = "The example replaced your results." * (state.data != Data())
    state.change_data(Data((Part("Synthetic example", synthetic_example()),)))


@action
def export(state: State, event: Event) -> None:
    if event.key == "target":
        state.target = event.value
    else:
        state.export_options[event.key] = event.value


@action
def share(state: State, event: Event) -> Effect | None:
    if event.key == "documents":
        state.share_documents = bool(event.value)
    elif event.key == "theme":
        state.theme = event.value
    else:
        state.sharing = not state.sharing
    return Effect("reveal", "content") if state.sharing and not event.key else None


@action
def copy(state: State, event: Event) -> Effect:
    return Effect("copy element", event.value)


@action
def save(state: State, event: Event) -> Effect:
    from freshness.writing import to_csv, to_markdown

    results = state.results
    if event.key == "grades":
        from freshness.tuning import write_qrels

        return Effect("download", write_qrels(grades(state)), "grades.qrels")
    if event.key == "markdown":
        return Effect("copy", to_markdown(results, {state.query: state.ranking}))
    rankings: dict[str, Ranking[int]] = {q: results.rank(q, state.decay) for q in results.queries}
    # The byte-order mark is how Excel knows that this is UTF-8.
    return Effect("download", "\ufeff" + to_csv(results, rankings), "reranked.csv")
