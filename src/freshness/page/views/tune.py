"""The Tune view: labels in, a verdict and its evidence out."""

import math
from html import escape
from typing import TYPE_CHECKING

from freshness.decay import MODELS
from freshness.errors import FreshnessError
from freshness.page.state import State
from freshness.page.views.chart import at, chart, line, marker, round_steps
from freshness.page.views.markup import (
    bullets,
    button,
    query_name,
    select_field,
    stale_badge,
    text_field,
)
from freshness.values.durations import to_days, to_words

if TYPE_CHECKING:
    from freshness.tuning import Change, Report

TICKS = ("1min", "1h", "1d", "1w", "1mo", "1y", "10y", "100y", "1000y")
MOST_LISTED = 5
QRELS = (
    '<label class="button">Load a qrels file'
    '<input id="qrels" name="files.qrels" type="file"></label>'
)


def tune(state: State) -> str:
    tuner, results = state.tuner, state.results
    if not (results.grades or results.expected or state.loaded.grades or state.data.qrels):
        return (
            '<div class="card stack"><h2>Which half-life is right, if any?</h2>'
            "<p>That takes queries whose right answers you know: a dozen for a first hint, and "
            "twenty or more for a verdict. Paste their results with a <code>relevance</code> "
            "column (1 for right, −1 for outdated) or an <code>expected_doc</code> column, load "
            'a TREC qrels file, or grade the rows yourself.</p><div class="bar">'
            f"{button('synthetic', 'Try a synthetic example', html='class=primary')}{QRELS}"
            f"{button('grade_rows', 'Grade rows')}</div></div>"
        )
    if tuner.report:
        body = _report(state, tuner.report)
    elif tuner.steps:
        body = (
            '<div class="card stack"><h2>Searching…</h2><progress id="progress" '
            f'value="{tuner.progress:.2f}" aria-label="Search"></progress>'
            f"<div>{button('tune.cancel', 'Cancel')}</div></div>"
        )
    elif tuner.error:
        body = f'<p class="problem" role="alert">{escape(str(tuner.error))}</p>'
    else:
        body = (
            f'<p class="card">The search was cancelled. {button("tune.again", "Search again")}</p>'
        )
    return f'<div class="stack">{body}{_controls(state)}</div>'


def _controls(state: State) -> str:
    from freshness.tuning import METRICS

    tuner, qrels = state.tuner, state.data.qrels
    models = {"": "Every model"} | {n: n.capitalize() for n, model in MODELS.items() if model.own}
    metrics = "".join(
        f'<option value="{name}@{k}"></option>' for name in METRICS for k in (1, 5, 10)
    )
    hint = f"{', '.join(METRICS)}, with @k for a depth."
    return (
        '<div id="tune-controls" class="card stack"><div class="fields">'
        f"{text_field('tune.metric', 'Metric', tuner.metric, hint, among='metrics')}"
        f"{select_field('tune.model', 'Search among', models, tuner.model)}</div>"
        f'<datalist id="metrics">{metrics}</datalist><div class="bar">{QRELS}'
        f"{button('clear.qrels', f'Remove {qrels[0]}') if qrels else ''}"
        f"{button('grade_rows', 'Grade rows')}"
        f"{button('save.grades', 'Download grades')}</div></div>"
    )


def _with_current(state: State, report: "Report") -> "Report":
    """The setting may have changed since the search, and scoring one setting is quick."""
    from dataclasses import replace

    from freshness.tuning import evaluate

    if report.current == state.decay:
        return report
    try:
        scores = evaluate(state.results, state.decay, [report.metric], state.qrels).metrics
    except FreshnessError:
        return replace(report, current=None, current_score=None)
    stale = report.stale and report.stale | {"current": scores[report.stale_metric]}
    return replace(report, current=state.decay, current_score=scores[report.metric], stale=stale)


def _report(state: State, found: "Report") -> str:
    report = state.memo("report", (found, state.decay), lambda: _with_current(state, found))
    figures = "".join(
        f"<div><dt>{escape(label)}</dt><dd>{value:.3f}<small>{report.metric}"
        f"{'' if stale is None else f' · {report.stale_metric} {stale:.0%}'}</small></dd></div>"
        for label, value, stale in report.figures
    )
    in_use = report.setting == state.decay
    label = "In use" if in_use else "Apply this setting" if report.setting.own else "Turn decay off"
    style = "primary" * report.proven
    apply = button("apply", label, html=f'id="apply" class="{style}"{" disabled" * in_use}')
    return (
        f'<div class="card stack"><p id="verdict" class="verdict" data-verdict="{report.verdict}" '
        f'role="status">{stale_badge(state)}{escape(report.headline)}</p><div class="bar">{apply}'
        f'<span class="hint">{report.settings_tried:,} settings tried on {len(report.changes):,} '
        f'queries</span></div><dl class="figures">{figures}</dl>{bullets(report.notes)}</div>'
        f'{_plot(report)}<div class="card stack"><h2>{report.wins:,} wins, {report.ties:,} ties, '
        f'{report.losses:,} losses</h2><p class="hint">With {escape(str(report.best))}, against '
        f'no decay. Choose a query to open it in Compare.</p><div class="columns">'
        f"{_changes(state, 'Helped most', report.helped)}"
        f"{_changes(state, 'Hurt most', report.hurt)}"
        "</div></div>"
    )


def _plot(report: "Report") -> str:
    if not report.curves:
        return ""
    best = report.best
    chosen = best.name if best.own else "exponential"
    main = next((c for c in report.curves[::-1] if c.setting.name == chosen), report.curves[0])
    scales = [days for curve in report.curves for days, _ in curve.points]
    values = [report.baseline, *(value for curve in report.curves for _, value in curve.points)]
    left, right = min(scales), max(*scales, 2 * min(scales))
    low, high = max(min(values) - 0.02, 0), max(values) + 0.02

    def x(days: float) -> float:
        return math.log(days / left, right / left)

    def y(value: float) -> float:
        return (value - low) / (high - low)

    lines = [
        line([(x(days), y(value)) for days, value in c.points], "main" if c is main else "faint")
        for c in sorted(report.curves, key=lambda curve: curve is main)
    ]
    lines.append(line([(0, y(report.baseline)), (1, y(report.baseline))], "dashed"))
    marks = ""
    if best.scale:
        marks = marker(x(best.scale), f"Best: {to_words(best.scale)}")
        marks += f'<circle {at(x(best.scale), y(report.in_sample))} r="5"/>'
    across = {x(days): text for text in TICKS if left <= (days := to_days(text)) <= right}
    legend = {"main": main.label.capitalize(), "dashed": "No decay"}
    legend |= {"faint": "Other settings"} if len(report.curves) > 1 else {}
    axis = main.setting.own[0].label
    plot = chart(
        "metric-plot",
        f"{report.metric} by {axis.lower()}",
        legend,
        (axis, across),
        (report.metric, {y(value): f"{value:.3g}" for value in round_steps(low, high)}),
        "".join(lines),
        marks,
    )
    return f'<div class="card">{plot}</div>'


def _changes(state: State, heading: str, changes: "list[Change]") -> str:
    names = list(state.results.queries)
    items = "".join(
        f"<li>{button('query', query_name(state, query), names.index(query), 'class=link')}"
        f"<span>{before:.2f} → {after:.2f}</span></li>"
        for query, before, after in changes[:MOST_LISTED]
    )
    return f'<div><h3>{heading}</h3><ul class="changes">{items or "<li>None</li>"}</ul></div>'
