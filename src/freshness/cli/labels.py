"""What `evaluate` and `tune` share: labelled input, and how figures are printed."""

import json
from collections.abc import Sequence
from typing import Any

import click

from freshness.cli.input import input_options, read_input
from freshness.cli.setting import F, setting_options
from freshness.cli.terminal import printable
from freshness.reading import decode
from freshness.results import Results
from freshness.tuning import METRICS, read_qrels
from freshness.tuning.qrels import Qrels

METRIC_HELP = f"One of {', '.join(METRICS)}, with @k for the top k only.  [default: nDCG@10]"


def labelled_options(command: F) -> F:
    """Add FILE and how to read it, the setting, --qrels and --format."""
    command = setting_options(input_options(command))
    formats = click.Choice(["table", "json"])
    command = click.option("--format", type=formats, default="table", show_default=True)(command)
    about = "TREC qrels, laid over any labels in FILE. A grade of -1 means outdated."
    return click.option("--qrels", type=click.File("rb"), help=about)(command)


def read_labelled(options: dict[str, Any]) -> tuple[Results, Qrels | None]:
    file = options["qrels"]
    qrels = read_qrels(decode(file.read(), options["encoding"])) if file else None
    return read_input(options).results, qrels


def print_json(data: dict[str, Any]) -> None:
    click.echo(json.dumps(data, indent=2))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Figures aligned to the right, after a first column of names."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        cells = [name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
        click.echo(printable("  ".join(cells).rstrip()))
