"""How one setting scores."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from freshness.decay import Decay, NoDecay
from freshness.errors import FreshnessError
from freshness.results import Results
from freshness.steps import finish
from freshness.tuning.labels import Labelled, label
from freshness.tuning.metrics import parse_metric
from freshness.tuning.qrels import Qrels


@dataclass(frozen=True)
class Evaluation:
    """Mean figures by metric name. Stale@k joins them if any document is graded outdated."""

    setting: Decay
    metrics: dict[str, float]
    baseline: dict[str, float]  # the same without decay
    per_query: dict[str, dict[str, float]]
    unjudged: int  # among the top results of all queries
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"setting": self.setting.to_dict(), "queries": len(self.per_query)}


def evaluate(
    results: Results,
    decay: Decay,
    metrics: Iterable[str] = ("nDCG@10",),
    qrels: Qrels | None = None,
) -> Evaluation:
    """Score a setting, and no decay beside it. `qrels` are laid over the labels in `results`."""
    asked = list(map(parse_metric, [metrics] if isinstance(metrics, str) else metrics))
    if not asked:
        raise FreshnessError("Name at least one metric, such as nDCG@10", "metric")
    data = finish(label(results, qrels, decay))
    if data.outdated:
        asked += [metric.stale for metric in asked]
    named = {str(metric): metric for metric in asked}

    def score(setting: Decay) -> tuple[dict[str, dict[str, float]], list[list[str]]]:
        figures, tops = {}, []
        for query in data.queries:
            ranked = list(data.ranked(query.rows, setting))
            graded = [(rank, g) for rank, d in enumerate(ranked, 1) if (g := query.grades.get(d))]
            figures[query.name] = {n: m.score(graded, query.ideal) for n, m in named.items()}
            tops.append(ranked[: asked[0].stale.k])
        return figures, tops

    (after, tops), (before, _) = score(decay), score(NoDecay())
    means, baseline = (
        {name: fmean(figures[name] for figures in table.values()) for name in named}
        for table in (after, before)
    )
    unjudged, notes = count_unjudged(data, tops, asked[0].stale.k)
    return Evaluation(decay, means, baseline, after, unjudged, data.notes + notes)


def count_unjudged(data: Labelled, tops: list[list[str]], k: int) -> tuple[int, list[str]]:
    """How many of the queries' top documents have no grade, and a note if any."""
    count = sum(d not in q.grades for q, top in zip(data.queries, tops, strict=True) for d in top)
    note = (
        f"Unjudged results in the top {k}, which count as not relevant: "
        f"{count:,} of {sum(map(len, tops)):,}."
    )
    return count, [note] if count else []
