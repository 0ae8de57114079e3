"""Putting views on the page. Drawing only reads the state."""

from collections.abc import Iterable

from markupsafe import escape
from pyodide.ffi import to_js
from pyscript import document, window

from freshness.page.state import PAGE_SIZE, State
from freshness.page.views import REGIONS, WHILE_DRAGGING
from freshness.page.views.input_list import placeholder

_TROUBLE = "#question, #reading .problem, #warnings .problem"

root, by_id = document.documentElement, document.getElementById


class Screen:
    def __init__(self, state: State) -> None:
        self.state = state
        self.drawn: dict[str, str] = {}
        self.boxed = ""  # what the paste box holds
        self.lit = ""  # a selector for the document that is lit up
        self.drawing = self.dragging = False

    def draw(self) -> None:
        state = self.state
        earlier = document.querySelector(_TROUBLE)
        self.put(WHILE_DRAGGING if self.dragging else REGIONS)
        # A new problem comes into sight, unless that would take the caret out of it.
        trouble = None if earlier else document.querySelector(_TROUBLE)
        if trouble and not _caret_would_scroll():
            trouble.scrollIntoView(to_js({"block": "nearest"}))
        outcome = by_id("outcome")
        outcome.toggleAttribute("data-stale", bool(state.obstacle))
        outcome.toggleAttribute("data-refused", state.embedded and not state.ever_sound)
        if outcome.dataset.view != state.place.view:
            outcome.dataset.view = state.place.view
        if self.boxed != state.box_text:
            by_id("paste").value = self.boxed = state.box_text
        if not self.dragging:
            by_id("paste").placeholder = placeholder(state)

    def put(self, names: Iterable[str]) -> None:
        regions = {name: str(escape(REGIONS[name](self.state))) for name in names}
        focused, self.drawing = document.activeElement, True
        # What is above the table may grow or shrink, and must not push it from under the user.
        table = None if self.dragging else document.querySelector("#ranks:is(:hover,:focus-within)")
        top = table.getBoundingClientRect().top if table else 0
        try:
            for name, markup in regions.items():
                if markup != (before := self.drawn.get(name, "?")):
                    # Rows that a drag left alone may repeat an id, so those are matched by place.
                    by_place = self.dragging or " data-keep>" in before
                    window.freshness.morph(by_id(name), markup, not by_place)
                    self.drawn[name] = markup
            window.freshness.refocus(focused, by_id("content"))
        finally:
            self.drawing = False
        if table and table.offsetHeight:
            window.scrollBy(0, table.getBoundingClientRect().top - top)
        if self.lit:
            self.light(self.lit)

    def drag(self, moving: bool) -> None:
        """From its second move until it rests, a drag leaves alone the rows that are off screen."""
        self.state.in_sight = range(PAGE_SIZE)
        if moving and self.dragging and (body := document.querySelector("#results tbody")):
            box = body.getBoundingClientRect()
            if height := box.height / (body.childElementCount or 1):
                first, last = -box.top // height, (window.innerHeight - box.top) // height
                self.state.in_sight = range(int(first), int(last) + 1)
        self.dragging = moving

    def light(self, selector: str) -> None:
        """Light up a document wherever it appears: both orders, its line and its point."""
        self.lit = selector
        for element in document.querySelectorAll(f".lit, {selector or '.lit'}"):
            element.classList.toggle("lit", bool(selector) and element.matches(selector))


def _caret_would_scroll() -> bool:
    """On a wide screen the side column stays put, wherever the page scrolls to."""
    focused = document.activeElement
    if not focused.matches("textarea, [type=text]"):
        return False
    side = focused.closest(".side")
    return not side or window.getComputedStyle(side).position != "sticky"
