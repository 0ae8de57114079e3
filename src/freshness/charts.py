"""Axes, lines and legends as SVG. Coordinates are shares of the plot, from its bottom left."""

import math
from collections.abc import Iterable, Mapping

from markupsafe import Markup

from freshness.markup import html, join

Point = tuple[float, float]


def round_steps(low: float, high: float, most: int = 5) -> list[float]:
    """Round numbers, evenly spaced, that lie from `low` to `high`."""
    size = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(size * n for n in (1, 2, 2.5, 5, 10, 20) if (high - low) / (size * n) <= most)
    return [n * step for n in range(math.ceil(low / step - 1e-9), int(high / step + 1e-9) + 1)]


def line(points: Iterable[Point], style: str) -> Markup:
    path = " ".join([f"{x * 1000:.0f},{1000 - y * 1000:.0f}" for x, y in points])
    return html('<path class="{style}" d="M{path}"/>', style=style, path=path)


def at(x: float, y: float) -> Markup:
    """A circle's position."""
    return html('cx="{x:.2%}" cy="{y:.2%}"', x=x, y=1 - y)


def marker(x: float, label: str) -> Markup:
    return html(
        '<line class="marker" x1="{x:.2%}" x2="{x:.2%}" y1="-4" y2="100%"/>'
        '<text class="mark" x="{x:.2%}" y="-9" text-anchor="{anchor}">{label}</text>',
        x=x,
        anchor="start" if x < 0.3 else "end" if x > 0.7 else "middle",
        label=label,
    )


def chart(
    id: str,
    heading: str,
    legend: Mapping[str, str],
    across: tuple[str, Mapping[float, str]],
    up: tuple[str, Mapping[float, str]],
    lines: Markup,
    marks: Markup,
) -> Markup:
    """`across` and `up` are each an axis's name and its ticks. `legend` names the lines' styles."""
    rules = (
        html(
            '<line x2="100%" y1="{y:.1%}" y2="{y:.1%}"/>'
            '<text x="-9" y="{y:.1%}" dy="4" text-anchor="end">{text}</text>',
            y=1 - y,
            text=text,
        )
        for y, text in up[1].items()
    )
    ticks = (
        html('<text x="{x:.2%}" y="100%" dy="20" text-anchor="middle">{text}</text>', x=x, text=t)
        for x, t in across[1].items()
    )
    keys = (html('<span class="{s}">{text}</span>', s=s, text=text) for s, text in legend.items())
    return html(
        '<div class="bar"><h2 class="grow">{heading}</h2><p class="legend hint">{keys}</p></div>'
        '<div class="frame"><svg id="{id}" class="plot" role="group" aria-label="{heading}">'
        '<g aria-hidden="true">{grid}'
        '<text x="50%" y="100%" dy="38" text-anchor="middle">{across}</text>'
        '<text transform="rotate(-90)" x="0" y="-41" text-anchor="end">{up}</text></g>'
        '<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">{lines}</svg>{marks}</svg></div>',
        id=id,
        heading=heading,
        keys=join(keys),
        grid=join([*rules, *ticks]),
        across=across[0],
        up=up[0],
        lines=lines,
        marks=marks,
    )
