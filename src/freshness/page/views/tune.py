"""The Tune view: labels in, a verdict and its evidence out."""

from typing import TYPE_CHECKING

from markupsafe import Markup

from freshness.decay import MODELS
from freshness.markup import html, join
from freshness.page import tuner
from freshness.page.state import State
from freshness.page.views.controls import (
    bullets,
    button,
    draft_field,
    file_button,
    problem,
    progress,
    select_field,
    stale_badge,
)
from freshness.page.views.wording import counted, query_name
from freshness.policy import Policy

if TYPE_CHECKING:
    from freshness.tuning import Change, Report

MOST_LISTED = 5
LABELS = file_button("files.labels", "Load a qrels file", "qrels") + button(
    "show_grades", "Grade rows"
)


def tune(state: State) -> Markup:
    if not (job := state.jobs.get(tuner.SEARCH)):
        return html(
            '<div class="card stack"><h2>Which half-life is right, if any?</h2>'
            "<p>That takes queries whose right answers you know: a dozen for a first hint, and "
            "twenty or more for a verdict. Paste their results with a <code>relevance</code> "
            "column (1 for right, −1 for outdated) or an <code>expected_doc</code> column, load "
            'a TREC qrels file, or grade the rows yourself.</p><div class="bar">{example}{labels}'
            "</div></div>",
            example=button("synthetic", "Try a synthetic example", class_="primary"),
            labels=LABELS,
        )
    if report := tuner.report(state):
        body = _report(state, report)
    elif job.running:
        body = html(
            '<div class="card stack"><h2>Searching…</h2>{progress}<div>{cancel}</div></div>',
            progress=progress(tuner.SEARCH, job, "Search"),
            cancel=button("job.cancel", "Cancel", tuner.SEARCH),
        )
    elif job.error:
        body = problem(job.error)
    else:
        again = button("job.again", "Search again", tuner.SEARCH)
        body = html('<p class="card">The search was cancelled. {again}</p>', again=again)
    return html('<div class="stack">{body}{controls}</div>', body=body, controls=_controls(state))


def _controls(state: State) -> Markup:
    from freshness.tuning import METRICS

    models = {"": "Every model"} | {n: n.capitalize() for n, model in MODELS.items() if model.own}
    metrics = (f"{name}@{k}" for name in METRICS for k in (1, 5, 10))
    hint = f"{', '.join(METRICS)}, with @k for a depth."
    metric = state.option("tune.metric", tuner.USUAL_METRIC)
    return html(
        '<div id="tune-controls" class="card stack"><div class="fields">{metric}{model}</div>'
        '<datalist id="metrics">{metrics}</datalist><div class="bar">{labels}{save}</div></div>',
        metric=draft_field(state, "tune.metric", "Metric", metric, hint, among="metrics"),
        model=select_field("tune.model", "Search among", models, state.option("tune.model")),
        metrics=join(html('<option value="{name}"></option>', name=name) for name in metrics),
        labels=LABELS,
        save=button("save.grades", "Download grades"),
    )


def _report(state: State, report: "Report") -> Markup:
    from freshness.tuning.plots import metric_plot

    figures = (
        html(
            "<div><dt>{label}</dt><dd>{value:.3f}<small>{metric}{stale}</small></dd></div>",
            label=label,
            value=value,
            metric=report.metric,
            stale="" if stale is None else f" · {report.stale_metric} {stale:.0%}",
        )
        for label, value, stale, *_ in report.figures
    )
    in_use = report.setting == state.policy.simplest
    label = (
        "In use"
        if in_use
        else "Apply this setting"
        if Policy.of(report.setting).decay.own
        else "Turn decay off"
    )
    style = "primary" if report.proven else None
    return html(
        '<div class="card stack"><p id="verdict" class="verdict" data-verdict="{verdict}" '
        'role="status">{stale}{headline}</p><div class="bar">{apply}<span class="hint">{tried:,} '
        'settings tried on {queries}</span></div><dl class="figures">{figures}</dl>{notes}</div>'
        '{plot}<div class="card stack"><h2>{wins:,} wins, {ties:,} ties, {losses:,} losses</h2>'
        '<p class="hint">With {best}, against no decay. Choose a query to open it in Compare.</p>'
        '<div class="columns">{helped}{hurt}</div></div>',
        verdict=report.verdict,
        stale=stale_badge(state),
        headline=report.headline,
        apply=button("apply", label, id="apply", class_=style, disabled=in_use),
        tried=report.settings_tried,
        queries=counted(len(report.changes), "query", "queries"),
        figures=join(figures),
        notes=bullets(report.notes),
        plot=html('<div class="card">{plot}</div>', plot=metric_plot(report)),
        wins=report.wins,
        ties=report.ties,
        losses=report.losses,
        best=report.best,
        helped=_changes(state, "Helped most", report.helped),
        hurt=_changes(state, "Hurt most", report.hurt),
    )


def _changes(state: State, heading: str, changes: "list[Change]") -> Markup:
    names = list(state.results.queries)
    items = join(
        html(
            "<li>{open}<span>{before:.2f} → {after:.2f}</span></li>",
            open=button("inspect", query_name(state, query), names.index(query), class_="link"),
            before=before,
            after=after,
        )
        for query, before, after in changes[:MOST_LISTED]
    )
    return html(
        '<div><h3>{heading}</h3><ul class="changes">{items}</ul></div>',
        heading=heading,
        items=items or html("<li>None</li>"),
    )
