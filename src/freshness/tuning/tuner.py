"""The search for the right setting, from results to report."""

from collections.abc import Iterable

from freshness.decay import NoDecay
from freshness.errors import FreshnessError
from freshness.policy import Policy, Setting
from freshness.results import Results
from freshness.steps import Steps, finish, within
from freshness.tuning.advice import Advice, advise_in_steps
from freshness.tuning.breakdown import require_field
from freshness.tuning.candidates import candidates
from freshness.tuning.labels import has_labels, label
from freshness.tuning.metrics import STALE, USUAL_METRIC, parse_metric
from freshness.tuning.qrels import Qrels
from freshness.tuning.report import Report
from freshness.tuning.searching import Search
from freshness.tuning.space import SearchSpace


def tune(
    results: Results,
    *,
    metric: str = USUAL_METRIC,
    qrels: Qrels | None = None,
    models: Iterable[str] | None = None,
    current: Setting | None = None,
    versions: str | None = None,
    periods: bool = True,
    by: str | None = None,
    seed: int = 0,
) -> Report | Advice:
    """Find the best setting, and whether it beats no decay on queries that did not choose it.

    With no labels it gives `Advice` from the results alone. `qrels` are laid over the labels in
    `results`, and `models` restricts the search by name. `current` is scored for comparison; its
    rules and its way with undated rows hold for every setting. `versions` names the field that
    ties a page's versions together, and `periods=False` rules out reading periods from queries.
    `by` names a field to break the result down by. `seed` deals the folds of `fold_picks`.
    """
    return finish(
        search(
            results,
            metric=metric,
            qrels=qrels,
            models=models,
            current=current,
            versions=versions,
            periods=periods,
            by=by,
            seed=seed,
        )
    )


def search(
    results: Results,
    *,
    metric: str = USUAL_METRIC,
    qrels: Qrels | None = None,
    models: Iterable[str] | None = None,
    current: Setting | None = None,
    versions: str | None = None,
    periods: bool = True,
    by: str | None = None,
    seed: int = 0,
) -> Steps[Report | Advice]:
    """`tune` in short steps: yields the share done and returns its result. Drop it to cancel."""
    target = parse_metric(metric)
    if target.measure is STALE:
        raise FreshnessError(f"{target} is shown beside a metric, not tuned for", "metric")
    own = Policy.of(current or NoDecay())
    own = own.replace(versions=versions or own.versions)
    current = current and own.simplest
    _check(results, own, by)
    yield 0
    advising = advise_in_steps(results, own, periods=periods)
    if not has_labels(results, qrels):
        return (yield from advising)

    labelled = yield from within(0, 0.02, label(results, qrels))
    decays = yield from within(0.02, 0.03, candidates(results.ages, models, own.decay.undated))
    advice = yield from within(0.03, 0.08, advising)
    run = Search(results, labelled, target, SearchSpace(decays, advice, current))
    yield from within(0.08, 0.9, run.try_settings())
    report = yield from within(0.9, 1, run.report(advice, current, by, seed))
    yield 1
    return report


def _check(results: Results, policy: Policy, by: str | None) -> None:
    results.require_fields(policy)
    if by:
        require_field(results, by)
    if policy.decay.undated == "error":  # pruning could drop the row at fault
        for query in results.queries:
            results.rank(query, policy)
