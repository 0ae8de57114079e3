"""The slider's stops along a model's logarithmic axis, and the starting points by domain."""

from typing import NamedTuple

from freshness.axes import Axis

STOPS = 400


def value_at(axis: Axis, share: float) -> float:
    """A round value at that point of the axis, fine enough that each stop differs."""
    exact = axis.value_at(share)
    coarse = axis.rounded(exact, 2)
    return coarse if abs(axis.position(coarse) - share) < 0.45 / STOPS else axis.rounded(exact, 3)


class Preset(NamedTuple):
    parameter: str
    value: str
    range: str
    reason: str


PRESETS = {
    "Not sure: gentle": Preset(
        "cost", "2%", "2% a doubling", "newer wins a close call, and old answers stay in reach"
    ),
    "Financial news, live prices": Preset(
        "half_life", "6h", "hours to 1 day", "wrong within hours"
    ),
    "News": Preset("half_life", "2d", "1 to 3 days", "stories move on"),
    "Software documentation": Preset(
        "half_life", "60d", "30 to 90 days", "releases change APIs and screens"
    ),
    "Product descriptions": Preset(
        "half_life", "120d", "60 to 180 days", "prices and features change by the quarter"
    ),
    "Legal and policy": Preset(
        "half_life", "180d", "90 to 365 days", "amended seldom, but it matters"
    ),
    "Scientific reference": Preset("half_life", "5y", "years", "seldom changes"),
}
