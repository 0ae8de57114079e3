"""The buttons, fields and other pieces that views share."""

from collections.abc import Mapping

from markupsafe import Markup

from freshness.markup import NOTHING, attributes, html, join
from freshness.options import Option
from freshness.page.jobs import Job
from freshness.page.state import State


def button(action: str, label: object, value: object = "", **more: object) -> Markup:
    """`more` are further attributes. `data_repeat=True` lets a double click press it twice."""
    own = attributes(data_action=action, value=str(value), **more)
    return html('<button type="button"{own}>{label}</button>', own=own, label=label)


def file_button(action: str, label: str, id: str) -> Markup:
    return html(
        '<label class="button">{label}<input id="{id}" name="{action}" type="file"></label>',
        label=label,
        id=id,
        action=action,
    )


def element_id(name: str) -> str:
    return name.removeprefix("setting.").replace("_", "-").replace(".", "-")


def _described(name: str, id: str, error: str) -> Markup:
    return attributes(id=id, name=name, aria_describedby=f"{id}-note", aria_invalid=bool(error))


def _field(id: str, label: str, control: Markup, hint: str, error: str) -> Markup:
    return html(
        '<div><label for="{id}">{label}</label>{control}<p id="{id}-note"{kind}>{note}</p></div>',
        id=id,
        label=label,
        control=control,
        kind=attributes(class_="error", role="alert") if error else attributes(class_="hint"),
        note=error or hint,
    )


def text_field(
    name: str,
    label: str,
    value: str,
    hint: str = "",
    error: str = "",
    usual: str = "",
    id: str = "",
    **more: object,
) -> Markup:
    """It acts on each key. `usual` is what a blank field stands for."""
    id = id or element_id(name)
    control = html(
        '<input type="text"{own}{more} autocomplete="off" autocapitalize="off" spellcheck="false">',
        own=_described(name, id, error),
        more=attributes(value=value, placeholder=usual, **more),
    )
    return _field(id, label, control, hint, error)


def draft_field(
    state: State,
    name: str,
    label: str,
    value: str,
    hint: str = "",
    error: str = "",
    usual: str = "",
    among: str | None = None,
) -> Markup:
    """It acts on Enter or on being left. `among` is the id of a list of suggestions."""
    if draft := state.draft(name):
        value, error = draft.text, draft.error
    return text_field(name, label, value, hint, error, usual, data_draft=True, list=among)


def options(choices: Mapping[str, str], chosen: str) -> Markup:
    return join(
        html(
            '<option value="{value}"{chosen}>{label}</option>',
            value=value,
            chosen=attributes(selected=True) if value == chosen else NOTHING,
            label=label,
        )
        for value, label in choices.items()
    )


def select_field(
    name: str,
    label: str,
    choices: Mapping[str, str],
    chosen: str,
    hint: str = "",
    error: str = "",
    id: str = "",
) -> Markup:
    id = id or element_id(name)
    control = html(
        '<select{own} autocomplete="off">{options}</select>',
        own=_described(name, id, error),
        options=options(choices, chosen),
    )
    return _field(id, label, control, hint, error)


def option_field(action: str, option: Option, value: str, usual: str, error: str) -> Markup:
    """A field for a declared option. Left blank, it shows `usual`, the value in effect."""
    name = f"{action}.{option.name}"
    if not option.choices:
        return text_field(name, option.label, value, option.help, error, usual)
    blank = "As found" if value else option.choices.get(usual, "Choose…")
    choices = {"": blank, **option.choices}
    return select_field(name, option.label, choices, value, option.help, error)


def radios(
    name: str, legend: str, choices: Mapping[str, str], chosen: str, hint: str = "", error: str = ""
) -> Markup:
    labels = (
        html(
            '<label><input type="radio"{own} autocomplete="off">{label}</label>',
            own=attributes(name=name, value=value, checked=value == chosen),
            label=label,
        )
        for value, label in choices.items()
    )
    return html(
        '<fieldset><legend>{legend}</legend><div class="choices">{labels}</div>'
        '<p class="{kind}">{note}</p></fieldset>',
        legend=legend,
        labels=join(labels),
        kind="error" if error else "hint",
        note=error or hint,
    )


def checkbox(name: str, label: str, checked: bool, hint: str) -> Markup:
    return html(
        '<div><label><input type="checkbox" value="1"{own}> {label}</label>'
        '<p class="hint">{hint}</p></div>',
        own=attributes(id=element_id(name), name=name, checked=checked),
        label=label,
        hint=hint,
    )


def problem(message: object) -> Markup:
    return html('<p class="problem" role="alert">{message}</p>', message=message)


def copyable(id: str, label: str, text: str) -> Markup:
    return html(
        '<div class="bar"><strong id="{id}-name" class="grow">{label}</strong>{copy}</div>'
        '<pre id="{id}" tabindex="0">{text}</pre>',
        id=id,
        label=label,
        copy=button("copy", "Copy", id, class_="primary", aria_describedby=f"{id}-name"),
        text=text,
    )


def progress(name: str, job: Job[object], label: str) -> Markup:
    """The bar of the job with this name, which moves without a redraw."""
    return html(
        '<progress id="progress-{name}" value="{done:.2f}" aria-label="{label}"></progress>',
        name=name,
        done=job.progress,
        label=label,
    )


def stale_badge(state: State) -> Markup:
    return html('<span class="badge warn">Out of date</span> ') if state.obstacle else NOTHING
