"""The list of pastes and files, under the box."""

from markupsafe import Markup

from freshness.errors import Question
from freshness.markup import NOTHING, html, join
from freshness.page.inputs import Input
from freshness.page.state import State
from freshness.page.views.controls import button, file_button
from freshness.page.views.wording import counted, shortened

_PREVIEW = 600  # characters


def holding(state: State) -> Markup:
    """Says which input the box holds, once there is more to it than one paste."""
    return join([shortened(state.selected.name, 28)] if _listed(state) else [])


def _listed(state: State) -> bool:
    inputs = state.entries.inputs
    return len(inputs) > 1 or bool(inputs[0].file)


def sources(state: State) -> Markup:
    entries, selected = state.entries, state.selected
    parts = []
    if error := state.intake.problems.get(selected.number):
        # On a wide screen this shows above the results, which is where the eye is.
        answer = button("show", "Answer a question about it", state.place.view, class_="link")
        message = answer if isinstance(error, Question) else error
        parts.append(html('<p class="error narrow" tabindex="0">{message}</p>', message=message))
    if not selected.source.blank and not state.box_text and not state.intake.unread:
        parts.append(html('<p class="hint">This file is not editable. A paste replaces it.</p>'))
    if _listed(state):
        items = join(_item(state, one) for one in entries.inputs)
        parts.append(html('<ul id="inputs" aria-label="Inputs">{items}</ul>', items=items))
    if entries.inputs != (Input(),) or entries.drafts or entries.now:
        more = button("add_query", "Add another query", disabled=selected.source.blank)
        other = file_button("files.replace", "Replace", "replace") if selected.file else NOTHING
        tools = join([more, other, button("clear", "Clear")])
        parts.append(html('<div class="bar">{tools}</div>', tools=tools))
    if entries.now:
        parts.append(
            html(
                '<p id="as-of" class="hint">Ages count from {now} in every input. {reset}</p>',
                now=shortened(entries.now),
                reset=button("read.now", "Count from today", class_="link"),
            )
        )
    if state.unsaved:
        parts.append(
            html(
                '<p id="unsaved" class="error">This data is too large for the browser to keep, or '
                "its storage is turned off: a reload will lose it.</p>"
            )
        )
    return join(parts)


def placeholder(state: State) -> str:
    """What an empty box shows: how to type rows, or the head of a file that it cannot hold."""
    content = state.selected.source.content
    if isinstance(content, str):
        return "title, age, score\nOld guide, 2y, 0.91\nNew guide, 3w, 0.84"
    head = content[:_PREVIEW].decode(errors="replace")
    return "" if "\0" in head else head


def _item(state: State, one: Input) -> Markup:
    name, chosen = shortened(one.name, 40), one is state.selected
    return html(
        '<li>{select}<span class="{style}">{status}</span>{remove}</li>',
        select=button("select_input", name, one.number, aria_current=chosen),
        style="error" if one.number in state.intake.problems else "hint",
        status=_status(state, one),
        remove=button("remove_input", "×", one.number, class_="icon", aria_label=f"Remove {name}"),
    )


def _status(state: State, one: Input) -> str:
    if one.number in state.intake.problems:
        return "not read"
    if one.source.blank:
        return "empty"
    if not (read := state.intake.read_of(one.source)):
        return "reading…"
    if read.reading:
        return counted(len(read.reading.results.ids), "row")
    return counted(sum(map(len, read.qrels.values())), "grade")
