"""A finding as one HTML file that needs nothing else, to send to a colleague."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from freshness.errors import quoted
from freshness.markup import bullets, html, join
from freshness.policy import Policy
from freshness.results import Results
from freshness.tuning.advice import Advice
from freshness.tuning.breakdown import Change
from freshness.tuning.plots import metric_plot, trend_plot
from freshness.tuning.report import Report
from freshness.tuning.sections import (
    breakdown_table,
    example_pair,
    figures_list,
    wording,
)

MOST_LISTED = 10
STYLE = Markup("""
:root { font: 15px/1.5 system-ui, sans-serif; color: #1b2220; background: #f5f6f4; }
body { max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
section { margin: 1rem 0; padding: 1.2rem; background: #fff; border: 1px solid #e0e4e2;
  border-radius: 10px; break-inside: avoid; }
h1 { font-size: 1.4rem; line-height: 1.3; } h2 { margin: 0 0 .5rem; font-size: 1.05rem; }
pre { margin: 0; white-space: pre-wrap; } ul { padding-left: 1.2rem; }
.hint, small, dt { color: #58625f; font-size: .85rem; } small { display: block; font-weight: 400; }
.figures { display: flex; flex-wrap: wrap; gap: .8rem 2rem; margin: 0; }
dd { margin: 0; font-size: 1.5rem; font-weight: 600; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem; border-bottom: 1px solid #e0e4e2; text-align: right; vertical-align: top; }
td { white-space: nowrap; } th:first-child { text-align: left; } tbody th { font-weight: 400; }
.badge { padding: 0 .4rem; border-radius: 4px; color: #9a3f0c; background: #fdf2e7; }
.frame { height: 12rem; padding: 1.5rem .9rem 2.7rem 3.4rem; }
.plot { width: 100%; height: 100%; font-size: .76rem; } svg { overflow: visible; }
text { fill: #58625f; } line { stroke: #e0e4e2; } circle { fill: #fff; stroke-width: 2; }
path { fill: none; vector-effect: non-scaling-stroke; stroke: #8a9491; }
path.main, circle, .marker { stroke: #0b705e; } path.main { stroke-width: 2.5; }
path.dashed { stroke: #1b2220; stroke-dasharray: 6 4; } .marker { stroke-dasharray: 2 4; }
.legend span::before { content: ""; display: inline-block; width: 1.1rem; margin: 0 .35rem .25rem;
  border-top: 1px solid #8a9491; }
.legend .main::before { border-top: 2.5px solid #0b705e; }
.legend .dashed::before { border-top: 1.5px dashed #1b2220; }
""")


def html_report(found: Report | Advice, results: Results) -> str:
    """It holds no script, and of the user's data only the few queries and titles that it names."""
    parts = _report(found, results) if isinstance(found, Report) else _advice(found, results)
    setting = html(
        "<h2>The setting</h2><p>Save this as a file, and give it to <code>--setting</code> or load "
        "it on the page.</p><pre>{json}</pre>",
        json=Policy.of(found.setting).to_json(),
    )
    page = html(
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        "<title>Freshness report</title><style>{style}</style></head><body><main>"
        '<p class="hint">Freshness report on {hits:,} hits of {queries:,} queries</p>'
        "<h1>{headline}</h1>\n{sections}</main></body></html>\n",
        style=STYLE,
        hits=len(results.ids),
        queries=len(results.queries),
        headline=found.headline,
        sections=join(html("<section>{p}</section>\n", p=p) for p in (*parts, setting) if p),
    )
    return page.encode("utf-8", "replace").decode()  # a lone surrogate could not be saved


def _advice(advice: Advice, results: Results) -> Iterator[Markup]:
    yield bullets(advice.notes)
    yield trend_plot(advice.trend)
    if guess := advice.versions:
        heading = f"Two hits whose {guess.field} is {quoted(guess.value)}"
        yield _headed(heading, bullets(example_pair(results, guess)))


def _report(report: Report, results: Results) -> Iterator[Markup]:
    yield figures_list(report) + bullets(report.notes)
    yield metric_plot(report)
    for breakdown in report.breakdowns:
        yield _headed(f"{report.metric} by {breakdown.field}", breakdown_table(breakdown))
    for heading, changes in ("Helped most", report.helped), ("Hurt most", report.hurt):
        if changes:
            heading = f"{heading}, of {len(changes):,}"
            yield _headed(heading, _changes(results, changes[:MOST_LISTED]))
    reasons = bullets(report.advice.reasons) + trend_plot(report.advice.trend)
    yield _headed("What the results alone suggest", reasons)


def _headed(heading: str, body: Markup) -> Markup:
    return html("<h2>{heading}</h2>{body}", heading=heading, body=body)


def _changes(results: Results, changes: Iterable[Change]) -> Markup:
    rows = (
        html(
            '<tr><th scope="row">{query}</th><td>{before:.2f} → {after:.2f}</td></tr>',
            query=wording(results, query)[:200],
            before=before,
            after=after,
        )
        for query, before, after in changes
    )
    return html("<table><tbody>{rows}</tbody></table>", rows=join(rows))
