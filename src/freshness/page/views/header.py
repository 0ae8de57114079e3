"""The tabs, and undo and redo."""

from markupsafe import Markup

from freshness.markup import NOTHING, join
from freshness.page.entries import VIEWS
from freshness.page.state import State
from freshness.page.views.controls import button


def undo_and_redo(state: State) -> Markup:
    steps = {"undo": state.history.past, "redo": state.history.future}
    return join(
        button(name, name.capitalize(), id=name, disabled=not some, data_repeat=True)
        for name, some in steps.items()
    )


def tabs(state: State) -> Markup:
    if state.embedded:
        return NOTHING
    views = (
        button("show", v.capitalize(), v, aria_current="page" if v == state.place.view else None)
        for v in VIEWS
    )
    share = button("share", "Share", aria_expanded=state.place.sharing, aria_controls="share")
    return join([*views, undo_and_redo(state), share])
