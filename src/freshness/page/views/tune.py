"""The Tune view: labels in, a verdict and its evidence out."""

from html import escape
from typing import TYPE_CHECKING

from freshness.decay import MODELS
from freshness.errors import FreshnessError
from freshness.page.state import State
from freshness.page.views.markup import (
    bullets,
    button,
    query_name,
    select_field,
    stale_badge,
    text_field,
)
from freshness.policy import Policy

if TYPE_CHECKING:
    from freshness.tuning import Change, Report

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

    from freshness.tuning import Figure, evaluate

    if report.current == state.decay:
        return report
    try:
        scores = evaluate(state.results, state.decay, [report.metric], state.qrels).metrics
    except FreshnessError:
        return report
    own = Figure("Your setting", scores[report.metric], setting=state.decay)
    return replace(report, scored=report.scored | {"current": own})


def _report(state: State, found: "Report") -> str:
    from freshness.tuning.plots import metric_plot

    report = state.memo("report", (found, state.decay), lambda: _with_current(state, found))
    figures = "".join(
        f"<div><dt>{escape(label)}</dt><dd>{value:.3f}<small>{report.metric}"
        f"{'' if stale is None else f' · {report.stale_metric} {stale:.0%}'}</small></dd></div>"
        for label, value, stale, *_ in report.figures
    )
    in_use = report.setting == state.decay
    label = (
        "In use"
        if in_use
        else "Apply this setting"
        if Policy.of(report.setting).decay.own
        else "Turn decay off"
    )
    style = "primary" * report.proven
    apply = button("apply", label, html=f'id="apply" class="{style}"{" disabled" * in_use}')
    return (
        f'<div class="card stack"><p id="verdict" class="verdict" data-verdict="{report.verdict}" '
        f'role="status">{stale_badge(state)}{escape(report.headline)}</p><div class="bar">{apply}'
        f'<span class="hint">{report.settings_tried:,} settings tried on {len(report.changes):,} '
        f'queries</span></div><dl class="figures">{figures}</dl>{bullets(report.notes)}</div>'
        f'<div class="card">{metric_plot(report)}</div>'
        f'<div class="card stack"><h2>{report.wins:,} wins, {report.ties:,} ties, '
        f'{report.losses:,} losses</h2><p class="hint">With {escape(str(report.best))}, against '
        f'no decay. Choose a query to open it in Compare.</p><div class="columns">'
        f"{_changes(state, 'Helped most', report.helped)}"
        f"{_changes(state, 'Hurt most', report.hurt)}"
        "</div></div>"
    )


def _changes(state: State, heading: str, changes: "list[Change]") -> str:
    names = list(state.results.queries)
    items = "".join(
        f"<li>{button('query', query_name(state, query), names.index(query), 'class=link')}"
        f"<span>{before:.2f} → {after:.2f}</span></li>"
        for query, before, after in changes[:MOST_LISTED]
    )
    return f'<div><h3>{heading}</h3><ul class="changes">{items or "<li>None</li>"}</ul></div>'
