"""The background work behind the Tune view."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from freshness.errors import FreshnessError
from freshness.page.state import State
from freshness.steps import Steps

if TYPE_CHECKING:
    from freshness.tuning import Report

USUAL_METRIC = "nDCG@10"
SEARCH, REPORT = "search", "report"  # the jobs' names


def plan(state: State) -> None:
    if state.place.view != "tune" or not state.collection.labelled:
        return
    metric, model = state.option("tune.metric", USUAL_METRIC), state.option("tune.model")
    collection, decay = state.collection, state.decay

    def start() -> Steps[Any]:
        from freshness.tuning import search

        models = [model] if model else None
        return search(
            collection.results, metric=metric, qrels=collection.qrels, models=models, current=decay
        )

    found: Any = state.jobs.want(SEARCH, (collection, metric, model, decay.undated), start).result
    if hasattr(found, "scored"):
        state.jobs.want(REPORT, (found, decay), lambda: _with_current(state, found))


def _with_current(state: State, report: "Report") -> "Steps[Report]":
    """The setting may have changed since the search, and scoring one setting is quick."""
    from freshness.tuning import Figure, evaluate

    if report.current == state.decay:
        return report
    yield 0
    try:
        qrels = state.collection.qrels
        scores = evaluate(state.results, state.decay, [report.metric], qrels).metrics
    except FreshnessError:
        return report
    own = Figure("Your setting", scores[report.metric], setting=state.decay)
    return replace(report, scored=report.scored | {"current": own})


def report(state: State) -> "Report | None":
    """The search's report, with the current setting's figure once that has been worked out."""
    jobs = (state.jobs.get(name) for name in (REPORT, SEARCH))
    return next((j.result for j in jobs if j and hasattr(j.result, "scored")), None)
