"""The FILE argument and the options for reading it, shared by the subcommands."""

import io
import os
from contextlib import suppress
from typing import Any, BinaryIO

import click

from freshness.cli.setting import F
from freshness.cli.terminal import flag, tell
from freshness.reading import COMMAND_LIMITS, READ_OPTIONS, Reading, ReadOptions, read

_PIECE = 2**20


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
    rows, queries = len(reading.results.ids), len(reading.results.queries)
    count = f"{rows:,} row{'s' * (rows > 1)}" + f" in {queries:,} queries" * (queries > 1)
    used = (
        f"{o.label.lower()}: {reading.used[o.name]}" for o in READ_OPTIONS if reading.used[o.name]
    )
    tell(f"Read {count} as {reading.format} ({'; '.join(used)}).")
    unused = [
        path for path in reading.date_paths if path not in reading.used["date_field"].split(",")
    ]
    if others := [str(found) for found in map(reading.measure, unused) if found]:
        tell(f"Other dates: {', '.join(others)}.")
    for skipped in reading.skipped:
        tell(f"Skipped {skipped}.")
    for notice in reading.notices:
        tell(f"Note: {notice}")
    return reading


def load(file: BinaryIO, what: str = "The input") -> bytes:
    """A file's bytes, or a quick refusal if it is over the limit."""
    with suppress(OSError):  # a stream has no size until it is read
        COMMAND_LIMITS.check_size(os.fstat(file.fileno()).st_size, what)
    # In pieces, because asking for as much as the limit would reserve that much memory.
    content = io.BytesIO()
    while piece := file.read(_PIECE):
        content.write(piece)
        COMMAND_LIMITS.check_size(content.tell(), what)
    return content.getvalue()
