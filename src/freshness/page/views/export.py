"""The Export view: its questions, what the export needs and leaves out, its text and options."""

from collections.abc import Mapping, Sequence
from urllib.parse import urljoin

from markupsafe import Markup

from freshness.errors import FreshnessError, Question
from freshness.export import EXPORT_OPTIONS, TARGETS, Export, install_line
from freshness.markup import NOTHING, bullets, html, join
from freshness.page.exporting import current_export, target_of, typed_options
from freshness.page.state import State
from freshness.page.views.controls import (
    button,
    copyable,
    option_field,
    problem,
    radios,
    stale_badge,
)
from freshness.release import WHEEL

# Shown for every target, beside its own. The rest fold away until they are set or at fault.
USUAL_OPTIONS = ("date_field", "depth", "evergreen", "score_kind")


def export(state: State) -> Markup:
    used, error = dict[str, str](), None
    try:
        made = current_export(state)
        used, result = made.used, _result(state, made)
    except Question as question:
        result = _question(question)
    except FreshnessError as refusal:
        error, result = refusal, problem(refusal)
    targets = {name: target.label for name, target in TARGETS.items()}
    return html(
        '<div class="stack"><div class="card stack"><h2>{stale}Take this ranking into your pipeline'
        '</h2>{targets}<div id="exported" class="stack" tabindex="-1">{result}</div></div>'
        '<div class="card stack"><h2>Your pipeline</h2>{options}</div></div>',
        stale=stale_badge(state),
        targets=radios("export.target", "Where it will run", targets, target_of(state)),
        result=result,
        options=_options(state, used, error),
    )


def _question(question: Question) -> Markup:
    action = f"export_answer.{question.option}"
    return html(
        '<div id="export-question" class="notice stack"><p role="alert">{message}</p>'
        '<div class="bar">{answers}</div></div>',
        message=question,
        answers=join(button(action, label, value) for value, label in question.choices.items()),
    )


def _result(state: State, made: Export) -> Markup:
    needs = [*([_installing(state)] if made.imports_library else []), *made.needs]
    notes = [note for note in made.notes if note != made.fallback]
    return join(
        [
            _section("export-needs", "What it needs first", needs),
            _section("export-left-out", "What does not travel", made.left_out, "notice"),
            html('<p class="notice">{why}</p>', why=made.fallback) if made.fallback else NOTHING,
            copyable("code", _heading(state), made.text),
            _section("export-notes", "Good to know", notes),
        ]
    )


def _section(id: str, heading: str, lines: Sequence[object], style: str = "") -> Markup:
    if not lines:
        return NOTHING
    return html(
        '<div id="{id}" class="{style}"><h3>{heading}</h3>{lines}</div>',
        id=id,
        style=style,
        heading=heading,
        lines=bullets(lines),
    )


def _installing(state: State) -> Markup:
    """A page of one file has no wheel beside it, and hands out its own copy. CSS shows one line."""
    target = target_of(state)
    return html(
        '<span class="hosted">The library: {hosted}</span><span class="one-file">The library: '
        '<a href="{wheel}" download data-wheel>download its wheel</a>, then {saved}</span>',
        hosted=_command("install", install_line(urljoin(state.address, WHEEL), target)),
        wheel=WHEEL,
        saved=_command("install-saved", install_line(f"./{WHEEL}", target)),
    )


def _command(id: str, line: str) -> Markup:
    copy = button("copy", "Copy the install line", id, class_="link")
    return html('<code id="{id}">{line}</code> {copy}', id=id, line=line, copy=copy)


def _options(state: State, used: Mapping[str, str], error: FreshnessError | None) -> Markup:
    typed, target = typed_options(state), TARGETS.get(target_of(state))
    usual = {*USUAL_OPTIONS, *(target.options if target else ())}
    shown, folded, unfolding = [], [], []
    for option in EXPORT_OPTIONS:
        name = option.name
        message = str(error) if error and error.option == name else ""
        field = option_field("export", option, typed[name], used.get(name, ""), message)
        if name in usual:
            shown.append(field)
            continue
        folded.append(field)
        if typed[name] or message:
            unfolding.append(name)
    return html(
        '<div class="fields">{shown}</div><details id="export-more" data-unfold="{reason}">'
        '<summary>More options</summary><div class="fields">{folded}</div></details>',
        shown=join(shown),
        reason=" ".join(unfolding),
        folded=join(folded),
    )


def _heading(state: State) -> str:
    main = str(state.decay).capitalize()
    return main if state.policy.simplest == state.decay else f"{main}, with your rules"
