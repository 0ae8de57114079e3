"""The setting's controls, derived from the models and their parameters."""

from html import escape

from freshness.decay import MODELS
from freshness.page import scales
from freshness.page.state import State
from freshness.page.views.markup import button, radios, select_field, text_field
from freshness.parameters import SHARED, Parameter
from freshness.values.durations import to_words


def setting(state: State) -> str:
    model = MODELS[state.form["model"]]
    names = {name: name.capitalize() for name in MODELS}
    own = [_field(state, parameter) for parameter in model.own]
    if own:
        own[0] = f'<div id="scale">{own[0]}{_slider(state, model.own[0])}</div>'
    return (
        f'<div class="stack">{radios("setting.model", "Model", names, model.name, model.summary)}'
        f"{''.join(own)}{_presets(state)}{_more(state)}</div>"
    )


def _field(state: State, parameter: Parameter) -> str:
    name, default = parameter.name, parameter.default
    usual = "60d, 36h, 1y" if parameter.required else "off"
    return text_field(
        f"setting.{name}",
        parameter.label,
        state.form.get(name, ""),
        parameter.help,
        state.errors.get(name, ""),
        usual if default is None else parameter.show(default),
    )


def _slider(state: State, parameter: Parameter) -> str:
    days = state.decay.scale or scales.LONGEST
    return (
        f'<input id="slider" name="slider" type="range" max="{scales.STOPS}" autocomplete="off" '
        f'value="{round(scales.position(days) * scales.STOPS)}" '
        f'aria-label="{parameter.label} slider" aria-valuetext="{to_words(days)}">'
        f'<p class="hint ends" aria-hidden="true"><span>{to_words(scales.SHORTEST)}</span>'
        f"<span>{to_words(scales.LONGEST)}</span></p>"
    )


def _presets(state: State) -> str:
    choices = {"": "Choose a domain…"}
    choices |= {name: f"{name} ({preset.range})" for name, preset in scales.PRESETS.items()}
    preset = scales.PRESETS.get(state.preset)
    if preset and preset.half_life != state.form["half_life"]:
        preset = None
    hint = f"{preset.range.capitalize()}: {preset.reason}. Only a start." if preset else ""
    field = select_field("preset", "Starting point", choices, state.preset if preset else "", hint)
    return f'<div class="full-only">{field}</div>'


def _more(state: State) -> str:
    chosen = state.decay.to_dict()
    changed = ", ".join(f"{p.name} {chosen[p.name]}" for p in SHARED if p.name in chosen)
    in_error = any(parameter.name in state.errors for parameter in SHARED)
    pin = button("pin", "Unpin" if state.pinned else "Pin this setting", html='id="pin"')
    return (
        f'<details id="more" class="full-only"{" open" * in_error}>'
        f"<summary>More: {escape(changed) or 'grace, floor, blend, undated'}</summary>"
        f'<div class="stack">{"".join(_field(state, parameter) for parameter in SHARED)}</div>'
        f'</details><div class="bar full-only">{pin}<span class="hint">'
        f"{escape(str(state.pinned or 'to compare another'))}</span></div>"
    )
