"""The strip that shows which document comes first at each time scale, and the price of age."""

import math
from html import escape

from freshness import insight
from freshness.page.scales import LONGEST, SHORTEST, position
from freshness.page.state import State
from freshness.page.views.markup import button, title
from freshness.values.durations import rounded, to_days, to_text, to_words

TICKS = ("5min", "1h", "1d", "1mo", "1y", "10y")
MOST_NAMED = 3
MOST_RIVALS = 500  # real results have about ten; thousands would stall the page
CROWDED = f"Over {MOST_RIVALS} documents could come first, which is too many to chart."


def spans(state: State) -> list[insight.Span] | None:
    """None if too many rows could win. They hold for every scale, so a drag reuses them."""

    def find() -> list[insight.Span] | None:
        crowded = (
            len(state.ranking) > MOST_RIVALS and len(insight.unbeaten(state.ranking)) > MOST_RIVALS
        )
        return None if crowded else insight.winners(state.ranking, SHORTEST, LONGEST)

    key = (state.results, state.query, state.decay.scale and state.decay.with_scale(1))
    return state.memo("spans", key, find)


def range_in_words(low: float, high: float) -> str:
    start, end = (
        f"{days:,.0f} days" if 100 < days < 10_000 else to_words(days) for days in (low, high)
    )
    if low <= SHORTEST:
        return "at every value" if high >= LONGEST else f"below {end}"
    return f"beyond {start}" if high >= LONGEST else f"from {start} to {end}"


def middle(span: insight.Span) -> str:
    """A round time scale well inside the span."""
    centre = math.sqrt(max(span.low, span.high / 4) * span.high)
    tries = (rounded(centre, digits) for digits in range(1, 7))
    return to_text(next((days for days in tries if span.low < days < span.high), centre))


def winners(state: State) -> str:
    ranking, scale = state.ranking, state.decay.scale
    if scale is None or len(ranking) < 2:
        return ""
    price = f'<p id="exchange" class="hint">{escape(insight.exchange_rate(ranking))}</p>'
    if not (found := spans(state)):
        return f'<p class="hint">{CROWDED}</p>{price}'
    segments, sentences = [], []
    for span in found:
        name, where = title(state, ranking.hits[span.row]), range_in_words(span.low, span.high)
        extra = (
            f'style="width:{position(span.high) - position(span.low):.2%}" '
            f'data-row="{ranking.hits[span.row]}" title="{name}, {where}" '
            f'aria-label="{name}, {where}"{" aria-current=true" * (span.low <= scale <= span.high)}'
        )
        label = state.results.titles[ranking.hits[span.row]][:60]
        segments.append(button("scale", label, middle(span), extra))
        sentences.append(f"{name} wins {where}")
    if len(sentences) > MOST_NAMED:
        sentences[1:-1] = [f"{len(sentences) - 2} others take turns"]
    ticks = "".join(
        f'<span style="left:{position(to_days(text)):.1%}">{text}</span>' for text in TICKS
    )
    return (
        f"<h3>Who comes first, by {state.decay.own[0].label.lower()}</h3>"
        f'<div id="strip">{"".join(segments)}<i style="left:{position(scale):.2%}"></i></div>'
        f'<p class="axis hint" aria-hidden="true">{ticks}</p>'
        f'<p class="hint">{"; ".join(sentences)}.</p>{price}'
    )
