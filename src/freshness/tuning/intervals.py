"""How sure a mean over queries is."""

import math
from collections.abc import Sequence
from typing import NamedTuple

EQUAL = 1e-12  # figures this close differ only by rounding
WORTHWHILE = 0.01  # a smaller change in a metric does not pay for a setting to look after
Z = 2.5758293035489  # the normal distribution's 99.5th percentile


class Estimate(NamedTuple):
    """A mean, its standard error, and the number of queries behind it."""

    mean: float
    error: float
    queries: int

    @property
    def interval(self) -> tuple[float, float]:
        """The 99% t interval. Changes in a metric and correlations both lie between -1 and 1."""
        reach = t_quantile(max(self.queries - 1, 1)) * self.error
        return max(self.mean - reach, -1.0), min(self.mean + reach, 1.0)


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def estimate(values: Sequence[float]) -> Estimate:
    """From one value a query. With fewer than two, the error is infinite."""
    count = len(values)
    if count < 2:
        return Estimate(sum(values), math.inf, count)
    centre = mean(values)
    variance = sum([(value - centre) ** 2 for value in values]) / (count - 1)
    return Estimate(centre, math.sqrt(variance / count), count)


def t_quantile(freedom: int) -> float:
    """Student's t at 99.5%: Fisher's expansion about the normal, tabled where that is poor."""
    if freedom <= 6:
        return (63.657, 9.9248, 5.8409, 4.6041, 4.0321, 3.7074)[freedom - 1]
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return Z + sum(term / math.pow(freedom, power) for power, term in enumerate(terms, 1))
