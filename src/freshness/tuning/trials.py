"""Every labelled query's figure under every setting: what a search is decided from."""

from array import array
from collections.abc import Hashable, Iterator, Sequence
from operator import add
from typing import NamedTuple

from freshness.policy import Setting
from freshness.results import Results
from freshness.steps import BLOCK, Steps, within
from freshness.tuning.heats import Counts, run_heats
from freshness.tuning.labels import Query
from freshness.tuning.lineup import Lineup
from freshness.tuning.metrics import OUTDATED, Metric
from freshness.tuning.pruning import Contest, contest


class Trial(NamedTuple):
    """One query under some settings that differ only in their main decay."""

    figures: Sequence[float]  # by setting
    contenders: Lineup  # the hits that may reach the top k
    stuck: set[str]  # the documents graded outdated that are there under every setting


Known = dict[Hashable, Trial]


def run_trials(
    results: Results,
    queries: Sequence[Query],
    settings: Sequence[Setting],
    metric: Metric,
    known: Known,
) -> Steps[list[Trial]]:
    """A trial for each query.

    Switching versions or periods on leaves most queries as they were. Calls that differ only in
    those can share `known`, and each such query is then tried once.
    """
    keys, waiting, size, reached = [], [], 0, 0.0
    for done, query in enumerate(queries, 1):
        hits = Lineup.of(results, query.name, settings[0])
        keys.append(key := (query.name, hits.rulings.period, frozenset(hits.rulings.outdated)))
        if key not in known:
            pruning = contest(hits, settings[0], query.grades, metric.k)
            pruned = yield from within(reached, reached, pruning)
            waiting.append((key, query, pruned))
            size += 1 + sum(len(heat.hits.scores) for heat in pruned.heats)
        if size >= BLOCK / 2 or done == len(queries):
            heats = [heat for _, _, pruned in waiting for heat in pruned.heats]
            share = reached, (reached := done / len(queries))
            counts = iter((yield from within(*share, run_heats(heats, settings))))
            for key, query, pruned in waiting:
                scoring = _score(query, pruned, counts, len(settings), metric)
                known[key] = yield from within(reached, reached, scoring)
            waiting, size = [], 0
        yield reached
    return [known[key] for key in keys]


def _score(
    query: Query, pruned: Contest, counts: Iterator[Counts], settings: int, metric: Metric
) -> Steps[Trial]:
    """Turn a contest's share of the counts into ranks, and the ranks into figures."""
    ranks = {name: [ahead + 1] * settings for name, ahead in pruned.ahead.items()}
    for heat in pruned.heats:
        for name in heat.graded:
            ranks[name] = list(map(add, ranks[name], next(counts)))
        yield 0
    stuck = {
        name
        for name in ranks
        if query.grades[name] == OUTDATED and max(ranks[name]) <= metric.stale.k
    }

    relevant = [name for name in ranks if query.grades[name] > 0]
    grades = [query.grades[name] for name in relevant]
    outcomes = list(zip(*(ranks[name] for name in relevant), strict=True)) or [()] * settings
    figures = {}
    for outcome in set(outcomes):  # many settings give the same ranks
        figures[outcome] = metric.score(zip(outcome, grades, strict=True), query.ideal)
        if len(relevant) > 5:
            yield 0
    return Trial(array("d", [figures[outcome] for outcome in outcomes]), pruned.contenders, stuck)
