"""Every query's figure under every setting: the one table that a search is decided from."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import sub
from typing import NamedTuple

from freshness.decay import Decay
from freshness.results import take
from freshness.steps import BLOCK, Steps, within
from freshness.tuning.labels import Labelled
from freshness.tuning.metrics import OUTDATED, Metric
from freshness.tuning.pruning import Contest, Heat, contest

Ranks = tuple[int, ...]  # of a query's marked documents
UNDERFLOW = 1e-300


class Table(NamedTuple):
    figures: list[Sequence[float]]  # by query, then by setting
    contenders: list[Sequence[int]]  # by query, the rows that may reach the top k
    stuck: dict[str, list[str]]  # outdated document -> queries whose top k it never leaves


def tabulate(data: Labelled, settings: Sequence[Decay], metric: Metric) -> Steps[Table]:
    table, total = Table([], [], {}), len(data.queries)
    batch: list[Contest] = []
    size = 0
    for done, query in enumerate(data.queries, 1):
        start = len(table.figures) / total
        batch.append((yield from within(start, start, contest(data, query, metric.k))))
        size += 1 + sum(len(heat.rows) for heat in batch[-1].heats)
        if size >= BLOCK / 2 or done == total:
            yield from within(start, done / total, _fill(table, data, batch, settings, metric))
            batch, size = [], 0
    return table


def _fill(
    table: Table, data: Labelled, batch: list[Contest], settings: Sequence[Decay], metric: Metric
) -> Steps[None]:
    """Add the rows of some queries, small ones being scored together as one long column."""
    small = [one.heats[0] for one in batch if len(one.heats) == 1]
    part = 0.0 if len(batch[-1].heats) > 1 else 0.9  # a large query ends its batch
    outcomes = yield from within(0, part, _run(data, small, settings))
    for one in batch:
        if len(one.heats) > 1:
            ranks = yield from within(0, 1, _run_large(data, one.heats, settings))
        else:
            ranks = next(outcomes) if one.heats else [()] * len(settings)
        grades = [one.query.grades[document] for document in one.marked]
        outdated = [place for place, grade in enumerate(grades) if grade == OUTDATED]
        figure: dict[Ranks, float] = {}  # many settings give the same ranks
        for places in ranks:
            if places not in figure:
                graded = [(one.ahead + r, grade) for r, grade in zip(places, grades, strict=True)]
                figure[places] = metric.score(graded, one.query.ideal)
                outdated = outdated and [i for i in outdated if graded[i][0] <= metric.stale.k]
                if len(grades) > 5:
                    yield part
        for place in outdated:
            table.stuck.setdefault(one.marked[place], []).append(one.query.name)
        table.figures.append(array("d", map(figure.__getitem__, ranks)))
        table.contenders.append(one.contenders)
        yield part


def _run(
    data: Labelled, heats: list[Heat], settings: Sequence[Decay]
) -> Steps[Iterator[list[Ranks]]]:
    """For each heat, the marked documents' ranks under each setting.

    A rank is one more than the count of higher adjusted scores. Where that does not settle it
    (ties, underflow, several hits of one document) the heat is ranked in full.
    """
    rows = [row for heat in heats for row in heat.rows]
    scores, ages = take(data.scores, rows), take(data.ages, rows)
    starts = [0, *accumulate(len(heat.rows) for heat in heats)]
    spans = [slice(*ends) for ends in pairwise(starts)]
    owners = [n for n, heat in enumerate(heats) for _ in heat.marks]
    marks = [starts[n] + mark for n, heat in enumerate(heats) for mark in heat.marks]
    sizes = [len(heats[n].rows) + 1 for n in owners]
    names = [list(dict.fromkeys(data.documents[h.rows[m]] for m in h.marks)) for h in heats]
    firsts = [0, *accumulate(len(heat.marks) for heat in heats)]
    slots = [slice(first, first + len(n)) for first, n in zip(firsts, names, strict=False)]
    chunked = {n for n, heat in enumerate(heats) if heat.chunked}

    outcomes: list[Ranks] = []
    for done, decay in enumerate(settings if heats else ()):
        adjusted = decay.adjust(scores, decay.factors(ages))
        ascending = list(map(sorted, map(adjusted.__getitem__, spans)))
        fields, values = take(ascending, owners), take(adjusted, marks)
        upto = list(map(bisect_right, fields, values))
        equal = map(sub, upto, map(bisect_left, fields, values))
        ranks = list(map(sub, sizes, upto))
        unsettled = {
            n
            for n, value, count in zip(owners, values, equal, strict=True)
            if count > 1 or -UNDERFLOW < value < UNDERFLOW
        }
        for n in unsettled | chunked:
            rank = {d: r for r, d in enumerate(data.ranked(heats[n].rows, decay), 1)}
            ranks[slots[n]] = [rank[document] for document in names[n]]
        outcomes.append(tuple(ranks))
        yield done / len(settings)
    return ([ranks[slot] for ranks in outcomes] for slot in slots)


def _run_large(data: Labelled, heats: list[Heat], settings: Sequence[Decay]) -> Steps[list[Ranks]]:
    """Start from the marked documents' ranks among themselves, and add the places lost a heat."""
    alone: list[Ranks] = []
    totals: list[Ranks] = []
    for done, heat in enumerate(heats):
        part = done / len(heats), (done + 1) / len(heats)
        [ranks] = yield from within(*part, _run(data, [heat], settings))
        if not done:
            alone, totals = ranks, list(ranks)
        for n, three in enumerate(zip(totals, ranks, alone, strict=True)):
            totals[n] = tuple(total + rank - own for total, rank, own in zip(*three, strict=True))
            yield part[1]
    return totals
