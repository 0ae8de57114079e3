"""The background work behind the Tune view and Compare's offer.

`plan` runs at start-up, so the tuning package is imported only by the work itself.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from freshness.decay import NoDecay
from freshness.errors import FreshnessError
from freshness.page.collection import EXAMPLE
from freshness.page.jobs import Job
from freshness.page.sources import Qrels
from freshness.page.state import State
from freshness.policy import Policy
from freshness.results import Results
from freshness.steps import Steps

if TYPE_CHECKING:
    from freshness.tuning import Advice, Report

USUAL_METRIC = "nDCG@10"
SEARCH, REPORT = "search", "report"  # the jobs' names
# Compare makes its offer for this many queries or more. Labels make that a whole search, which
# it starts unasked only up to so many rows.
OFFER_FROM_QUERIES, OFFER_UP_TO_ROWS = 10, 50_000


class Finished(NamedTuple):
    """The last search to end, which stays on show while the next one runs."""

    rows: object  # what it is about
    asked: object
    rules: Policy  # the user's own, as the search was given them
    found: "Report | Advice"


def metric(state: State) -> str:
    return state.option("tune.metric") or USUAL_METRIC


def unfinished_query(state: State) -> str | None:
    """The one that the grading queue is in the middle of. It is stored by its place."""
    if place := state.option("tune.unfinished"):
        for number, (name, home) in enumerate(state.collection.homes.items()):
            if str(number) == place:
                # Other results may have been loaded since, which have no grades from the page.
                begun = any(query == home.query for query, _ in home.piece.edited.grades)
                return name if begun else None
    return None


def plan(state: State) -> None:
    if not _is_wanted(state):
        return
    asked = (state.collection, metric(state), state.option("tune.model"), unfinished_query(state))
    rules = _own_rules(state, asked)
    found = state.jobs.want(SEARCH, (asked, rules), lambda: _search(state, rules)).result
    if not found:
        return
    state.finished_search = Finished(_rows(state), asked, rules, found)
    if state.place.view == "tune":
        key = (asked, rules, state.policy, state.option("tune.by"))
        state.jobs.want(REPORT, key, lambda: _completed(state, found))


def _is_wanted(state: State) -> bool:
    collection, results = state.collection, state.results
    if state.place.view == "tune":
        return collection.labelled or collection.pieces[0].read is not EXAMPLE
    if state.place.view != "compare" or state.embedded or len(results.queries) < OFFER_FROM_QUERIES:
        return False
    return not collection.labelled or len(results.ids) <= OFFER_UP_TO_ROWS


def _rows(state: State) -> object:
    return [piece.read for piece in state.collection.pieces], len(state.results.ids)


def _rules_of(policy: Policy) -> Policy:
    return policy.replace(decay=NoDecay(undated=policy.decay.undated))


def _own_rules(state: State, asked: object) -> Policy:
    """Taking on what a search found must not start another, which might find something else."""
    rules = _rules_of(state.policy)
    last: Finished | None = state.finished_search
    if last and last.asked == asked:
        found = last.found
        proposed = found.setting, getattr(found, "best", found.setting)
        if rules in (_rules_of(Policy.of(setting)) for setting in proposed):
            return last.rules
    return rules


def _counted_labels(state: State) -> tuple[Results, Qrels]:
    """A query that is half graded would favour whichever setting ranks its graded hits."""
    collection = state.collection
    if (unfinished := unfinished_query(state)) is None:
        return collection.results, collection.qrels
    grades = {query: own for query, own in collection.grades.items() if query != unfinished}
    return replace(collection.results, grades=None, expected={}), grades


def _search(state: State, rules: Policy) -> "Steps[Report | Advice]":
    from freshness.tuning import search

    (results, qrels), model = _counted_labels(state), state.option("tune.model")
    models = [model] if model else None
    return search(results, metric=metric(state), qrels=qrels, models=models, current=rules)


def _completed(state: State, found: "Report | Advice") -> "Steps[Report | Advice]":
    """With what can change without a new search: the user's setting, and the breakdown."""
    from freshness.tuning import Report
    from freshness.tuning.breakdown import break_down
    from freshness.tuning.evaluation import evaluate_in_steps

    if not isinstance(found, Report):
        return found
    (results, qrels), setting = _counted_labels(state), state.policy.simplest
    if (by := state.option("tune.by")) in results.fields:
        chosen = break_down(results, state.collection.grades, found.changes, by)
        others = [breakdown for breakdown in found.breakdowns if breakdown.field != by]
        found = replace(found, breakdowns=[chosen, *others])
    try:
        own = yield from evaluate_in_steps(results, setting, [found.metric], qrels)
    except FreshnessError:  # the form already says what is wrong with the setting
        own = None
    return found.with_current(own)


def finding(state: State) -> "Report | Advice | None":
    """What the search found for the state as it is now."""
    completed: Job[Report | Advice] | None = state.jobs.get(REPORT)
    if completed and completed.result:
        return _without_denied_guess(state, completed.result)
    return latest_finding(state) if (job := state.jobs.get(SEARCH)) and job.result else None


def latest_finding(state: State) -> "Report | Advice | None":
    """The same, or while it runs again after a grade or an edit, what it found before."""
    last: Finished | None = state.finished_search
    job = state.jobs.get(SEARCH)
    if not last or not job or job.error or last.rows != _rows(state):
        return None
    from freshness.tuning import Report

    found = last.found.with_current(None) if isinstance(last.found, Report) else last.found
    return _without_denied_guess(state, found)


def _without_denied_guess(state: State, found: "Report | Advice") -> "Report | Advice":
    """The user may have said that a field does not name one page's versions."""
    from freshness.tuning import Report

    guess = (found.advice if isinstance(found, Report) else found).versions
    if not guess or guess.field != state.option("tune.not_versions"):
        return found
    if isinstance(found, Report):
        return replace(found, advice=replace(found.advice, versions=None))
    return replace(found, versions=None)
