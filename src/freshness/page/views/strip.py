"""The strip that shows which document comes first along the slider's axis, and the price of age."""

from markupsafe import Markup

from freshness import insight
from freshness.axes import Axis
from freshness.markup import NOTHING, html, join
from freshness.page.state import State
from freshness.page.views.controls import button
from freshness.page.views.wording import title
from freshness.page.winners import MOST_RIVALS, round_values, spans
from freshness.values.durations import UNITS

MOST_NAMED = 3
CROWDED = f"Over {MOST_RIVALS} documents could come first, which is too many to chart."


def range_in_words(axis: Axis, span: insight.Span) -> str:
    start, end = axis.words(span.low), axis.words(span.high)
    if span.low <= axis.low:
        return "at every value" if span.high >= axis.high else f"below {end}"
    return f"beyond {start}" if span.high >= axis.high else f"from {start} to {end}"


def _tick(axis: Axis, value: float) -> str:
    """A time goes in the largest unit that it fills: 1y, not 365d."""
    if not axis.is_time:
        return axis.text(value)
    unit = next(unit for unit in reversed(UNITS) if unit.days <= value)
    return f"{value / unit.days:.3g}{unit.symbol}"


def strip(state: State) -> Markup:
    ranking, scale, axis = state.ranking, state.decay.scale, state.decay.axis
    if scale is None or len(ranking) < 2 or ranking.period:
        return NOTHING
    price = html('<p id="exchange" class="hint">{price}</p>', price=insight.exchange_rate(ranking))
    if not (found := spans(state)):
        return html('<p class="hint">{crowded}</p>{price}', crowded=CROWDED, price=price)
    segments, sentences = [], []
    for span in found:
        row = ranking.hits[span.row]
        name, where = title(state, row), range_in_words(axis, span)
        segment = button(
            "scale",
            name,
            axis.text(round_values(axis, span)[0]),
            style=f"width:{axis.position(span.high) - axis.position(span.low):.2%}",
            data_row=row,
            title=f"{name}, {where}",
            aria_label=f"{name}, {where}",
            aria_current=span.low <= scale <= span.high,
        )
        segments.append(segment)
        sentences.append(f"{name} wins {where}")
    if len(sentences) > MOST_NAMED:
        sentences[1:-1] = [f"{len(sentences) - 2} others take turns"]
    ticks = (
        html(
            '<span style="left:{x:.1%}">{text}</span>',
            x=axis.position(tick),
            text=_tick(axis, tick),
        )
        for tick in axis.ticks
    )
    return html(
        '<h2>Who comes first, by {label}</h2><div id="strip">{segments}<i style="left:{x:.2%}"></i>'
        '</div><p class="axis hint" aria-hidden="true">{ticks}</p>'
        '<p class="hint">{sentences}.</p>{price}',
        label=state.decay.own[0].label.lower(),
        segments=join(segments),
        x=axis.position(scale),
        ticks=join(ticks),
        sentences="; ".join(sentences),
        price=price,
    )
