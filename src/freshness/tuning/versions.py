"""Spotting a field that names one page across its versions.

Hits that share such a field's value have different dates, yet read or score alike, far more often
than hits that do not share it. A category, such as an author or a type, fails that test.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from heapq import nlargest
from itertools import chain, combinations, islice
from typing import Any, NamedTuple

from freshness.results import Results
from freshness.steps import Steps
from freshness.tuning.intervals import mean
from freshness.values.blanks import is_blank
from freshness.values.fields import take

MOST_QUERIES, MOST_HITS, MOST_FIELDS = 30, 50, 60  # a sample is enough
MIN_SHARE = 0.05  # of the documents found that are older versions, for it to be worth asking
ENOUGH_VALUES = 8
MIN_PAIRS_BY_SCORE = 8  # a few close scores can be chance, as a few like titles can't

Pair = tuple[int, int]  # two rows of one query


class VersionsGuess(NamedTuple):
    """A field that looks like one page in several versions, and two rows that show it."""

    field: str
    value: str
    newer: int
    older: int
    share: float  # of the documents found, those that have a newer version beside them


def guess_versions(results: Results) -> Steps[VersionsGuess | None]:
    queries = list(results.queries.values())
    stride = len(queries) // (MOST_QUERIES + 1) + 1
    sample = [_best_of_each_document(results, rows) for rows in queries[::stride]]
    guesses = []
    for field in islice(results.fields, MOST_FIELDS):
        if guess := _examine(results, field, sample):
            guesses.append(guess)
        yield 0
    return max(guesses, key=lambda guess: guess.share, default=None)


def _best_of_each_document(results: Results, rows: Sequence[int]) -> list[int]:
    documents, best = results.documents or results.ids, dict[str, int]()
    for row in nlargest(MOST_HITS, rows, key=results.scores.__getitem__):
        if results.ages[row] is not None:
            best.setdefault(documents[row], row)
    return list(best.values())


def _examine(results: Results, field: str, sample: list[list[int]]) -> VersionsGuess | None:
    values = results.fields.get(field) or ()
    named = [[row for row in rows if values and _is_a_name(values[row])] for rows in sample]
    if not _names_documents(results, values, list(chain(*named))):
        return None
    ages: Any = results.ages  # every row in the sample has one
    related: list[Pair] = []  # the newest row with some value, and an older one
    unrelated: list[Pair] = []
    for rows in named:
        groups = defaultdict(list)
        for row in rows:
            groups[values[row]].append(row)
        newest = [min(group, key=ages.__getitem__) for group in groups.values()]
        for newer, group in zip(newest, groups.values(), strict=True):
            related += [(newer, row) for row in group if ages[row] > ages[newer]]
        unrelated += combinations(newest[:8], 2)
    if not related or not unrelated or (share := len(related) / sum(map(len, sample))) < MIN_SHARE:
        return None

    def title_gap(pair: Pair) -> float:
        first, second = (_words(results.titles[row] or results.ids[row]) for row in pair)
        return len(first ^ second) / len(first | second) if first and second else 1.0

    def score_gap(pair: Pair) -> float:
        return abs(results.scores[pair[0]] - results.scores[pair[1]])

    gaps = [title_gap, score_gap] if len(related) >= MIN_PAIRS_BY_SCORE else [title_gap]
    for gap in gaps:
        if _are_closer(related, unrelated, gap):
            newer, older = min(related, key=gap)
            return VersionsGuess(field, str(values[newer]), newer, older, share)
    return None


def _is_a_name(value: object) -> bool:
    """Text or a whole number. A fraction is a measurement, such as another score."""
    if not isinstance(value, str | int) or is_blank(value):
        return False
    return not re.fullmatch(r"-?\d*[.,]\d+(e-?\d+)?", str(value))


def _names_documents(results: Results, values: Sequence[Any], rows: list[int]) -> bool:
    """Whether each document keeps one value, and the values are many, unlike grades or types."""
    documents = take(results.documents or results.ids, rows)
    count, own = len(set(documents)), take(values, rows)
    steady = len(set(zip(documents, own, strict=True))) <= 1.02 * count
    return steady and len(set(own)) >= min(math.sqrt(count), ENOUGH_VALUES)


def _are_closer(related: list[Pair], unrelated: list[Pair], gap: Callable[[Pair], float]) -> bool:
    """Whether half the related pairs are closer than all but a tenth of the unrelated ones."""
    bar = sorted(map(gap, unrelated))[len(unrelated) // 10]
    return mean([gap(pair) < bar for pair in related]) >= 0.5


def _words(title: str) -> set[str]:
    """Without numbers, since those are what tells versions apart."""
    return set(re.findall(r"[^\W\d_]+", title[:200].casefold()))
