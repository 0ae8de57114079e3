"""The charts of a search and of advice, for the page and for the report alike."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from freshness.axes import Axis
from freshness.charts import at, chart, line, marker, round_steps
from freshness.markup import NOTHING, html, join
from freshness.policy import Policy
from freshness.tuning.report import Curve, Report
from freshness.tuning.trend import Trend
from freshness.values.durations import to_days

TIMES = ("1min", "1h", "1d", "1w", "1mo", "3mo", "1y", "3y", "10y", "100y", "1000y")
MOST_TICKS = 6  # more would collide on a phone


class Range(NamedTuple):
    low: float
    high: float

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    @staticmethod
    def around(values: Sequence[float], margin: float) -> "Range":
        return Range(min(values) - margin, max(values) + margin)


def trend_plot(trend: Trend) -> Markup:
    """Match quality against age: the evidence behind advice."""
    if not trend.enough or len(trend.bands) < 2:
        return NOTHING
    across = Range.around([math.log2(1 + band.age) for band in trend.bands], 0.3)
    matches = [0, *(band.match for band in trend.bands)]
    # At least 4% high, so that noise on a flat line does not look like a slope.
    up = Range.around([*matches, -0.02, 0.02], (max(matches) - min(matches)) / 10)
    points = [(across.share(math.log2(1 + age)), up.share(match)) for age, match in trend.bands]
    ages = {across.share(math.log2(1 + to_days(text))): text for text in TIMES[2:]}
    return chart(
        "trend-plot",
        "Match quality against age",
        {"main": "Hits of about one age", "dashed": "The query's average"},
        ("Age of the hit", _fitting(ages)),
        ("Score, %", {up.share(value): _signed(value) for value in round_steps(*up)}),
        line([(0, up.share(0)), (1, up.share(0))], "dashed") + line(points, "main"),
        join(html('<circle {at} r="4"/>', at=at(*point)) for point in points),
    )


def metric_plot(report: Report) -> Markup:
    """The metric along the best setting's main parameter, or along the cost if it has none."""
    if not report.curves:
        return NOTHING
    best = Policy.of(report.best).decay
    name = best.name if best.own else "power"
    main = next((c for c in reversed(report.curves) if c.setting.name == name), report.curves[0])
    axis, parameter = main.setting.axis, main.setting.own[0].label
    others = [c for c in report.curves if c.setting.axis is axis and c is not main]
    points = [point for curve in (main, *others) for point in curve.points]
    across = Range.around([math.log2(scale) for scale, _ in points], 0.01)
    up = Range.around([report.baseline, *(value for _, value in points)], 0.02)
    up = Range(max(up.low, 0), up.high)

    def x(scale: float) -> float:
        return across.share(math.log2(scale))

    def drawn(curve: Curve, style: str) -> Markup:
        return line([(x(scale), up.share(value)) for scale, value in curve.points], style)

    level = up.share(report.baseline)
    lines = [*(drawn(curve, "faint") for curve in others), drawn(main, "main")]
    marks = NOTHING
    if best.scale:
        marks = marker(x(best.scale), f"Chosen: {axis.words(best.scale)}")
        marks += html('<circle {at} r="5"/>', at=at(x(best.scale), up.share(report.in_sample)))
    legend = {"main": main.label.capitalize(), "dashed": "No decay"}
    if others:
        legend["faint"] = "Other models"
    return chart(
        "metric-plot",
        f"{report.metric} by {parameter.lower()}",
        legend,
        (parameter, _fitting({x(scale): text for scale, text in _ticks(axis).items()})),
        (report.metric, {up.share(value): f"{value:.3g}" for value in round_steps(*up)}),
        join([*lines, line([(0, level), (1, level)], "dashed")]),
        marks,
    )


def _signed(share: float) -> str:
    return f"{share * 100:+.3g}" if share else "0"


def _ticks(axis: Axis) -> dict[float, str]:
    if axis.is_time:
        return {to_days(text): text for text in TIMES}
    return {value: axis.words(value) for value in axis.ticks}


def _fitting(ticks: dict[float, str]) -> dict[float, str]:
    """Those that lie on the axis and leave room for each other."""
    kept: dict[float, str] = {}
    for x, text in ticks.items():
        if 0 <= x <= 1 and x - max(kept, default=-1) >= 1 / (MOST_TICKS + 2):
            kept[x] = text
    return kept
