"""The input: what is loaded, what is wrong with it, and how it was read."""

from html import escape

from freshness.errors import Question
from freshness.page.data import Data
from freshness.page.state import State
from freshness.page.views.markup import bullets, button, option_field, shortened

HEADLINE = {"score_field": "scores", "date_field": "dates", "age_field": "ages"}


def sources(state: State) -> str:
    data, problem = state.data, state.problem
    parts = []
    if state.warning:
        parts.append(f'<p class="error" role="alert">{escape(state.warning)}</p>')
    if problem and not isinstance(problem, Question):
        message = escape(_whose(state) + str(problem))
        parts.append(f'<p class="error" role="alert" tabindex="0">{message}</p>')
    names = [data.name_of(n) for n, part in enumerate(data.filled) if part.name or data.parts[1:]]
    if names := [*names, *(data.qrels or ())[:1]]:
        waiting = " The next paste or file joins them." * (data.filled != data.parts)
        listed = ", ".join(shortened(str(name), 40) for name in names)
        parts.append(f'<p class="hint">Loaded: {escape(listed)}.{waiting}</p>')
    if data != Data():
        add = button("add_query", "Add another query") * (not data.latest.blank and not problem)
        parts.append(f'<div class="bar">{add}{button("clear", "Clear")}</div>')
    if state.unsaved:
        parts.append(
            '<p id="unsaved" class="error">This data is too large for the browser to keep, or its '
            "storage is turned off: a reload will lose it.</p>"
        )
    return "".join(parts)


def _whose(state: State) -> str:
    """The part's name, where there are several."""
    return f"{state.data.name_of(state.part)}: " * (len(state.data.filled) > 1)


def reading(state: State) -> str:
    problem, read = state.problem, state.reading
    if not problem and not read:
        return ""
    question = ""
    if isinstance(problem, Question):
        answers = "".join(
            button(f"read.{problem.option}", label, value)
            for value, label in problem.choices.items()
        )
        question = (
            f'<div id="question" class="notice stack">'
            f'<p role="alert">{escape(_whose(state) + str(problem))}</p>'
            f'<div class="bar">{answers}</div></div>'
        )
    headline, notes, dates = "Say how to read it", [], ""
    if read:
        results, used = read.results, read.used
        headline = f"Read {len(results.ids):,} row{'s' * (len(results.ids) > 1)}"
        if len(results.queries) > 1:
            headline += f" in {len(results.queries):,} queries"
        parts = [f"{word} from “{used[name]}”" for name, word in HEADLINE.items() if used[name]]
        parts[0] += f" ({used['score_kind']})"
        headline += f" as {read.format}: {', '.join(parts)}"
        notes = [*(f"Skipped {skipped}" for skipped in read.skipped), *read.notices]
        dates = "".join(
            f"<li>{button('read.date_field', str(field), field.path, 'class=link')}</li>"
            for field in read.date_fields
        )
        dates = dates and f'<p>Date fields found:</p><ul class="notes">{dates}</ul>'
    return (
        f'<div class="stack">{question}<details id="how" class="card full-only">'
        f"<summary>{escape(_whose(state) + headline)}</summary>"
        f"{_options(state)}{dates}</details>"
        f"{bullets(notes)}</div>"
    )


def _options(state: State) -> str:
    from freshness.reading import READ_OPTIONS

    problem, read = state.problem, state.reading
    names = read.fields if read else problem.fields if problem else []
    typed, fields = state.data.parts[state.part].options, []
    for option in READ_OPTIONS:
        name = option.name
        at_fault = problem and problem.option == name and not isinstance(problem, Question)
        error = shortened(str(problem), 200) if at_fault else ""
        among = "field-names" if name.endswith("_field") or name == "evergreen" else ""
        usual = read.used[name] if read else ""
        fields.append(option_field("read", option, typed.get(name, ""), usual, error, among))
    suggestions = "".join(f'<option value="{escape(name)}"></option>' for name in names[:300])
    return (
        f'<div class="fields">{"".join(fields)}</div>'
        f'<datalist id="field-names">{suggestions}</datalist>'
    )
