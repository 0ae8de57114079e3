"""`freshness evaluate`."""

import math
from typing import Any

import click

from freshness.cli.judging import (
    METRIC_HELP,
    change_cells,
    labelled_options,
    print_breakdown,
    print_json,
    print_table,
    read_labelled,
)
from freshness.cli.setting import setting_from
from freshness.cli.terminal import printable, tell
from freshness.decay import NoDecay
from freshness.errors import FreshnessError
from freshness.policy import Policy, Setting
from freshness.tuning import Evaluation, evaluate
from freshness.tuning.metrics import USUAL_METRIC


@click.command("evaluate")
@click.option("--metric", metavar="NAME", multiple=True, help=f"Repeatable. {METRIC_HELP}")
@click.option(
    "--against", type=click.File("rb"), help="A setting file to compare with, in place of no decay."
)
@click.option(
    "--fail-under", type=float, metavar="FIGURE", help="Exit 1 if the first metric is below this."
)
@click.option(
    "--fail-if-worse", is_flag=True, help="Exit 1 if it is worse than no decay, or than --against."
)
@click.option(
    "--tolerance", type=float, metavar="DROP", help="As --fail-if-worse, but allow this much."
)
@labelled_options
def command(**options: Any) -> None:
    """Score one setting on labelled queries, beside no decay or another setting.

    Labels come from a relevance column, a column naming the expected document, or --qrels.

    \b
    Examples:
      freshness evaluate results.csv --half-life 90d --by intent
      freshness evaluate results.csv --qrels grades.qrels --model none --metric RR --metric P@5
      freshness evaluate results.csv --setting new.json --against old.json --fail-if-worse
    """
    minimum, tolerance = _limit(options, "fail_under"), _limit(options, "tolerance")
    if options["fail_if_worse"]:
        tolerance = tolerance or 0.0
    setting, against = setting_from(options), _against(options)
    results, qrels = read_labelled(options)
    results.require_fields(setting)
    results.require_fields(against)
    metrics = options["metric"] or [USUAL_METRIC]
    found = evaluate(results, setting, metrics, qrels, against=against, by=options["by"])
    failures = found.failures(minimum, tolerance)
    if options["format"] == "json":
        print_json(found.to_dict() | {"failures": failures})
    else:
        _print(found)
    for note in found.notes:
        tell(f"Note: {note}")
    for failure in failures:
        tell(f"Failed: {failure}")
    if failures:
        raise SystemExit(1)


def _limit(options: dict[str, Any], name: str) -> float | None:
    """A limit such as nan would let everything through."""
    limit: float | None = options[name]
    if limit is not None and not (math.isfinite(limit) and 0 <= limit <= 1):
        raise FreshnessError(f"Metrics run from 0 to 1, so {limit:g} is no limit", name)
    return limit


def _against(options: dict[str, Any]) -> Setting:
    if not options["against"]:
        return NoDecay()
    try:
        return Policy.from_json(options["against"].read(1_000_001)).simplest
    except FreshnessError as error:
        raise FreshnessError(str(error), "against") from None


def _print(found: Evaluation) -> None:
    names = "Setting", "No decay" if found.against == NoDecay() else "Against"
    click.echo(printable(f"Setting: {found.setting}"))
    if found.against != NoDecay():
        click.echo(printable(f"Against: {found.against}"))
    click.echo(f"Labelled queries: {len(found.per_query):,}\n")
    rows = [["", *names, "Change", "99% interval"]]
    for name, after in found.metrics.items():
        rows.append([name, *change_cells(found.baseline[name], after, found.intervals[name])])
    if (first := found.stale_at_1) and "Stale@1" not in found.metrics:
        rows.append(["Stale@1", *change_cells(first["baseline"], first["setting"], None)])
    print_table(rows)
    if found.breakdown:
        print_breakdown(found.breakdown, next(iter(found.metrics)), names)
