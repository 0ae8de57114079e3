"""What `evaluate` and `tune` share: results with their labels, and how figures are printed."""

import json
from collections.abc import Sequence
from typing import Any

import click

from freshness.cli.input import input_options, read_input
from freshness.cli.setting import F, setting_options
from freshness.cli.terminal import printable
from freshness.reading import decode, load
from freshness.results import Results
from freshness.tuning import METRICS, Breakdown, read_qrels
from freshness.tuning.metrics import USUAL_METRIC
from freshness.tuning.qrels import Qrels

METRIC_HELP = f"One of {', '.join(METRICS)}, with @k for the top k only.  [default: {USUAL_METRIC}]"
_OPTIONS = (
    click.option(
        "--format", type=click.Choice(["table", "json"]), default="table", show_default=True
    ),
    click.option("--by", metavar="FIELD", help="Figures for each value of this field."),
    click.option(
        "--qrels",
        type=click.File("rb"),
        help="TREC qrels, laid over any labels in FILE. A grade of -1 means outdated.",
    ),
)


def labelled_options(command: F) -> F:
    """Add FILE and how to read it, the setting, --qrels, --by and --format."""
    command = setting_options(input_options(command))
    for add in _OPTIONS:
        command = add(command)
    return command


def read_labelled(options: dict[str, Any]) -> tuple[Results, Qrels | None]:
    qrels = None
    if file := options["qrels"]:
        qrels = read_qrels(decode(load(file, "The qrels file"), options["encoding"]))
    return read_input(options).results, qrels


def print_json(data: dict[str, Any]) -> None:
    click.echo(json.dumps(data, indent=2))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Figures aligned to the right, after a first column of names."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        cells = [name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]
        click.echo(printable("  ".join(cells).rstrip()))


def change_cells(before: float, after: float, interval: tuple[float, float] | None) -> list[str]:
    """The columns Setting, Baseline, Change and 99% interval."""
    reach = f"{interval[0]:+.4f} to {interval[1]:+.4f}" if interval else ""
    return [f"{after:.4f}", f"{before:.4f}", f"{after - before:+.4f}", reach]


def print_breakdown(breakdown: Breakdown, metric: str, names: tuple[str, str]) -> None:
    """`names` head the columns of the setting and of the baseline."""
    whose = " of the relevant hits" if breakdown.by_answer else ""
    click.echo(printable(f"\n{metric} by {breakdown.field}{whose}:"))
    rows = [["", "Queries", *names, "Change", "99% interval", ""]]
    for value, queries, before, after, interval, hurt in breakdown.groups:
        name, cells = " ".join(value.split())[:40], change_cells(before, after, interval)
        rows.append([name, f"{queries:,}", *cells, "hurt" if hurt else ""])
    print_table(rows)
