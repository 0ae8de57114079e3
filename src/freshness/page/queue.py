"""The grading queue: which hit to ask about next. It follows from the grades, so it keeps none."""

from typing import TYPE_CHECKING, NamedTuple

from freshness.page import tuner
from freshness.page.state import State
from freshness.policy import Setting
from freshness.steps import Steps

if TYPE_CHECKING:
    from freshness.tuning.grading import ToGrade

QUEUE = "queue"  # the job's name
AT_ONCE_SECONDS = 0.1  # usually enough, and then no key falls between two hits


class Turn(NamedTuple):
    query: str
    row: int
    done: int  # of the query's disputed hits
    total: int


def plan(state: State) -> None:
    if state.place.view != "tune" or not state.place.queue:
        return
    if not (found := tuner.latest_finding(state)):
        return
    from freshness.tuning import Report, contenders

    settings = contenders(found.advice if isinstance(found, Report) else found, state.policy)
    key = (state.collection, settings, tuner.metric(state), state.place.skipped)
    job = state.jobs.want(QUEUE, key, lambda: _next_turn(state, settings))
    if job.running and not job.progress:
        job.work(AT_ONCE_SECONDS)


def turn(state: State) -> Turn | None:
    job = state.jobs.get(QUEUE)
    return job.result if job else None


def _next_turn(state: State, settings: list[Setting]) -> Steps[Turn | None]:
    """The query in hand, then those with no grade, then those that have some from elsewhere."""
    from freshness.tuning.grading import disputed, grading_order

    results, grades, metric = state.results, state.collection.grades, tuner.metric(state)
    # A grade changes none of these, so each query is ranked once.
    key = (results.scores, results.ages, results.queries, results.evergreen, results.periods)
    known: dict[str, ToGrade] = state.memo("disputed", (key, settings, metric), dict)
    unfinished = tuner.unfinished_query(state)
    order = sorted(grading_order(results), key=lambda name: (name != unfinished, name in grades))
    for done, query in enumerate(order, 1):
        if query not in known:
            known[query] = disputed(results, query, settings, metric)
        rows, left = known[query].rows, known[query].ungraded(grades.get(query, {}))
        if left and query not in state.place.skipped:
            return Turn(query, rows[left[0]], len(rows) - len(left), len(rows))
        yield done / len(order)
    return None
