"""`freshness export`."""

import json
import re
from typing import Any

import click

from freshness.cli.input import input_options, read_input
from freshness.cli.setting import F, setting_from, setting_options
from freshness.cli.terminal import flag, tell
from freshness.errors import FreshnessError
from freshness.export import EXPORT_OPTIONS, TARGETS, ExportOptions, export
from freshness.policy import Policy
from freshness.reading import READ_OPTIONS

_READ = {option.name for option in READ_OPTIONS}
_EXPORT = {option.name for option in EXPORT_OPTIONS}

EXAMPLES = f"""TARGET is one of {", ".join(TARGETS)}.

\b
Examples:
  freshness export qdrant response.json --half-life 60d --collection articles
  freshness export pgvector --half-life 1y --floor 0.5 --date-field updated_at --depth 40
  freshness export opensearch --model linear --cutoff 90d --format json
"""


def _export_options(command: F) -> F:
    for name, _, help, choices in reversed(EXPORT_OPTIONS):
        if name not in _READ:
            kind = click.Choice(list(choices)) if choices else None
            command = click.option(flag(name), type=kind, help=help)(command)
    return command


@click.command(epilog=EXAMPLES)
@click.argument("target", type=click.Choice(list(TARGETS)), metavar="TARGET")
@setting_options
@_export_options
@input_options
@click.option(
    "--format",
    type=click.Choice(["text", "json"]),
    default="text",
    show_default=True,
    help="Code to paste, or just the request body where the target has one.",
)
def command(target: str, format: str, **options: Any) -> None:
    """Print the query or code that applies a setting in your pipeline.

    FILE is a response from your search. With it, the date fields, score kind and depth are as
    found there, and the export is checked against its scores.
    """
    decay = Policy.of(setting_from(options)).decay
    results, names = None, _EXPORT
    if options["file"]:
        # The reading options describe FILE, and the export then follows what was read.
        results, names = read_input(options).results, _EXPORT - _READ | {"now"}
    elif stray := sorted(name for name in _READ - _EXPORT if options[name] is not None):
        raise FreshnessError("This option describes FILE, but none was given", stray[0])
    done = export(target, decay, ExportOptions(**{name: options[name] for name in names}), results)

    text, notes = done.text, done.notes
    if format == "json" and done.body is None:
        notes = [*notes, "This export has no request body, so here is its text."]
    elif format == "json":
        text = json.dumps(done.body, indent=2) + "\n"
        holes = ", ".join(sorted(set(re.findall(r'"(\{\{.*?\}\})"', text))))
        notes = [*notes, f"Fill in on each request: {holes}."] if holes else notes
    click.echo(text, nl=False)
    for note in notes:
        tell(f"Note: {note}")


next(parameter for parameter in command.params if parameter.name == "file").required = False
