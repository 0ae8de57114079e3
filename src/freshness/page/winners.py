"""Which row comes first along the main parameter's axis, and a round value that puts it there."""

import math

from freshness import insight
from freshness.axes import Axis
from freshness.page.state import State

MOST_RIVALS = 500  # real results have about ten; thousands would stall the page


def spans(state: State) -> list[insight.Span] | None:
    """None if too many rows could win. They hold all along the axis, so a drag reuses them."""
    ranking, axis = state.ranking, state.decay.axis

    def find() -> list[insight.Span] | None:
        crowded = len(ranking) > MOST_RIVALS and len(insight.unbeaten(ranking)) > MOST_RIVALS
        return None if crowded else insight.winners(ranking, axis.low, axis.high)

    shape = state.decay.with_scale(axis.low) if state.decay.own else state.decay
    return state.memo("spans", (state.collection, state.query, state.rules, shape), find)


def round_values(axis: Axis, span: insight.Span) -> list[float]:
    """Values well inside the span, from the roundest to the most exact."""
    # A span that runs to the harsh end of the axis is best entered near its gentle end.
    if axis.is_time:
        centre = math.sqrt(max(span.low, span.high / 4) * span.high)
    else:
        centre = math.sqrt(span.low * min(span.high, span.low * 4))
    tries = (axis.rounded(centre, digits) for digits in range(1, 7))
    return [*dict.fromkeys(value for value in tries if span.low < value < span.high), centre]


def value_that_puts_first(state: State, n: int) -> float | None:
    """Checked by ranking, since under Step a span may be no wider than a rounding error."""
    found, decay = spans(state) or [], state.decay

    def find() -> float | None:
        values = (v for span in found if span.row == n for v in round_values(decay.axis, span))
        wins = (v for v in values if state.ranking.under(decay.with_scale(v)).order[0] == n)
        return next(wins, None)

    return state.memo("puts first", (found, state.collection, n), find)
