"""The options that describe a setting, shared by the subcommands."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from freshness.cli.terminal import flag
from freshness.decay import MODELS, Decay
from freshness.parameters import PARAMETERS

F = TypeVar("F", bound=Callable[..., Any])


def setting_options(command: F) -> F:
    """Add --model and an option for each parameter."""
    for parameter in reversed(PARAMETERS.values()):
        default = "" if parameter.default is None else parameter.show(parameter.default)
        note = f"  [default: {default}]" if default else ""
        add = click.option(flag(parameter.name), metavar="VALUE", help=parameter.help + note)
        command = add(command)
    choice = click.Choice(list(MODELS))
    return click.option("--model", type=choice, help="The curve.  [default: exponential]")(command)


def given_setting(options: dict[str, Any]) -> dict[str, str]:
    """Those of the options above that the user gave."""
    return {name: options[name] for name in ("model", *PARAMETERS) if options[name] is not None}


def decay_from(options: dict[str, Any]) -> Decay:
    return Decay.from_dict(given_setting(options))
