"""How one setting scores, beside no decay or another setting."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from freshness.decay import NoDecay
from freshness.errors import FreshnessError
from freshness.policy import Policy, Setting
from freshness.results import Results
from freshness.steps import Steps, finish, within
from freshness.tuning.breakdown import Breakdown, Change, break_down, require_field
from freshness.tuning.intervals import EQUAL, estimate, mean
from freshness.tuning.labels import Query, count_unjudged, date_notes, label
from freshness.tuning.metrics import STALE, USUAL_METRIC, Metric, parse_metric
from freshness.tuning.plain_data import to_plain
from freshness.tuning.qrels import Qrels
from freshness.values.fields import take

STALE_AT_1 = Metric(STALE, 1)
PerQuery = dict[str, dict[str, float]]  # by query, then by metric


@dataclass(frozen=True)
class Evaluation:
    """Mean figures by metric name. Stale@k joins them if any document is graded outdated."""

    setting: Setting
    against: Setting
    metrics: dict[str, float]
    baseline: dict[str, float]  # the same under `against`
    intervals: dict[str, tuple[float, float]]  # 99%, on the change from the baseline
    stale_at_1: dict[str, float]  # for the setting and the baseline; empty if nothing is graded -1
    per_query: PerQuery
    breakdown: Breakdown | None  # of the first metric
    unanswerable: list[str]  # the queries none of whose hits is relevant
    unjudged: int  # among the top results of all queries
    notes: list[str]

    def failures(self, minimum: float | None = None, tolerance: float | None = None) -> list[str]:
        """Why a gate fails, if it does. Both limits are on the first metric.

        It must reach `minimum`, and be no more than `tolerance` worse than the baseline.
        """
        name, figure = next(iter(self.metrics.items()))
        before, is_stale = self.baseline[name], parse_metric(name).measure is STALE
        if minimum is not None and is_stale:
            raise FreshnessError(f"A lower {name} is better, so it has no minimum", "fail_under")
        reasons = []
        if minimum is not None and figure < minimum - EQUAL:
            reasons.append(f"{name} is {figure:.4f}, below the minimum of {minimum:g}.")
        loss = figure - before if is_stale else before - figure
        if tolerance is not None and loss > tolerance + EQUAL:
            reasons.append(f"{name} is {figure:.4f}, worse than {before:.4f} with {self.against}.")
        return reasons

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = to_plain(vars(self))
        return data | {"queries": len(self.per_query)}


def evaluate(
    results: Results,
    decay: Setting,
    metrics: Iterable[str] = (USUAL_METRIC,),
    qrels: Qrels | None = None,
    *,
    against: Setting | None = None,
    by: str | None = None,
) -> Evaluation:
    """Score a decay or a policy, and beside it `against`, which is no decay unless given.

    `qrels` are laid over the labels in `results`. `by` names a field to break the result down by.
    """
    return finish(evaluate_in_steps(results, decay, metrics, qrels, against=against, by=by))


def evaluate_in_steps(
    results: Results,
    setting: Setting,
    metrics: Iterable[str] = (USUAL_METRIC,),
    qrels: Qrels | None = None,
    *,
    against: Setting | None = None,
    by: str | None = None,
) -> Steps[Evaluation]:
    asked = list(map(parse_metric, [metrics] if isinstance(metrics, str) else metrics))
    if not asked:
        raise FreshnessError("Name at least one metric, such as nDCG@10", "metric")
    if by:
        require_field(results, by)
    against, first = against or NoDecay(), asked[0]
    labelled = yield from within(0, 0.1, label(results, qrels))
    queries, scored = labelled.queries, asked
    if labelled.outdated:
        asked = [*asked, *(metric.stale for metric in asked)]
        scored = [*asked, STALE_AT_1]
    after, tops = yield from within(0.1, 0.5, _score(results, queries, setting, scored))
    before, _ = yield from within(0.5, 0.9, _score(results, queries, against, scored))

    def means(figures: PerQuery) -> dict[str, float]:
        return {name: mean([own[name] for own in figures.values()]) for name in map(str, scored)}

    def changes(name: str) -> list[Change]:
        return [Change(query, before[query][name], after[query][name]) for query in after]

    names, found, baseline = list(map(str, asked)), means(after), means(before)
    stale_at_1, breakdown = {}, None
    if labelled.outdated:
        stale_at_1 = {"setting": found[str(STALE_AT_1)], "baseline": baseline[str(STALE_AT_1)]}
    if by:
        lower_is_better = first.measure is STALE
        breakdown = break_down(results, labelled.grades, changes(names[0]), by, lower_is_better)
    unjudged, unjudged_notes = count_unjudged(queries, tops, first.stale.k)
    dates = yield from within(0.9, 1, date_notes(results, Policy.of(setting).decay))
    return Evaluation(
        setting=setting,
        against=against,
        metrics={name: found[name] for name in names},
        baseline={name: baseline[name] for name in names},
        intervals={name: estimate([c.gain for c in changes(name)]).interval for name in names},
        stale_at_1=stale_at_1,
        per_query={query: {name: own[name] for name in names} for query, own in after.items()},
        breakdown=breakdown,
        unanswerable=labelled.unanswerable,
        unjudged=unjudged,
        notes=[*map(str, results.unmatched(setting)), *labelled.notes, *dates, *unjudged_notes],
    )


def _score(
    results: Results, queries: list[Query], setting: Setting, metrics: list[Metric]
) -> Steps[tuple[PerQuery, list[list[str]]]]:
    """Each query's figures and top documents, from ranking all its hits as `rerank` does."""
    documents, named = results.documents or results.ids, {str(m): m for m in metrics}
    figures, tops = {}, []
    for done, query in enumerate(queries):
        ranked = list(dict.fromkeys(take(documents, results.rank(query.name, setting).items)))
        graded = [(rank, g) for rank, d in enumerate(ranked, 1) if (g := query.grades.get(d))]
        figures[query.name] = {name: m.score(graded, query.ideal) for name, m in named.items()}
        tops.append(ranked[: metrics[0].stale.k])
        yield done / len(queries)
    return figures, tops
