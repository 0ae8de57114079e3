"""`freshness tune`."""

import sys
from typing import Any

import click

from freshness.cli.labels import (
    METRIC_HELP,
    labelled_options,
    print_json,
    print_table,
    read_labelled,
)
from freshness.cli.setting import given_decay, setting_from
from freshness.cli.terminal import flag, printable, tell
from freshness.decay import Decay, NoDecay
from freshness.policy import Policy
from freshness.results import Results
from freshness.steps import finish
from freshness.tuning import Report, search

SHOWN = 3  # of the queries helped most, and of those hurt most


@click.command("tune")
@click.option("--metric", metavar="NAME", default="nDCG@10", help=METRIC_HELP)
@click.option("--all-models", is_flag=True, help="Search every model even if --model is given.")
@click.option("--seed", default=0, show_default=True, help="Deals the queries into folds.")
@labelled_options
def command(**options: Any) -> None:
    """Find the best setting for labelled queries, or learn that decay does not help.

    --model restricts the search. Give your current setting to see how it compares.

    \b
    Examples:
      freshness tune results.csv
      freshness tune results.csv --qrels grades.qrels --half-life 30d
      freshness tune results.csv --model exponential --metric RR --format json
    """
    current: Decay | None = None
    if given_decay(options).keys() - {"model", "undated"}:
        current = Policy.of(setting_from(options)).decay
    elif options["undated"]:
        current = NoDecay(undated=options["undated"])
    models = [options["model"]] if options["model"] and not options["all_models"] else None
    results, qrels = read_labelled(options)
    metric, seed = options["metric"], options["seed"]
    steps = search(results, metric=metric, qrels=qrels, models=models, current=current, seed=seed)
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=100, label="Tuning", file=sys.stderr, hidden=hidden) as bar:
        report = finish(steps, lambda done: bar.update(int(done * 100) - bar.pos))
    if options["format"] == "json":
        print_json(report.to_dict())
    else:
        _print(report, results)
    for note in report.coverage:
        tell(f"Note: {note}")


def _print(report: Report, results: Results) -> None:
    click.echo(f"Verdict: {report.verdict}\n{report.headline}\n")
    rows = [["", report.metric, report.stale_metric if report.stale else ""]]
    for label, value, stale in report.figures:
        rows.append([label, f"{value:.4f}", "" if stale is None else f"{stale:.1%}"])
    print_table(rows)
    click.echo(printable("\n" + "\n".join(report.findings)))
    click.echo(
        f"\nBest of {report.settings_tried:,} settings: {report.best}\n"
        f"Against no decay: wins {report.wins:,}, ties {report.ties:,}, losses {report.losses:,}"
    )
    for title, changes in ("Helped most", report.helped), ("Hurt most", report.hurt):
        if changes:
            click.echo(f"{title}:")
        for query, before, after in changes[:SHOWN]:
            name = " ".join(results.query_texts.get(query, query).split())
            click.echo(printable(f"  {before:.3f} -> {after:.3f}  {name:.70}"))
    pairs = report.setting.to_dict().items()
    click.echo("\nOptions: " + " ".join(f"{flag(name)} {v}" for name, v in pairs))
