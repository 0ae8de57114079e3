"""`freshness evaluate`."""

from typing import Any

import click

from freshness.cli.labels import (
    METRIC_HELP,
    labelled_options,
    print_json,
    print_table,
    read_labelled,
)
from freshness.cli.setting import setting_from
from freshness.cli.terminal import tell
from freshness.policy import Policy
from freshness.tuning import evaluate


@click.command("evaluate")
@click.option("--metric", metavar="NAME", multiple=True, help=f"Repeatable. {METRIC_HELP}")
@labelled_options
def command(**options: Any) -> None:
    """Score one setting on labelled queries, beside no decay.

    Labels come from a relevance column, a column naming the expected document, or --qrels.

    \b
    Examples:
      freshness evaluate results.csv --half-life 90d
      freshness evaluate results.csv --qrels grades.qrels --model none --metric RR --metric P@5
    """
    decay = Policy.of(setting_from(options)).decay
    results, qrels = read_labelled(options)
    found = evaluate(results, decay, options["metric"] or ["nDCG@10"], qrels)
    if options["format"] == "json":
        print_json(found.to_dict())
    else:
        rows = [["", "Setting", "No decay", "Change"]]
        for name, after in found.metrics.items():
            before = found.baseline[name]
            rows.append([name, f"{after:.4f}", f"{before:.4f}", f"{after - before:+.4f}"])
        click.echo(f"Setting: {decay}\nLabelled queries: {len(found.per_query):,}\n")
        print_table(rows)
    for note in found.notes:
        tell(f"Note: {note}")
