"""`freshness tune`."""

import shlex
import sys
from typing import Any

import click

from freshness.cli.judging import (
    METRIC_HELP,
    labelled_options,
    print_breakdown,
    print_json,
    print_table,
    read_labelled,
)
from freshness.cli.setting import options_for, setting_from
from freshness.cli.terminal import flag, printable, tell
from freshness.decay import NoDecay, Power
from freshness.policy import Policy, Setting
from freshness.reading import READ_OPTIONS
from freshness.results import Results
from freshness.steps import finish
from freshness.tuning import Advice, Report, html_report, search
from freshness.tuning.metrics import USUAL_METRIC
from freshness.tuning.sections import example_pair, wording
from freshness.values.dates import to_iso

SHOWN = 3  # of the queries helped most, and of those hurt most
OUTPUT = click.File("w", encoding="utf-8", lazy=True, atomic=True)


@click.command("tune")
@click.option("--metric", metavar="NAME", default=USUAL_METRIC, help=METRIC_HELP)
@click.option("--all-models", is_flag=True, help="Search every model even if --model is given.")
@click.option("--save", type=OUTPUT, help="Write the recommended setting, for --setting.")
@click.option("--report", type=OUTPUT, help="Write a self-contained HTML report with charts.")
@click.option(
    "--seed",
    default=0,
    show_default=True,
    help="Deals the folds that show how steady the pick is. The verdict does not depend on it.",
)
@labelled_options
def command(**options: Any) -> None:
    """Recommend a setting. Without labels that is advice; with them, a verdict.

    --model restricts the search. Give your current setting to see how it compares: its rules are
    kept in every setting tried.

    \b
    Examples:
      freshness tune results.csv --versions page
      freshness tune results.csv --qrels grades.qrels --half-life 30d --by intent
      freshness tune results.csv --save setting.json --report report.html
    """
    current = setting_from(options, otherwise=NoDecay())
    restricted = options["model"] not in (None, NoDecay.name) and not options["all_models"]
    results, qrels = read_labelled(options)
    steps = search(
        results,
        metric=options["metric"],
        qrels=qrels,
        models=[options["model"]] if restricted else None,
        current=None if current == NoDecay() else current,
        periods=options["periods"] is not False,
        by=options["by"],
        seed=options["seed"],
    )
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=100, label="Tuning", file=sys.stderr, hidden=hidden) as bar:
        found = finish(steps, lambda done: bar.update(int(done * 100) - bar.pos))

    if options["save"]:
        options["save"].write(Policy.of(found.setting).to_json())
    if options["report"]:
        options["report"].write(html_report(found, results))
    flags = _options_line(found.setting, options)
    if options["format"] == "json":
        print_json(found.to_dict() | {"options": flags})
    else:
        if isinstance(found, Report):
            _print_report(found, results)
            click.echo(printable(f"\nTo check it: {_check_line(found, results, options)} {flags}"))
        else:
            _print_advice(found, results)
        click.echo(printable(f"Options: {flags}"))
    for note in _notes(found, results, options):
        tell(f"Note: {note}")


def _options_line(setting: Setting, options: dict[str, Any]) -> str:
    """The setting, and whatever was said about how to read the results."""
    words = []
    for option in READ_OPTIONS:
        if options[option.name] is not None:
            words += [flag(option.name), options[option.name]]
    return f"{options_for(setting)} {shlex.join(words)}".strip()


def _check_line(report: Report, results: Results, options: dict[str, Any]) -> str:
    """The start of a command that gives the same figure, even on another day."""
    words = ["freshness", "evaluate", _name(options["file"])]
    if options["qrels"]:
        words += ["--qrels", _name(options["qrels"])]
    if report.metric != USUAL_METRIC:
        words += ["--metric", report.metric]
    by_the_clock = not results.query_times or None in results.query_times
    if by_the_clock and results.layout.dates and results.now and not options["now"]:
        words += ["--now", to_iso(results.now)]
    return shlex.join(words)


def _name(file: Any) -> str:
    name = getattr(file, "name", "<stdin>")
    return "-" if name == "<stdin>" else str(name)


def _notes(found: Report | Advice, results: Results, options: dict[str, Any]) -> list[str]:
    if isinstance(found, Report):
        return found.coverage
    notes = list(map(str, results.unmatched(found.setting)))
    if options["by"]:
        notes.append("--by needs labels, so it was not used.")
    if options["model"] not in (None, NoDecay.name, Power.name):
        notes.append("Without labels, the only curve that can be advised is the power curve.")
    return notes


def _print_advice(advice: Advice, results: Results) -> None:
    lines = [f"Verdict: {advice.verdict} (no labels)", advice.headline, ""]
    lines += [f"- {note}" for note in advice.notes]
    if guess := advice.versions:
        lines.append(f"\nTo confirm the field, add --versions {shlex.quote(guess.field)}. A pair:")
        lines += [f"  {' '.join(hit.split())}" for hit in example_pair(results, guess)]
    click.echo(printable("\n".join(lines) + "\n"))


def _print_report(report: Report, results: Results) -> None:
    click.echo(printable(f"Verdict: {report.verdict}\n{report.headline}\n"))
    stale_names = list(dict.fromkeys([report.stale_metric, "Stale@1"])) if report.stale else []
    rows = [["", report.metric, *stale_names]]
    for figure in report.figures:
        shares = [figure.stale, figure.stale_at_1][: len(stale_names)]
        cells = ["" if share is None else f"{share:.1%}" for share in shares]
        rows.append([figure.label, f"{figure.value:.4f}", *cells])
    print_table(rows)
    click.echo(printable("\n" + "\n".join(report.findings)))
    for breakdown in report.breakdowns:
        print_breakdown(breakdown, report.metric, ("Tuned", "No decay"))
    click.echo(
        printable(
            f"\nChosen from {report.settings_tried:,} settings: {report.best}\n"
            f"Advice without labels: {report.advice.setting}\n"
            f"Against no decay: wins {report.wins:,}, ties {report.ties:,}, "
            f"losses {report.losses:,}"
        )
    )
    for title, changes in ("Helped most", report.helped), ("Hurt most", report.hurt):
        if changes:
            click.echo(f"{title}:")
        for query, before, after in changes[:SHOWN]:
            click.echo(printable(f"  {before:.3f} -> {after:.3f}  {wording(results, query):.70}"))
