"""The policy's controls, chosen from the user's own fields and values."""

import json

from markupsafe import Markup

from freshness.axes import percent
from freshness.decay import MODELS, NoDecay
from freshness.errors import FreshnessError
from freshness.markup import NOTHING, attributes, html, join
from freshness.page.form import rule_keys
from freshness.page.state import State
from freshness.page.views.controls import (
    button,
    checkbox,
    element_id,
    options,
    select_field,
    text_field,
)
from freshness.page.views.setting import parameter_field
from freshness.page.views.wording import counted, shortened
from freshness.parameters import PERIOD_COST, SHARED
from freshness.values.matching import FieldMatch, spelling


def rules(state: State) -> Markup:
    """Each part shows only if it is in use, or if the results have a field for it."""
    form, found = state.entries.form, state.rule_fields
    keys = rule_keys(form)
    parts = [_rule(state, key) for key in keys]
    if found.types:
        parts.append(_new_rule(found.types))
    if error := state.errors.get("rule"):
        parts.append(html('<p class="error" role="alert">{error}</p>', error=error))
    if found.versions or form.get("versions"):
        hint = "Of hits that share this field, all but the newest go last."
        parts.append(_field_choice(state, "versions", "Newest version wins", found.versions, hint))
    if found.outdated or form.get("outdated"):
        hint = "A hit goes last if this field is set, or is a date that has passed."
        parts.append(
            _field_choice(state, "outdated", "Superseded or expired", found.outdated, hint)
        )
    if found.periods or form.get("periods") or form.get("period_cost"):
        parts.append(_periods(state))
    if not parts:
        return NOTHING

    in_use = [counted(len(keys), "type")] if keys else []
    in_use += [name for name in ("versions", "outdated", "periods") if form.get(name)]
    offered = {"by type": found.types, "versions": found.versions, "outdated": found.outdated}
    on_offer = [name for name, some in (offered | {"periods": found.periods}).items() if some]
    wrong = [name for name in state.errors if name.startswith(("rule", "outdated", "period"))]
    return html(
        '<details id="policy"{unfold}><summary>{summary}</summary>'
        '<div class="stack">{parts}</div></details>',
        unfold=attributes(data_unfold=" ".join(in_use + wrong) or None),
        summary=f"Rules: {', '.join(in_use)}" if in_use else f"Add rules: {', '.join(on_offer)}",
        parts=join(parts),
    )


def _rule(state: State, key: str) -> Markup:
    form, prefix = state.entries.form, f"{key}."
    try:
        match = FieldMatch.parse(form[key])
    except FreshnessError:  # only a link can bring such a rule
        match = FieldMatch(form[key])
    chosen = set(map(spelling, match.values))
    others = state.rule_fields.types.get(match.field, []) if match.values else []
    values = [*match.values, *(value for value in others if spelling(value) not in chosen)]
    order = {spelling(value): place for place, value in enumerate(others)}
    chips = (
        button(f"rule_value.{key}", shortened(v, 24), json.dumps(v), aria_pressed=v in match.values)
        for v in sorted(values, key=lambda value: order.get(spelling(value), -1))
    )
    models = {NoDecay.name: "Never decays"} | {
        n: n.capitalize() for n, m in MODELS.items() if m.own
    }
    name = form.get(f"{prefix}model", "exponential")
    own = MODELS[name].own if name in MODELS else ()
    parameters = [*own, *(one for one in SHARED if prefix + one.name in form)]
    error = state.errors.get(key) or state.errors.get(f"{prefix}model", "")
    id = element_id(f"{prefix}model")
    return html(
        '<fieldset class="rule"><legend>Where <code>{field}</code> is{set}</legend>{remove}'
        '<div class="chips">{chips}</div><div class="pair">{model}{fields}</div></fieldset>',
        field=shortened(match.field, 40),
        set="" if match.values else " set",
        remove=button(f"remove_rule.{key}", "×", class_="icon", aria_label=f"Remove rule {match}"),
        chips=join(chips),
        model=select_field(f"rule_model.{key}", "Decay", models, name, error=error, id=id),
        fields=join(parameter_field(state, parameter, prefix) for parameter in parameters),
    )


def _new_rule(types: dict[str, list[str]]) -> Markup:
    groups = (
        html(
            '<optgroup label="{field}">{values}</optgroup>',
            field=field,
            values=options({json.dumps([field, value]): value for value in values}, ""),
        )
        for field, values in types.items()
    )
    return html(
        '<div><label for="add-rule">Give a type its own decay</label>'
        '<select id="add-rule" name="add_rule" autocomplete="off">'
        '<option value="" selected>Choose a value…</option>{groups}</select></div>',
        groups=join(groups),
    )


def _field_choice(state: State, name: str, label: str, fields: list[str], hint: str) -> Markup:
    chosen = state.entries.form.get(name, "")
    choices = {"": "Off"} | {field: field for field in [*fields, chosen] if field}
    if name == "outdated":  # a status, such as `status=archived`, may say so too
        for field, values in state.rule_fields.types.items():
            for value in values if field not in fields else ():
                choices[str(FieldMatch(field, (value,)))] = f"{field} is {value}"
    return select_field(f"setting.{name}", label, choices, chosen, hint, state.errors.get(name, ""))


def _periods(state: State) -> Markup:
    form = state.entries.form
    hint = "For “in May 2023”, distance from that month counts in place of age."
    switch = checkbox(
        "setting.periods", "Use periods that queries name", bool(form.get("periods")), hint
    )
    if not (form.get("periods") or form.get("period_cost")):
        return switch
    cost = text_field(
        "setting.period_cost",
        PERIOD_COST.label,
        form.get("period_cost", ""),
        "For each doubling of that distance.",
        state.errors.get("period_cost", ""),
        percent(PERIOD_COST.default),
    )
    return join([switch, cost])
