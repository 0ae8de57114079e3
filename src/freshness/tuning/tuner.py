"""The search for the right setting, from results to report."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from freshness.decay import Decay, NoDecay
from freshness.errors import FreshnessError
from freshness.results import Results
from freshness.steps import Steps, finish, within
from freshness.tuning.candidates import candidates, complexity
from freshness.tuning.evaluation import count_unjudged
from freshness.tuning.labels import Labelled, label
from freshness.tuning.metrics import OUTDATED, STALE, parse_metric
from freshness.tuning.qrels import Qrels
from freshness.tuning.report import Change, Curve, Report
from freshness.tuning.table import Table, tabulate
from freshness.tuning.validation import cross_validate, interval, queries_needed, verdict


def tune(
    results: Results,
    *,
    metric: str = "nDCG@10",
    qrels: Qrels | None = None,
    models: Iterable[str] | None = None,
    current: Decay | None = None,
    seed: int = 0,
) -> Report:
    """Find the best setting, and whether it beats no decay on queries that did not choose it.

    `qrels` are laid over the labels in `results`, and `models` restricts the search by name.
    `current` is scored for comparison, and its rule for undated rows holds for every setting.
    """
    return finish(
        search(results, metric=metric, qrels=qrels, models=models, current=current, seed=seed)
    )


def search(
    results: Results,
    *,
    metric: str = "nDCG@10",
    qrels: Qrels | None = None,
    models: Iterable[str] | None = None,
    current: Decay | None = None,
    seed: int = 0,
) -> Steps[Report]:
    """`tune` in short steps: yields the share done and returns the report. Drop it to cancel."""
    target = parse_metric(metric)
    if target.measure is STALE:
        raise FreshnessError(f"{target} is shown beside a metric, not tuned for", "metric")
    rule = current or NoDecay()
    data = yield from within(0, 0.02, label(results, qrels, rule))
    tried = yield from within(0.02, 0.03, candidates(data.ages, models, rule.undated))
    # The current setting is scored but cannot be chosen: these very labels may have suggested it.
    table = yield from within(0.03, 0.95, tabulate(data, [*tried, rule], target))
    plain = sum(complexity(decay) <= 1 for decay in tried)
    means, best, changes = yield from within(
        0.95, 0.97, cross_validate(table.figures, plain, len(tried), seed)
    )

    k = target.stale.k
    tops = yield from within(0.97, 0.98, _tops(data, table, tried[best], k))
    unjudged, unjudged_notes = count_unjudged(data, tops, k)
    stale = {}
    for name, decay in ("baseline", tried[0]), ("best", tried[best]), ("current", current):
        if decay and data.outdated:
            tops = yield from within(0.99, 0.99, _tops(data, table, decay, k))
            pairs = zip(data.queries, tops, strict=True)
            stale[name] = fmean(OUTDATED in map(query.grades.get, top) for query, top in pairs)
    yield 1

    usable, ends = sum(bool(query.ideal) for query in data.queries), interval(changes)
    outcome = verdict(*ends, usable)
    return Report(
        verdict=outcome,
        best=tried[best],
        metric=str(target),
        baseline=means[0],
        in_sample=means[best],
        held_out=means[0] + fmean(changes),
        interval=ends,
        settings_tried=len(tried),
        current=current,
        current_score=means[-1] if current else None,
        stale_metric=str(target.stale),
        stale=stale,
        stuck=table.stuck,
        changes=[
            Change(query.name, row[0], row[best])
            for query, row in zip(data.queries, table.figures, strict=True)
        ],
        queries_needed=queries_needed(changes, usable) if outcome == "inconclusive" else None,
        unjudged=unjudged,
        coverage=data.notes + unjudged_notes,
        curves=_curves(tried, means, tried[best]),
    )


def _tops(data: Labelled, table: Table, decay: Decay, k: int) -> Steps[list[list[str]]]:
    tops = []
    for rows in table.contenders:
        tops.append((yield from data.top(rows, decay, k)))
    return tops


def _curves(tried: Sequence[Decay], means: Sequence[float], best: Decay) -> list[Curve]:
    plain: dict[str, Curve] = {}
    family = Curve(", ".join([best.name, *str(best).split(", ")[2:]]), best, [])
    scale = best.own[0].name if best.own else ""
    for decay, mean in zip(tried, means, strict=False):
        if decay.scale is None:
            continue
        if complexity(decay) == 1:
            curve = plain.setdefault(decay.name, Curve(decay.name, decay, []))
            curve.points.append((decay.scale, mean))
        elif decay.name == best.name and vars(decay) | {scale: best.scale} == vars(best):
            family.points.append((decay.scale, mean))
    curves = [*sorted(plain.values(), key=lambda curve: curve.label), family]
    return [curve._replace(points=sorted(curve.points)) for curve in curves if curve.points]
