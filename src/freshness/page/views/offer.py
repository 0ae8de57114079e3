"""One line and one button above Compare's curve: what the tuner makes of the user's results."""

from markupsafe import Markup

from freshness.markup import NOTHING
from freshness.page import tuner
from freshness.page.state import State


def offer(state: State) -> Markup:
    if not (found := tuner.latest_finding(state)):
        return NOTHING
    from freshness.page.views.findings import offer_line  # which start-up can do without

    return offer_line(state, found)
