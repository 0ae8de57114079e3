"""The main decay's controls, derived from the models and their parameters, and the pin."""

from markupsafe import Markup

from freshness.axes import Axis
from freshness.decay import MODELS
from freshness.markup import NOTHING, attributes, html, join
from freshness.page.slider import PRESETS, STOPS
from freshness.page.state import State
from freshness.page.views.controls import (
    button,
    element_id,
    file_button,
    radios,
    select_field,
    text_field,
)
from freshness.parameters import SHARED, Parameter


def model(state: State) -> Markup:
    chosen = state.entries.form["model"]
    names = {name: name.capitalize() for name in MODELS}
    summary = MODELS[chosen].summary if chosen in MODELS else ""
    return radios("setting.model", "Model", names, chosen, summary, state.errors.get("model", ""))


def scale(state: State) -> Markup:
    """The main parameter, whose field has one name for every model.

    So what is typed during start-up, before the fields can change, goes to the model then chosen.
    """
    chosen = MODELS.get(state.entries.form["model"])
    if not chosen or not chosen.own:
        return NOTHING
    main = chosen.own[0]
    return parameter_field(state, main, name="scale") + _slider(state, main.label, chosen.axis)


def parameters(state: State) -> Markup:
    chosen = MODELS.get(state.entries.form["model"])
    others = [parameter_field(state, parameter) for parameter in (chosen.own[1:] if chosen else ())]
    return join([*others, _presets(state), _more(state)])


def parameter_field(state: State, parameter: Parameter, prefix: str = "", name: str = "") -> Markup:
    key, default = prefix + parameter.name, parameter.default
    return text_field(
        name or f"setting.{key}",
        parameter.label,
        state.entries.form.get(key, ""),
        "" if prefix else parameter.help,
        state.errors.get(key, ""),
        parameter.example or ("off" if default is None else parameter.show(default)),
        element_id(key),
    )


def _slider(state: State, label: str, axis: Axis) -> Markup:
    value = state.decay.scale if state.decay.axis is axis else None
    value = value or axis.high
    return html(
        '<input id="slider" name="slider" type="range" max="{stops}" autocomplete="off" '
        'value="{stop}" aria-label="{label} slider" aria-valuetext="{words}">'
        '<p class="hint ends" aria-hidden="true"><span>{low}</span><span>{high}</span></p>',
        stops=STOPS,
        stop=round(axis.position(value) * STOPS),
        label=label,
        words=axis.words(value),
        low=axis.words(axis.low),
        high=axis.words(axis.high),
    )


def _presets(state: State) -> Markup:
    choices = {"": "Choose a domain…"} | {n: f"{n} ({one.range})" for n, one in PRESETS.items()}
    main = state.decay.own[0].name if state.decay.own else ""
    typed = (main, state.entries.form.get(main))
    # The page opens on a half-life that happens to be a preset's, which nobody chose.
    chosen = next((name for name, one in PRESETS.items() if one[:2] == typed), "")
    chosen = chosen if chosen == state.entries.form.get("preset") else ""
    hint = (
        f"{PRESETS[chosen].range.capitalize()}: {PRESETS[chosen].reason}. Only a start."
        if chosen
        else ""
    )
    field = select_field("preset", "Starting point", choices, chosen, hint)
    return html('<div class="full-only">{field}</div>', field=field)


def _more(state: State) -> Markup:
    chosen = state.decay.to_dict()
    changed = ", ".join(f"{p.name} {chosen[p.name]}" for p in SHARED if p.name in chosen)
    wrong = " ".join(parameter.name for parameter in SHARED if parameter.name in state.errors)
    return html(
        '<details id="more" class="full-only"{unfold}><summary>More: {changed}</summary>'
        '<div class="stack">{fields}<div class="bar">{save}{load}</div></div></details>',
        unfold=attributes(data_unfold=wrong or None),
        changed=changed or "grace, floor, blend, setting file",
        fields=join(parameter_field(state, parameter) for parameter in SHARED),
        save=button("save.setting", "Download setting"),
        load=file_button("files.setting", "Load setting", "setting-file"),
    )


def pinning(state: State) -> Markup:
    pinned = state.entries.pinned
    differs = pinned is not None and (pinned != state.policy or bool(state.errors))
    return html(
        '{pin}{back}<span class="hint">{words}</span>',
        pin=button("pin", "Unpin" if pinned else "Pin this setting", id="pin"),
        back=button("pin.back", "Back to the pinned setting") if differs else NOTHING,
        words=f"Pinned: {pinned}" if pinned else "to compare another",
    )
