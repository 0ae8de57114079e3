"""The Tune view: advice or a verdict, the grading queue, and where labels come in."""

from markupsafe import Markup

from freshness.decay import MODELS
from freshness.markup import NOTHING, html, join
from freshness.page import tuner
from freshness.page.jobs import Job
from freshness.page.state import State
from freshness.page.views.controls import (
    button,
    draft_field,
    file_button,
    problem,
    progress,
    select_field,
)
from freshness.page.views.queue import queue_card
from freshness.page.views.summary import rule_notices

QRELS = file_button("files.labels", "Load a qrels file", "qrels")
GRADE_ROWS = button("show_grades", "Grade rows")


def tune(state: State) -> Markup:
    if not (job := state.jobs.get(tuner.SEARCH)):
        return _introduction()
    found = tuner.finding(state)
    if (
        state.place.queue and job.running
    ):  # the figures stay in sight between one grade and the next
        found = tuner.latest_finding(state)
    if found:
        from freshness.page.views.findings import cards  # which start-up can do without

        body = cards(state, found)
    else:
        body = _status(state, job)
    return html(
        '<div class="stack">{queue}{body}{controls}</div>',
        queue=queue_card(state) if state.place.queue else NOTHING,
        body=body,
        controls=_controls(state),
    )


def _introduction() -> Markup:
    return html(
        '<div class="card stack"><h2>Which setting is right, if any?</h2>'
        "<p>Paste or drop the results of a few dozen real queries, and this view advises a setting "
        "from those alone. To prove it, add the right answers: a <code>relevance</code> column "
        "(1 for right, −1 for outdated), an <code>expected_doc</code> column, a TREC qrels file, "
        'or grades that you give here.</p><div class="bar">{example}{qrels}{rows}</div></div>',
        example=button("synthetic", "Try a synthetic example", class_="primary"),
        qrels=QRELS,
        rows=GRADE_ROWS,
    )


def _status(state: State, job: Job[object]) -> Markup:
    if job.running:
        return html(
            '<div class="card stack"><h2>Searching…</h2>{progress}<div>{cancel}</div></div>',
            progress=progress(tuner.SEARCH, job, "Search"),
            cancel=button("job.cancel", "Cancel", tuner.SEARCH),
        )
    if job.error:
        about_rules = getattr(job.error, "option", None) in ("rule", "versions", "outdated")
        return (about_rules and rule_notices(state)) or problem(job.error)
    again = button("job.again", "Search again", tuner.SEARCH)
    return html('<p class="card">The search was cancelled. {again}</p>', again=again)


def _controls(state: State) -> Markup:
    labelled, ways = state.collection.labelled, [QRELS, GRADE_ROWS]
    if not state.place.queue:
        ways.insert(0, button("open_queue", "Grade the hits that matter", id="open-queue"))
    if labelled:
        ways.append(button("save.grades", "Download grades"))
    else:
        ways.append(button("synthetic", "Try a synthetic example"))
    about = (
        "Labels say which hits are right, and only they can prove a setting. The queue asks about "
        "just the hits on which the likely settings disagree, one key each."
    )
    if tuner.unfinished_query(state) is not None and not state.place.queue:
        about = "One query is half graded. It will count once you finish it in the queue."
    return html(
        '<div id="tune-controls" class="card stack"><h2>Labels</h2><p class="hint">{about}</p>'
        '<div class="bar">{ways}</div>{options}</div>',
        about=about,
        ways=join(ways),
        options=_search_options(state) if labelled or state.option("tune.metric") else NOTHING,
    )


def _search_options(state: State) -> Markup:
    from freshness.tuning import METRICS

    models = {"": "Every model"} | {n: n.capitalize() for n, model in MODELS.items() if model.own}
    metrics = (f"{name}@{k}" for name in METRICS for k in (1, 5, 10))
    hint = f"{', '.join(METRICS)}, with @k for a depth."
    return html(
        '<div class="fields">{metric}{model}</div><datalist id="metrics">{metrics}</datalist>',
        metric=draft_field(
            state, "tune.metric", "Metric", tuner.metric(state), hint, among="metrics"
        ),
        model=select_field("tune.model", "Search among", models, state.option("tune.model")),
        metrics=join(html('<option value="{name}"></option>', name=name) for name in metrics),
    )
