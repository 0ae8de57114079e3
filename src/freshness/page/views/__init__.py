"""Functions that only read the state, each giving the markup of the element with its id."""

from collections.abc import Callable

from markupsafe import Markup

from freshness.markup import NOTHING
from freshness.page.state import State
from freshness.page.views import (
    comparison,
    curve,
    header,
    input_list,
    inspector,
    messages,
    offer,
    queries,
    reading,
    rules,
    setting,
    share,
    strip,
    summary,
    tune,
)

View = Callable[[State], Markup]


def _in(name: str, view: View) -> View:
    return lambda state: view(state) if state.place.view == name else NOTHING


def _export(state: State) -> Markup:
    from freshness.page.views.export import export  # which start-up does without

    return export(state)


REGIONS: dict[str, View] = {
    "tabs": header.tabs,
    "model": setting.model,
    "scale": setting.scale,
    "parameters": setting.parameters,
    "rules": rules.rules,
    "pinning": setting.pinning,
    "holding": input_list.holding,
    "sources": input_list.sources,
    "share": share.share,
    "warnings": messages.warnings,
    "reading": reading.reading,
    "queries": _in("compare", queries.queries),
    "summary": _in("compare", summary.summary),
    "notices": _in("compare", summary.notices),
    "offer": _in("compare", offer.offer),
    "chart": _in("compare", curve.curve),
    "winners": _in("compare", strip.strip),
    "comparison": _in("compare", comparison.comparison),
    "inspector": _in("compare", inspector.inspector),
    "tune": _in("tune", tune.tune),
    "export": _in("export", _export),
    "full": share.full_page,
}
WHILE_DRAGGING = ("scale", "summary", "chart", "winners", "comparison", "inspector", "export")
