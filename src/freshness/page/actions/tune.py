"""The Tune view's controls."""

from freshness.page import tuner
from freshness.page.actions.inputs import load_example
from freshness.page.actions.navigation import show_query
from freshness.page.actions.registry import Event, Outcome, action
from freshness.page.actions.setting import adopt
from freshness.page.effects import Focus
from freshness.page.state import State


@action
def tune(state: State, event: Event) -> None:
    state.enter(options={**state.entries.options, f"tune.{event.key}": event.value})


@action
def apply(state: State, event: Event) -> Outcome:
    report = tuner.report(state)
    return adopt(state, report.setting) if report else None


@action
def inspect(state: State, event: Event) -> Outcome:
    """Open a query that was helped or hurt, under the setting that did it."""
    if not (report := tuner.report(state)):
        return None
    show_query(state, list(state.results.queries)[int(event.value)])
    state.go(view="compare", grading=True)
    return [Focus("query"), adopt(state, report.best)]


@action
def synthetic(state: State, event: Event) -> Outcome:
    from freshness.tuning import synthetic_example

    return load_example(state, "Synthetic example", synthetic_example())
