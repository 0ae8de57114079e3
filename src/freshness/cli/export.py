"""`freshness export`."""

import json
import re
from typing import Any

import click

from freshness.cli.hosting import SITE
from freshness.cli.input import input_options, read_input
from freshness.cli.setting import F, setting_from, setting_options
from freshness.cli.terminal import flag, tell
from freshness.errors import FreshnessError
from freshness.export import EXPORT_OPTIONS, TARGETS, Export, ExportOptions, export, install_line
from freshness.reading import READ_OPTIONS
from freshness.release import WHEEL

_READ = {option.name for option in READ_OPTIONS}
_EXPORT = {option.name for option in EXPORT_OPTIONS}

EXAMPLES = f"""TARGET is one of {", ".join(TARGETS)}.

\b
Examples:
  freshness export qdrant response.json --half-life 60d --collection articles
  freshness export pgvector --half-life 1y --floor 0.5 --date-field updated_at --depth 40
  freshness export opensearch --model linear --cutoff 90d --format json
  freshness export javascript results.json --setting setting.json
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

    FILE is a response from your search. With it, the export decays that same search, with the date
    fields, score kind and depth found there. Without it, the export writes a plain vector search.
    """
    setting = setting_from(options)
    results, names = None, _EXPORT
    if options["file"]:
        # The reading options describe FILE, and the export then follows what was read.
        results, names = read_input(options).results, _EXPORT - _READ | {"now"}
        results.require_fields(setting)
    elif stray := sorted(name for name in _READ - _EXPORT if options[name] is not None):
        raise FreshnessError("This option describes FILE, but none was given", stray[0])
    given = ExportOptions(**{name: options[name] for name in names})
    done = export(target, setting, given, results)

    text, needs, notes = done.text, list(done.needs), list(done.notes)
    if format == "json" and done.body is not None:
        text = json.dumps(done.body, indent=2) + "\n"
        notes += _body_notes(text, done)
    elif format == "json":
        notes.append("This export has no request body, so here is its text.")
    if text is done.text and done.imports_library:
        needs.insert(0, _installing(target))
    if results:
        notes += results.unmatched(setting)
    click.echo(text, nl=False)
    for heading, lines in {"Needs": needs, "Left out": done.left_out, "Note": notes}.items():
        for line in lines:
            tell(f"{heading}: {line}")


def _body_notes(text: str, done: Export) -> list[str]:
    notes = ["Unlike the text, a body cannot check that its hits have dates."]
    if holes := ", ".join(sorted(set(re.findall(r'"(\{\{.*?\}\})"', text)))):
        notes.append(f"Fill in on each request: {holes}.")
    if "{{search}}" in text:
        notes.append(f"The search is your own, as a prefetch with a limit of {done.used['depth']}.")
    return notes


def _installing(target: str) -> str:
    if (wheel := SITE / WHEEL).exists():
        return f"The library, wherever this runs: {install_line(str(wheel), target)}"
    line = install_line(f"./{WHEEL}", target)
    return f"The library, wherever this runs. With the wheel from the page's Export view: {line}"


next(parameter for parameter in command.params if parameter.name == "file").required = False
