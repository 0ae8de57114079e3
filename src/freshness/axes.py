"""The axis of a model's main parameter, along which sliders, charts and searches run."""

import math
from collections.abc import Callable
from typing import NamedTuple

from freshness.values import durations


class Axis(NamedTuple):
    """A logarithmic range of values, and how to say one."""

    low: float
    high: float
    ticks: tuple[float, ...]
    is_time: bool  # a longer time decays less, whereas a higher cost decays more
    words: Callable[[float], str]  # for sentences
    text: Callable[[float], str]  # what the parameter reads back exactly
    rounded: Callable[[float, int], float]  # to this many significant figures

    def position(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return min(max(math.log(value / self.low, self.high / self.low), 0), 1)

    def value_at(self, position: float) -> float:
        return self.low * math.pow(self.high / self.low, position)

    def gentler(self, value: float, times: float) -> float:
        return value * times if self.is_time else value / times


def percent(share: float) -> str:
    return f"{share * 100:.3g}%"


def _exact_percent(share: float) -> str:
    return f"{share * 100:.15g}%" if float(f"{share:.15g}") == share else repr(share)


def _rounded_share(share: float, digits: int) -> float:
    nearest = float(f"{share:.{digits}g}")
    return nearest if nearest < 1 else share


TIME = Axis(
    low=durations.to_days("1min"),
    high=durations.to_days("100y"),
    ticks=tuple(map(durations.to_days, ("5min", "1h", "1d", "1mo", "1y", "10y"))),
    is_time=True,
    words=durations.to_words,
    text=durations.to_text,
    rounded=durations.rounded,
)
SHARE = Axis(
    low=0.001,
    high=0.9,
    ticks=(0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
    is_time=False,
    words=percent,
    text=_exact_percent,
    rounded=_rounded_share,
)
