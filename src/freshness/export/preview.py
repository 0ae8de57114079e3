"""The extremes of the previewed results, which decide whether an engine can rank them alike."""

from collections.abc import Sequence
from itertools import compress
from operator import and_, gt
from typing import NamedTuple

from freshness.results import Results
from freshness.values.fields import find_column
from freshness.values.matching import FieldMatch


class Preview(NamedTuple):
    depth: int = 0  # the most hits that one query has
    lowest: float = 0.0  # of the scores
    highest: float = 0.0
    weakest: float = 1.0  # the lowest positive score
    undated: bool = False
    # In days, among the hits whose positive score decays: under each rule, and then under none.
    oldest: Sequence[float] = ()


def preview_of(results: Results | None, rules: Sequence[FieldMatch]) -> Preview:
    if results is None or not results.scores:
        return Preview(oldest=[0.0] * (len(rules) + 1))
    scores, ages = results.scores, results.ages
    left = [score > 0 for score in scores]
    weakest = min(compress(scores, left), default=1.0)
    if results.evergreen:
        left = _without(left, results.evergreen)
    undated = None in compress(ages, left)

    def oldest_of(rows: Sequence[bool]) -> float:
        return max(filter(None, compress(ages, rows)), default=0.0)

    oldest = []
    for rule in rules:
        cells = find_column(rule.field, results.fields)
        matching = rule.mask(cells) if cells else [False] * len(scores)
        oldest.append(oldest_of(list(map(and_, left, matching))))
        left = _without(left, matching)
    depth = max(map(len, results.queries.values()), default=0)
    return Preview(depth, min(scores), max(scores), weakest, undated, [*oldest, oldest_of(left)])


def _without(rows: Sequence[bool], others: Sequence[bool]) -> list[bool]:
    return list(map(gt, rows, others))  # True > False is the only pair that holds
