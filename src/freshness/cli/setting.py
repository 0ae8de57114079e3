"""The options that describe a setting, shared by the subcommands."""

import re
import shlex
from collections.abc import Callable
from typing import Any, TypeVar

import click

from freshness.cli.terminal import flag
from freshness.decay import MODELS, Decay, NoDecay
from freshness.errors import FreshnessError, quoted
from freshness.parameters import PARAMETERS, PERIOD_COST, SHARED, UNDATED
from freshness.policy import Policy, Rule, Setting

F = TypeVar("F", bound=Callable[..., Any])

RULE_HELP = (
    "Another decay for some rows: doc_type=news:3d, doc_type=faq,policy:none, or "
    "'doc_type=offer:step 90d penalty=0.5'. Repeatable; the first match wins."
)
_POLICY_OPTIONS = (
    click.option("--rule", metavar="MATCH:DECAY", multiple=True, help=RULE_HELP),
    click.option(
        "--versions", metavar="FIELD", help="Hits that share it are one thing: the newest wins."
    ),
    click.option(
        "--outdated",
        metavar="FIELD",
        help="Puts a hit last if it is set, is a date that has passed, or matches FIELD=VALUE.",
    ),
    click.option(
        "--periods/--no-periods",
        default=None,
        help="Rank by distance from a period that the query names.",
    ),
    click.option("--period-cost", metavar="VALUE", help=f"{PERIOD_COST.help}  [default: 7%]"),
    click.option(
        "--setting",
        type=click.File("rb"),
        help="A whole policy as JSON. The options above change parts of it.",
    ),
)
_PARTS = ("versions", "outdated", "periods", "period_cost")


def setting_options(command: F) -> F:
    """Add --model, an option for each parameter, and those of a policy."""
    for add in reversed(_POLICY_OPTIONS):
        command = add(command)
    for parameter in reversed(PARAMETERS.values()):
        default = "" if parameter.default is None else parameter.show(parameter.default)
        note = f"  [default: {default}]" if default else ""
        add = click.option(flag(parameter.name), metavar="VALUE", help=parameter.help + note)
        command = add(command)
    about = "The curve.  [default: exponential; power with --cost; none with only rules]"
    return click.option("--model", type=click.Choice(list(MODELS)), help=about)(command)


def given_decay(options: dict[str, Any]) -> dict[str, str]:
    """The model and parameters that the user gave as options."""
    return {name: options[name] for name in ("model", *PARAMETERS) if options[name] is not None}


def setting_from(options: dict[str, Any], otherwise: Decay | None = None) -> Setting:
    """The setting file with the options laid over it, or the options alone.

    `otherwise` is the main decay to take where neither gives a main parameter.
    """
    given = given_decay(options)
    if "cost" in given:
        given.setdefault("model", "power")
    parts = {name: options[name] for name in _PARTS if options[name] is not None}
    if "model" not in given and (parts or options["rule"]):
        otherwise = otherwise or NoDecay()  # rules alone make a setting
    if options["setting"]:
        policy = Policy.from_json(options["setting"].read(1_000_001))
        stored = policy.decay.to_dict()
        if (
            given.get("model", policy.decay.name) != policy.decay.name
        ):  # only shared ones carry over
            stored = {p.name: stored[p.name] for p in SHARED if p.name in stored}
        policy = policy.replace(decay=Decay.from_dict(stored | given))
    elif otherwise and given.keys() <= {"model", "undated"}:
        policy = Policy(otherwise.replace(undated=given.get("undated")))
    else:
        policy = Policy(Decay.from_dict(given))
    rules = dict(_rule(text, given.get("undated")) for text in options["rule"])
    parts |= {name: None for name in ("versions", "outdated") if parts.get(name) == "none"}
    kept = {str(match): decay for match, decay in policy.rules if str(match) not in rules}
    policy = policy.replace(rules=rules | kept, **parts)
    if "period_cost" in parts and not policy.periods:
        raise FreshnessError("A period's cost has no effect without --periods", "period_cost")
    return policy.simplest


def _rule(text: str, undated: str | None) -> tuple[str, Decay]:
    """`MATCH:[MODEL] [SCALE] [NAME=VALUE…]`. Without a model, 3d is a half-life and 4% a cost."""
    match, colon, rest = text.rpartition(":")
    words = rest.split()
    if not colon or not words:
        raise FreshnessError(f"{quoted(text)} is not a rule such as doc_type=news:3d", "rule")
    model = "power" if words[0].endswith("%") else "exponential"
    if words[0] in MODELS:
        model = words.pop(0)
    elif re.fullmatch(r"0?[.,]\d+", words[0]):
        message = f"In the rule {quoted(text)}, write a cost such as 4% or a half-life such as 3d"
        raise FreshnessError(message, "rule")
    pairs = (word.split("=", 1) for word in words if "=" in word)
    named = {"undated": undated} | {name.replace("-", "_"): value for name, value in pairs}
    scale = " ".join(word for word in words if "=" not in word)
    try:
        return match, MODELS[model](*[scale] if scale else [], **named)
    except FreshnessError as error:
        raise FreshnessError(f"In the rule {quoted(text)}: {error}", "rule") from None


def _rule_text(rule: Rule, main: Decay) -> str:
    model, *parameters = rule.decay.to_dict().items()
    if rule.decay.undated == UNDATED.default != main.undated:  # or it would follow --undated
        parameters.append((UNDATED.name, UNDATED.default))
    words = [model[1], *(f"{name}={value}" for name, value in parameters)]
    return f"{rule.match}:{' '.join(words)}"


def options_for(setting: Setting) -> str:
    """The options that give this setting, quoted for a shell."""
    policy = Policy.of(setting)
    pairs = list(policy.decay.to_dict().items())
    pairs += [("rule", _rule_text(rule, policy.decay)) for rule in policy.rules]
    pairs += [(name, value) for name in _PARTS[:2] if (value := getattr(policy, name))]
    if policy.periods and policy.period_cost != PERIOD_COST.default:
        pairs.append((PERIOD_COST.name, PERIOD_COST.show(policy.period_cost)))
    words = [word for name, value in pairs for word in (flag(name), value)]
    return shlex.join([*words, "--periods"] if policy.periods else words)
