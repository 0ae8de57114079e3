"""How the input in the box was read, or why it was not."""

from typing import TYPE_CHECKING

from markupsafe import Markup

from freshness.errors import FreshnessError, Question
from freshness.markup import NOTHING, bullets, html, join
from freshness.page.inputs import Input
from freshness.page.intake import READING, Interrupted
from freshness.page.sources import ReadSource
from freshness.page.state import State
from freshness.page.views.controls import button, draft_field, option_field, progress
from freshness.page.views.wording import counted, shortened

if TYPE_CHECKING:
    from freshness.reading import Reading

HEADLINE = {"score_field": "scores", "date_field": "dates", "age_field": "ages"}


def reading(state: State) -> Markup:
    if (unread := state.intake.unread) and (job := state.jobs.get(READING)):
        return html(
            '<div class="card bar busy"><span>Reading {name}…</span>{progress}{cancel}</div>',
            name=shortened(unread.name),
            progress=progress(READING, job, "Reading"),
            cancel=button("stop_reading", "Cancel", "Reading was cancelled."),
        )
    selected, problems = state.selected, state.intake.problems
    parts = [
        _problem(state, one, problems[one.number])
        for one in state.entries.inputs
        if one.number in problems
    ]
    if (read := state.intake.read_of(selected.source)) and not selected.source.labels:
        parts += [_how(state, read), _notes(state, read)]
    return join(parts)


def _whose(state: State, one: Input) -> str:
    return f"{shortened(one.name)}: " if len(state.entries.inputs) > 1 or one.file else ""


def _problem(state: State, one: Input, error: FreshnessError) -> Markup:
    message, tools = _whose(state, one) + str(error), NOTHING
    if one is not state.selected:
        message, tools = shortened(message, 200), button("select_input", "Show it", one.number)
    elif isinstance(error, Question):
        answers = (button(f"read.{error.option}", text, v) for v, text in error.choices.items())
        return html(
            '<div id="question" class="notice stack"><p role="alert">{message}</p>'
            '<div class="bar">{answers}</div></div>',
            message=message,
            answers=join(answers),
        )
    elif isinstance(error, Interrupted):
        tools = button("read_again", "Try again")
    return html(
        '<div class="problem" role="alert" tabindex="0">{message} {tools}</div>',
        message=message,
        tools=tools,
    )


def _how(state: State, read: ReadSource) -> Markup:
    found = read.reading
    dates = join(
        html("<li>{use}</li>", use=button("read.date_field", str(one), one.path, class_="link"))
        for one in (found.date_fields if found else ())
    )
    return html(
        '<details id="how" class="card full-only"><summary>{headline}</summary>'
        '<div class="fields">{fields}</div><datalist id="field-names">{names}</datalist>'
        "{dates}</details>",
        headline=_whose(state, state.selected)
        + (_headline(found, read.choices.get("now", state.entries.now)) if found else _ASK),
        fields=_choices(state, read),
        names=join(html('<option value="{n}"></option>', n=name) for name in read.fields[:300]),
        dates=dates and html('<p>Date fields found:</p><ul class="notes">{d}</ul>', d=dates),
    )


_ASK = "Say how to read it"


def _headline(found: "Reading", now: str) -> str:
    results, used = found.results, found.used
    size = counted(len(results.ids), "row")
    if len(results.queries) > 1:
        size += f" in {len(results.queries):,} queries"
    parts = [f"{word} from “{used[name]}”" for name, word in HEADLINE.items() if used[name]]
    if used["score_field"]:
        parts[0] += f" ({used['score_kind']})"
    if now and used["date_field"]:
        parts.append(f"as of {now}")
    return f"Read {size} as {found.format}: {', '.join(parts)}"


def _choices(state: State, read: ReadSource) -> Markup:
    from freshness.reading import READ_OPTIONS

    typed, error, fields = {"now": state.entries.now, **read.choices}, read.error, []
    for option in READ_OPTIONS:
        name, value = option.name, typed.get(option.name, "")
        at_fault = error and error.option == name and not isinstance(error, Question)
        message = shortened(str(error), 200) if at_fault else ""
        usual = read.reading.used.get(name, "") if read.reading else ""
        if option.choices:
            fields.append(option_field("read", option, value, usual, message))
        else:
            among = "field-names" if name.endswith("_field") or name == "evergreen" else None
            control = (f"read.{name}", option.label, value, option.help, message, usual)
            fields.append(draft_field(state, *control, among))
    return join(fields)


def _notes(state: State, read: ReadSource) -> Markup:
    found, notes = read.reading, list[object]()
    if state.selected.source.choices and not read.choices:
        use = button("set_aside.choices", "Use them here too", class_="link")
        notes.append(join(["Your reading choices were for other fields, so they are off. ", use]))
    if found:
        piece = state.home.piece
        if piece.read is read and (idle := piece.edited.set_aside):
            words = f"{counted(len(idle), 'edit or grade', 'edits and grades')} set aside, "
            words += "for rows that this text has changed or does not hold. "
            notes.append(join([words, button("set_aside.edits", "Forget", class_="link")]))
        notes += [*(f"Skipped {skipped}" for skipped in found.skipped), *found.notices]
    return bullets(notes)
