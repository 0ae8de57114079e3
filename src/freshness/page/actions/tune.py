"""The Tune view's controls, and the offer in Compare."""

from freshness.decay import GENTLE
from freshness.page import queue, tuner
from freshness.page.actions.inputs import load_example
from freshness.page.actions.navigation import show_query
from freshness.page.actions.registry import Event, Outcome, action
from freshness.page.actions.rows import set_grade
from freshness.page.actions.setting import adopt
from freshness.page.effects import Download, Focus, Reveal
from freshness.page.state import State
from freshness.policy import Policy


def _set_option(state: State, name: str, value: str) -> None:
    options = {**state.entries.options, f"tune.{name}": value}
    if not value:
        del options[f"tune.{name}"]
    state.enter(options=options)


@action
def tune(state: State, event: Event) -> None:
    _set_option(state, event.key, event.value)


@action
def apply(state: State, event: Event) -> Outcome:
    """With a value, it also confirms that field as the one that names a page's versions."""
    if not (found := tuner.finding(state)):
        return None
    policy = Policy.of(found.setting)
    return adopt(state, policy.replace(versions=event.value or policy.versions))


@action
def start_gently(state: State, event: Event) -> Outcome:
    policy = Policy.of(found.setting) if (found := tuner.finding(state)) else state.policy
    return adopt(state, policy.replace(decay=GENTLE.replace(undated=policy.decay.undated)))


@action
def inspect(state: State, event: Event) -> Outcome:
    """Open a query that was helped or hurt, under the setting that did it."""
    from freshness.tuning import Report

    if not isinstance(report := tuner.finding(state), Report):
        return None
    show_query(state, list(state.results.queries)[int(event.value)])
    state.go(view="compare", grading=True)
    return [Focus("query"), adopt(state, report.best)]


@action
def save_report(state: State, event: Event) -> Outcome:
    from freshness.tuning import html_report

    state.require_current("Not saved")
    found = tuner.finding(state)
    return Download("freshness-report.html", html_report(found, state.results)) if found else None


@action
def synthetic(state: State, event: Event) -> Outcome:
    from freshness.tuning import synthetic_example

    return load_example(state, "Synthetic example", synthetic_example())


@action
def open_queue(state: State, event: Event) -> Outcome:
    from freshness.tuning.grading import GRADING_METRIC

    if not state.collection.labelled and not state.option("tune.metric"):
        _set_option(state, "metric", GRADING_METRIC)
    state.go(queue=True, skipped=())
    return [Focus("content", scroll=False), Reveal("tune")]


@action
def close_queue(state: State, event: Event) -> None:
    state.go(queue=False)


@action
def judge(state: State, event: Event) -> None:
    """Grade the hit on show. A query that the queue began counts only once it is finished."""
    if not (turn := queue.turn(state)):
        return
    began_here = turn.query not in state.collection.grades
    if turn.done + 1 == turn.total:
        _set_option(state, "unfinished", "")
    elif began_here:
        _set_option(state, "unfinished", str(list(state.results.queries).index(turn.query)))
    set_grade(state, turn.query, turn.row, int(event.value))


@action
def skip_query(state: State, event: Event) -> None:
    if turn := queue.turn(state):
        state.go(skipped=(*state.place.skipped, turn.query))
