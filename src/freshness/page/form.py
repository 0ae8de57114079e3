"""A policy as flat text fields, which is how the page's controls and its links both hold it.

The main decay's fields go by their own names. Rule 1 has its rows in `rule.1` and its decay in
`rule.1.model`, `rule.1.half_life` and so on.
"""

import re
from collections.abc import Mapping

from freshness.axes import SHARE
from freshness.decay import MODELS, Decay
from freshness.errors import FreshnessError, quoted
from freshness.parameters import PARAMETERS, PERIOD_COST, SHARED
from freshness.policy import Policy, Rule, Setting
from freshness.values.matching import FieldMatch

Form = Mapping[str, str]

# What each model's own fields hold until the user types in them.
OPENING_FORM = {
    "model": "exponential",
    "half_life": "60d",
    "cutoff": "180d",
    "penalty": "0.3",
    "cost": "2%",
}
_SWITCHES = ("versions", "outdated", "periods", "period_cost")
_RULE = re.compile(r"rule\.\d{1,4}")


def is_field(name: str) -> bool:
    return name in ("model", *PARAMETERS, *_SWITCHES) or bool(_RULE.match(name))


def under(form: Form, prefix: str) -> dict[str, str]:
    """The fields whose names start with the prefix, without it."""
    return {n.removeprefix(prefix): text for n, text in form.items() if n.startswith(prefix)}


def rule_keys(form: Form) -> list[str]:
    """Such as `rule.1`, in the order in which the rules apply."""
    return sorted(filter(_RULE.fullmatch, form), key=lambda key: int(key.removeprefix("rule.")))


def to_form(setting: Setting) -> dict[str, str]:
    """Only the fields that are not at their defaults."""
    policy = Policy.of(setting)
    form = policy.decay.to_dict()
    for number, rule in enumerate(policy.rules, 1):
        form[f"rule.{number}"] = str(rule.match)
        form |= {f"rule.{number}.{name}": text for name, text in rule.decay.to_dict().items()}
    switches = {"versions": policy.versions, "outdated": policy.outdated}
    form |= {name: field for name, field in switches.items() if field}
    if policy.periods:
        form["periods"] = "1"
    if policy.period_cost != PERIOD_COST.default:
        form["period_cost"] = PERIOD_COST.show(policy.period_cost)
    return form


def filled_in(form: Form, setting: Setting) -> dict[str, str]:
    """The form with this setting in it. What the other models' own fields hold is kept."""
    own = {parameter.name for parameter in MODELS[Policy.of(setting).decay.name].own}
    others = {name: form[name] for name in OPENING_FORM if name in form and name not in own}
    fields = to_form(setting)
    costs = {n: SHARE.text(float(text)) for n, text in fields.items() if n.endswith("cost")}
    return OPENING_FORM | others | fields | costs


def read_form(form: Form) -> tuple[Policy | None, dict[str, str]]:
    """The policy, or else a message for each field that is wrong."""
    errors: dict[str, str] = {}
    decay, rules = _read_decay(form, "", errors), []
    for key in rule_keys(form):
        try:
            match = FieldMatch.parse(form[key])
        except FreshnessError as error:
            errors[key] = str(error)
            continue
        if own := _read_decay(form, f"{key}.", errors):
            rules.append(Rule(match, own))
    if errors or decay is None:
        return None, errors
    try:
        policy = Policy(
            decay,
            rules=rules,
            versions=form.get("versions") or None,
            outdated=form.get("outdated") or None,
            periods=bool(form.get("periods")),
            period_cost=form.get("period_cost"),
        )
    except FreshnessError as error:
        return None, {error.option or "rule": str(error)}
    return policy, {}


def _read_decay(form: Form, prefix: str, errors: dict[str, str]) -> Decay | None:
    name = form.get(f"{prefix}model", OPENING_FORM["model"])
    if name not in MODELS:
        errors[f"{prefix}model"] = f"There is no model called {quoted(name)}"
        return None
    parameters, values = MODELS[name].own + SHARED, {}
    for parameter in parameters:
        try:
            values[parameter.name] = parameter.read(form.get(prefix + parameter.name))
        except FreshnessError as error:
            errors[prefix + parameter.name] = str(error)
    return MODELS[name](**values) if len(values) == len(parameters) else None


def without_refusal(policy: Policy) -> Policy:
    """The same, but ranking undated rows as the oldest where it would refuse them."""

    def lenient(decay: Decay) -> Decay:
        return decay.replace(undated="oldest") if decay.undated == "error" else decay

    rules = [Rule(rule.match, lenient(rule.decay)) for rule in policy.rules]
    return policy.replace(decay=lenient(policy.decay), rules=rules)
