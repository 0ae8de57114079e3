"""Pure functions from the state to escaped markup, each for the element with its id."""

from collections.abc import Callable

from freshness.page.state import State
from freshness.page.views import (
    comparison,
    curve,
    export,
    inspector,
    reading,
    setting,
    share,
    summary,
    tune,
    winners,
)

View = Callable[[State], str]


def _in(name: str, view: View) -> View:
    return lambda state: view(state) if state.view == name else ""


REGIONS: dict[str, View] = {
    "tabs": share.tabs,
    "setting": setting.setting,
    "sources": reading.sources,
    "share": share.share,
    "reading": reading.reading,
    "queries": _in("compare", summary.queries),
    "summary": _in("compare", summary.summary),
    "notices": _in("compare", summary.notices),
    "chart": _in("compare", curve.curve),
    "winners": _in("compare", winners.winners),
    "comparison": _in("compare", comparison.comparison),
    "inspector": _in("compare", inspector.inspector),
    "tune": _in("tune", tune.tune),
    "export": _in("export", export.export),
    "full": share.full_page,
}
WHILE_DRAGGING = ("setting", "summary", "chart", "winners", "comparison", "inspector", "export")
