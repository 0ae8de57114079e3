"""The pieces that views share. Every argument is text and is escaped, unless it is named `html`."""

from collections.abc import Iterable, Mapping
from html import escape

from freshness.options import Option
from freshness.page.state import State


def number(value: float, digits: int = 4) -> str:
    """Four figures, and never 0.000 for something tiny: 0.7061, 0.001777, 1.8e-9."""
    if value and abs(value) < 1e-4:
        return f"{value:.1e}".replace("e-0", "e-")
    return f"{value:.{digits}g}" if abs(value) < 10**digits else f"{value:.6g}"


def shortened(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def title(state: State, row: int) -> str:
    """What to call a row of the results, escaped."""
    return escape(shortened(state.results.titles[row] or state.results.ids[row]))


def query_name(state: State, query: str) -> str:
    wording = state.results.query_texts.get(query)
    return shortened(f"{query}: {wording}" if wording else query or "Unnamed query", 90)


def button(action: str, label: str, value: object = "", html: str = "") -> str:
    """`html` is further attributes."""
    return (
        f'<button type="button" data-action="{action}" value="{escape(str(value))}" {html}>'
        f"{escape(label)}</button>"
    )


def element_id(name: str) -> str:
    return name.removeprefix("setting.").replace("_", "-").replace(".", "-")


def _field(name: str, label: str, control_html: str, hint: str, error: str) -> str:
    id = element_id(name)
    note = (
        f'class="error" role="alert">{escape(error)}' if error else f'class="hint">{escape(hint)}'
    )
    described = f'aria-describedby="{id}-note" aria-invalid="{str(bool(error)).lower()}"'
    control = control_html.replace(" ", f' id="{id}" name="{name}" {described} ', 1)
    return (
        f'<div><label for="{id}">{escape(label)}</label>{control}<p id="{id}-note" {note}</p></div>'
    )


def text_field(
    name: str,
    label: str,
    value: str,
    hint: str = "",
    error: str = "",
    usual: str = "",
    among: str = "",
) -> str:
    """`usual` is what a blank field stands for, and `among` the id of a list of suggestions."""
    control = (
        f'<input type="text" value="{escape(value)}" placeholder="{escape(usual)}" '
        f'autocomplete="off" autocapitalize="off" spellcheck="false"{among and f" list={among}"}>'
    )
    return _field(name, label, control, hint, error)


def options(choices: Mapping[str, str], chosen: str) -> str:
    return "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(label)}</option>'
        for value, label in choices.items()
    )


def select_field(
    name: str, label: str, choices: Mapping[str, str], chosen: str, hint: str = "", error: str = ""
) -> str:
    control = f'<select autocomplete="off">{options(choices, chosen)}</select>'
    return _field(name, label, control, hint, error)


def option_field(
    action: str, option: Option, value: str, usual: str, error: str, among: str = ""
) -> str:
    """A field for a declared option. Left blank, it shows `usual`, the value in effect."""
    name, label, hint, choices = option
    if not choices:
        return text_field(f"{action}.{name}", label, value, hint, error, usual, among)
    blank = "As found" if value else choices.get(usual, "Choose…")
    return select_field(f"{action}.{name}", label, {"": blank, **choices}, value, hint, error)


def radios(name: str, legend: str, choices: Mapping[str, str], chosen: str, hint: str = "") -> str:
    labels = "".join(
        f'<label><input type="radio" name="{name}" value="{escape(value)}" autocomplete="off"'
        f"{' checked' * (value == chosen)}>{escape(label)}</label>"
        for value, label in choices.items()
    )
    return (
        f'<fieldset><legend>{escape(legend)}</legend><div class="choices">{labels}</div>'
        f'<p class="hint">{escape(hint)}</p></fieldset>'
    )


def bullets(notes: Iterable[object]) -> str:
    items = "".join(f"<li>{escape(str(note))}</li>" for note in notes)
    return items and f'<ul class="notes">{items}</ul>'


def copyable(id: str, label: str, text: str) -> str:
    return (
        f'<div class="bar"><strong class="grow">{escape(label)}</strong>'
        f"{button('copy', 'Copy', id, f'class=primary aria-describedby={id}-name')}</div>"
        f'<span id="{id}-name" hidden>{escape(label)}</span>'
        f'<pre id="{id}" tabindex="0">{escape(text)}</pre>'
    )


def stale_badge(state: State) -> str:
    return '<span class="badge warn">Out of date</span> ' * state.stale
