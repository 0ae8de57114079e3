"""A line above Compare's curve, for a setting that the page can offer."""

from markupsafe import Markup

from freshness.markup import NOTHING
from freshness.page.state import State


def offer(state: State) -> Markup:
    return NOTHING
