"""The FILE argument and the options for reading it, shared by the subcommands."""

from typing import Any

import click

from freshness.cli.setting import F
from freshness.cli.terminal import flag, tell
from freshness.reading import READ_OPTIONS, Reading, ReadOptions, load, read
from freshness.reading.date_fields import date_ranges


def input_options(command: F) -> F:
    """Add FILE and an option for each part of how it is read."""
    for option in reversed(READ_OPTIONS):
        metavar = "FIELD" if option.name.endswith("_field") else "VALUE"
        command = click.option(flag(option.name), metavar=metavar, help=option.help)(command)
    return click.argument("file", type=click.File("rb"))(command)


def read_input(options: dict[str, Any]) -> Reading:
    """Read FILE, and say on standard error how it was read."""
    given = ReadOptions(**{option.name: options[option.name] for option in READ_OPTIONS})
    reading = read(load(options["file"]), given)
    tell(_summary(reading))
    used = reading.used["date_field"].split(",")
    unused = [path for path in reading.date_paths if path not in used]
    if others := date_ranges(reading.results, unused):
        tell(f"Other dates: {', '.join(map(str, others))}.")
    for skipped in reading.skipped:
        tell(f"Skipped {skipped}.")
    for notice in reading.notices:
        tell(f"Note: {notice}")
    return reading


def _summary(reading: Reading) -> str:
    rows, queries = len(reading.results.ids), len(reading.results.queries)
    count = "1 row" if rows == 1 else f"{rows:,} rows"
    if queries > 1:
        count += f" in {queries:,} queries"
    used = [
        f"{option.label.lower()}: {reading.used[option.name]}"
        for option in READ_OPTIONS
        if reading.used[option.name] and option.name != "input_format"
    ]
    return f"Read {count} as {reading.format} ({'; '.join(used)})."
