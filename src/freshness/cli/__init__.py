"""The `freshness` command. Each subcommand is the `command` of the module with its name."""

import sys
from importlib import import_module
from typing import Any

import click

from freshness.cli.terminal import flag, printable
from freshness.errors import FreshnessError, Question

COMMANDS = ("serve", "site", "rerank", "evaluate", "tune", "export")


class Refusal(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Imports only the subcommand that runs, and turns bad input into exit code 2."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        if sys.stdout is None:
            raise click.ClickException("Standard output is closed, so there is nowhere to write")
        try:
            return super().invoke(ctx)
        except FreshnessError as error:
            lines = [str(error)]
            option = flag(error.option or "")
            if isinstance(error, Question):
                lines.append(f"Say which with {option}:")
                lines += [
                    f"  {option} {value:<18}{label}" for value, label in error.choices.items()
                ]
            elif error.option:
                lines[0] += f" (see {option})"
            raise Refusal(printable("\n".join(lines))) from None
        except OSError as error:
            if isinstance(error, BrokenPipeError):  # as after `| head`, which click ends quietly
                raise
            raise click.ClickException(error.strerror or str(error)) from None


@click.group(cls=Commands, invoke_without_command=True)
@click.version_option(package_name="freshness-decay")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Fold document age into vector-search rankings. With no command, serves the page."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(import_module(f"{__name__}.serve").command)
