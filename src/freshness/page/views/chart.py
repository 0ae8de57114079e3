"""Axes, lines and legends. Coordinates are shares of the plot, from its bottom left."""

import math
from collections.abc import Iterable, Mapping
from html import escape

Point = tuple[float, float]


def round_steps(low: float, high: float, most: int = 5) -> list[float]:
    """Round numbers, evenly spaced, that lie from `low` to `high`."""
    size = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(size * n for n in (1, 2, 2.5, 5, 10, 20) if (high - low) / (size * n) <= most)
    return [n * step for n in range(math.ceil(low / step - 1e-9), int(high / step + 1e-9) + 1)]


def line(points: Iterable[Point], style: str) -> str:
    path = " ".join([f"{x * 1000:.0f},{1000 - y * 1000:.0f}" for x, y in points])
    return f'<path class="{style}" d="M{path}"/>'


def at(x: float, y: float) -> str:
    """A circle's position."""
    return f'cx="{x:.2%}" cy="{1 - y:.2%}"'


def marker(x: float, label: str) -> str:
    anchor = "start" if x < 0.3 else "end" if x > 0.7 else "middle"
    return (
        f'<line class="marker" x1="{x:.2%}" x2="{x:.2%}" y1="-4" y2="100%"/>'
        f'<text class="mark" x="{x:.2%}" y="-9" text-anchor="{anchor}">{escape(label)}</text>'
    )


def chart(
    id: str,
    heading: str,
    legend: Mapping[str, str],
    across: tuple[str, Mapping[float, str]],
    up: tuple[str, Mapping[float, str]],
    lines_html: str,
    marks_html: str,
) -> str:
    """`across` and `up` are each an axis's name and its ticks. `legend` names the lines' styles."""
    grid = "".join(
        f'<line x2="100%" y1="{1 - y:.1%}" y2="{1 - y:.1%}"/>'
        f'<text x="-9" y="{1 - y:.1%}" dy="4" text-anchor="end">{text}</text>'
        for y, text in up[1].items()
    ) + "".join(
        f'<text x="{x:.2%}" y="100%" dy="20" text-anchor="middle">{text}</text>'
        for x, text in across[1].items()
    )
    keys = "".join(f'<span class="{style}">{escape(text)}</span>' for style, text in legend.items())
    return (
        f'<div class="bar"><h2 class="grow">{escape(heading)}</h2>'
        f'<p class="legend hint">{keys}</p></div><div class="frame">'
        f'<svg id="{id}" class="plot" role="group" aria-label="{escape(heading)}">'
        f'<g aria-hidden="true">{grid}'
        f'<text x="50%" y="100%" dy="38" text-anchor="middle">{escape(across[0])}</text>'
        f'<text transform="rotate(-90)" x="0" y="-41" text-anchor="end">{escape(up[0])}</text></g>'
        f'<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">{lines_html}</svg>'
        f"{marks_html}</svg></div>"
    )
