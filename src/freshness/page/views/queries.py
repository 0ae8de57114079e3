"""Which query is on show, and the period that it names."""

from markupsafe import Markup

from freshness.markup import NOTHING, html, join
from freshness.page.collection import NO_PERIOD
from freshness.page.state import State
from freshness.page.views.controls import button, draft_field, options
from freshness.page.views.wording import query_name

MOST_LISTED = 2000  # queries in the picker at once


def queries(state: State) -> Markup:
    key = (state.collection, state.query)
    return join([state.memo("picker", key, lambda: _picker(state)), _period(state)])


def _picker(state: State) -> Markup:
    names = list(state.results.queries)
    if len(names) < 2:
        return NOTHING
    place = names.index(state.query)
    start = max(0, place - MOST_LISTED // 2)
    nearby = range(start, min(start + MOST_LISTED, len(names)))

    def step(symbol: str, word: str, by: int) -> Markup:
        label, id = f"{word} query", f"{word.lower()}-query"
        return button("query", symbol, place + by, id=id, aria_label=label, data_repeat=True)

    return html(
        '<div class="picker"><label for="query">Query</label>'
        '<select id="query" name="query" autocomplete="off">{options}</select>{steps}</div>',
        options=options({str(n): query_name(state, names[n]) for n in nearby}, str(place)),
        steps=step("‹", "Previous", -1) + step("›", "Next", 1),
    )


def _period(state: State) -> Markup:
    typed, period = state.home.piece.input.periods.get(state.home.query, ""), state.ranking.period
    if not (typed or state.policy.periods):
        return NOTHING
    if period:
        hint = f"{period}. Distance from it counts, in place of age."
        switch = button("period", "Switch off", NO_PERIOD)
    elif typed == NO_PERIOD:
        hint, switch = "Off for this query, so age counts.", button("period", "Switch on")
    else:
        hint, switch = "This query names none, so age counts.", NOTHING
    usual = period.words if period else "such as May 2023"
    field = draft_field(state, "period", "Period", typed, hint, usual=usual)
    return html('<div class="period">{field}{switch}</div>', field=field, switch=switch)
