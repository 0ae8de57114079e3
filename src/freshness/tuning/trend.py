"""Whether the better matches are the younger ones, which shows without labels that age matters.

Within each query, the logarithm of the score is set against that of the age. Where users want
recent documents, the words of their queries already match recent documents better.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import mul
from typing import NamedTuple

from freshness.steps import Steps
from freshness.tuning.intervals import Estimate, estimate, mean

DEPTH = 50  # the hits of a query that count
MIN_HITS = 3
MIN_QUERIES = 10
STRENGTH = 3  # how many times the scores' own slope to apply; 2 to 5 did about as well in trials
BANDS = 10


class Sample(NamedTuple):
    """One query's best hits, of those that have a date and a positive score."""

    documents: Sequence[str]
    ages: Sequence[float]
    scores: Sequence[float]


class Band(NamedTuple):
    """Hits of about one age. A `match` of 0.02 is a score 2% above their queries' average."""

    age: float
    match: float


class Trend(NamedTuple):
    correlation: Estimate  # of age with score, averaged over queries
    loss: float  # the share of its score that a hit lacks for each doubling of age
    bands: list[Band]  # from young to old

    @property
    def favours_young(self) -> bool:
        return self.enough and self.correlation.interval[1] < 0 < self.loss

    @property
    def enough(self) -> bool:
        return self.correlation.queries >= MIN_QUERIES

    @property
    def cost(self) -> float:
        """The power curve's cost that goes with this loss. It scales with the scorer's spread."""
        return 1 - math.pow(1 - self.loss, STRENGTH)


def find_trend(samples: Iterable[Sample], queries: int) -> Steps[Trend]:
    correlations = []
    sum_xy = sum_xx = 0.0
    shares: dict[str, float] = defaultdict(float)  # each document's part in the correlations
    weights: dict[str, float] = defaultdict(float)  # and how much of the queries it makes up
    by_age: dict[int, list[float]] = defaultdict(list)  # matches, by quarter-doubling of age
    for done, (documents, ages, scores) in enumerate(samples):
        yield done / queries
        if len(ages) < MIN_HITS or _alike(ages) or min(scores) == max(scores):
            continue
        log_ages = [math.log2(1 + age) for age in ages]
        xs, ys = _centred(log_ages), _centred(list(map(math.log2, scores)))
        products = list(map(mul, xs, ys))
        xx, yy = sum(map(mul, xs, xs)), sum(map(mul, ys, ys))
        if not (size := math.sqrt(xx * yy)):
            continue
        correlations.append(sum(products) / size)
        sum_xy += sum(products)
        sum_xx += xx
        for document, product, log_age, y in zip(documents, products, log_ages, ys, strict=True):
            shares[document] += product / size
            weights[document] += 1 / len(ages)
            by_age[round(4 * log_age)].append(y)

    correlation = estimate(correlations)
    if not correlations:
        return Trend(correlation, 0.0, [])
    # Queries that share documents are not independent: a few young pages that match everything
    # would look like a law. So the error is also worked out by document, and the larger counts.
    residuals = [share - correlation.mean * weights[name] for name, share in shares.items()]
    by_document = math.sqrt(sum(map(mul, residuals, residuals))) / len(correlations)
    correlation = correlation._replace(error=max(correlation.error, by_document))
    slope = min(sum_xy / sum_xx, 1.0)  # a steep rise means no more than a gentle one
    return Trend(correlation, 1 - 2**slope, _bands(by_age))


def _alike(ages: Sequence[float]) -> bool:
    """Ages within an hour of each other are times of ingestion, and say nothing."""
    return max(ages) - min(ages) <= 1 / 24


def _centred(values: list[float]) -> list[float]:
    centre = mean(values)
    return [value - centre for value in values]


def _bands(by_age: dict[int, list[float]]) -> list[Band]:
    """About evenly spaced along a logarithmic axis, but wider where hits are few."""
    width = (max(by_age) - min(by_age) + 1) / BANDS
    enough = sum(map(len, by_age.values())) / 50
    groups: list[list[int]] = [[]]

    def size(steps: list[int]) -> int:
        return sum(len(by_age[step]) for step in steps)

    for step in sorted(by_age):
        if size(groups[-1]) >= enough and step - groups[-1][0] >= width:
            groups.append([])
        groups[-1].append(step)
    if size(groups[-1]) < enough:
        groups[-2:] = [groups[-2] + groups[-1]]
    bands = []
    for steps in groups:
        log_age = sum(step / 4 * len(by_age[step]) for step in steps) / size(steps)
        log_match = sum(sum(by_age[step]) for step in steps) / size(steps)
        bands.append(Band(2**log_age - 1, 2**log_match - 1))
    return bands
