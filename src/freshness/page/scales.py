"""The time scales that the page offers: the slider's stops, and starting points by domain."""

import math
from typing import NamedTuple

from freshness.values.durations import rounded, to_days

SHORTEST, LONGEST = to_days("1min"), to_days("100y")
STOPS = 400


def position(days: float) -> float:
    """How far along the logarithmic axis a time scale lies, from 0 to 1."""
    return min(max(math.log(days / SHORTEST, LONGEST / SHORTEST), 0), 1)


def scale_at(share: float) -> float:
    """A round time scale at that point of the axis, fine enough that each stop differs."""
    days: float = SHORTEST * (LONGEST / SHORTEST) ** share
    coarse = rounded(days, 2)
    return coarse if abs(position(coarse) - share) < 0.45 / STOPS else rounded(days, 3)


class Preset(NamedTuple):
    half_life: str
    range: str
    reason: str


PRESETS = {
    "Financial news, live prices": Preset("6h", "hours to 1 day", "wrong within hours"),
    "News": Preset("2d", "1 to 3 days", "stories move on"),
    "Software documentation": Preset("60d", "30 to 90 days", "releases change APIs and screens"),
    "Product descriptions": Preset(
        "120d", "60 to 180 days", "prices and features change by the quarter"
    ),
    "Legal and policy": Preset("180d", "90 to 365 days", "amended seldom, but it matters"),
    "Scientific reference": Preset("5y", "years", "seldom changes"),
}
