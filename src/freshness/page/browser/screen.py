"""Putting views on the page, when that is due, and doing what an action asks of the browser."""

from html import escape

from pyodide.ffi import JsException, to_js
from pyscript import document, window

from freshness.page.actions import Effect
from freshness.page.browser.keeper import Keeper
from freshness.page.browser.loop import Loop
from freshness.page.state import PAGE_SIZE, State
from freshness.page.views import REGIONS, WHILE_DRAGGING
from freshness.page.views.markup import button

REST_MS = 150  # how long a drag must pause before the slower views, the link and storage catch up
WORK_SECONDS = 0.03  # of searching, between two chances to paint

root, by_id = document.documentElement, document.getElementById


class Screen:
    def __init__(self, state: State) -> None:
        self.state, self.loop, self.keeper = state, Loop(self.fail), Keeper(state)
        self.drawn: dict[str, str] = {}
        self.pasted = ""  # what the paste box holds
        self.lit = ""  # a selector for the document that is lit up
        self.drawing = self.frame_due = self.dragging = False

    def draw(self) -> None:
        state = self.state
        state.refresh()
        if state.view == "tune" and not self.dragging:
            state.tuner.follow(state)
            if state.tuner.steps:
                self.loop.later(self._work, 0)
        asking = by_id("question")
        names = WHILE_DRAGGING if self.dragging else REGIONS
        self._put({name: REGIONS[name](state) for name in names})
        if not asking and (question := by_id("question")):
            question.scrollIntoView(to_js({"block": "nearest"}))
        outcome = by_id("outcome")
        outcome.toggleAttribute("data-stale", state.stale)
        if outcome.dataset.view != state.view:
            outcome.dataset.view = state.view
        if self.pasted != state.data.latest.paste:
            by_id("paste").value = self.pasted = state.data.latest.paste
        if state.lost:
            self.say(state.lost, undo=True)
            state.lost = ""
        self.loop.later(self._rest, REST_MS)
        if root.dataset.state == "loading":
            root.dataset.state = "ready"

    def draw_next_frame(self) -> None:
        """However many changes come before that frame, they are drawn once."""
        if not self.frame_due:
            self.frame_due = True
            window.requestAnimationFrame(self.loop.callback(self._frame))

    def _frame(self, time: float) -> None:
        self.frame_due = False
        self.draw()

    def drag(self, moving: bool) -> None:
        """From its second move until it rests, a drag leaves alone the rows that are off screen."""
        self.state.in_sight = range(PAGE_SIZE)
        if moving and self.dragging and (body := document.querySelector("#results tbody")):
            box = body.getBoundingClientRect()
            if height := box.height / (body.childElementCount or 1):
                first, last = -box.top // height, (window.innerHeight - box.top) // height
                self.state.in_sight = range(int(first), int(last) + 1)
        self.dragging = moving

    def _rest(self) -> None:
        if self.dragging:
            self.drag(False)
            self.draw()
        self.keeper.save()
        self._put({"sources": REGIONS["sources"](self.state)})

    def _work(self) -> None:
        tuner = self.state.tuner
        tuner.work(WORK_SECONDS)
        if tuner.steps and (progress := by_id("progress")):
            progress.value = tuner.progress
            self.loop.later(self._work, 0)
        else:
            self.draw()

    def _put(self, regions: dict[str, str]) -> None:
        focused, self.drawing = document.activeElement, True
        try:
            for name, html in regions.items():
                if html != (before := self.drawn.get(name, "?")):
                    # Rows that a drag left alone may repeat an id, so those are matched by place.
                    by_place = self.dragging or " data-keep>" in before
                    window.freshness.morph(by_id(name), html, not by_place)
                    self.drawn[name] = html
            if not focused.isConnected or focused.matches(":disabled"):
                by_id("content").focus(to_js({"preventScroll": True}))
            elif focused != document.activeElement:
                focused.focus(to_js({"preventScroll": self.dragging}))  # its row has moved
        finally:
            self.drawing = False
        if self.lit:
            self.light(self.lit)

    def light(self, selector: str) -> None:
        """Light up a document wherever it appears: both orders, its line and its point."""
        self.lit = selector
        for element in document.querySelectorAll(f".lit, {selector or '.lit'}"):
            element.classList.toggle("lit", bool(selector) and element.matches(selector))

    def perform(self, effect: Effect) -> None:
        kind, text, name = effect
        if kind == "say":
            self.say(text)
        elif kind == "focus" and (element := by_id(text)):
            element.focus()
            if element.matches("input"):
                element.select()
        elif kind == "reveal":
            top = by_id(text).getBoundingClientRect().top
            if not 0 <= top < window.innerHeight / 2:
                by_id(text).scrollIntoView()
        elif kind == "download":
            link = document.createElement("a")
            link.href = window.URL.createObjectURL(window.Blob.new(to_js([text])))
            link.download = name
            link.click()
            window.setTimeout(window.URL.revokeObjectURL, 60_000, link.href)
        elif kind == "copy":
            self.loop.spawn(self._copy(text))
        elif kind == "copy element":
            window.getSelection().selectAllChildren(by_id(text))
            self.loop.spawn(self._copy(by_id(text).textContent))

    async def _copy(self, text: str) -> None:
        try:
            await window.navigator.clipboard.writeText(text)
            self.say("Copied.")
        except (JsException, AttributeError):
            self.say("The browser would not let this page copy. Select the text and copy it.")

    def say(self, text: str = "", undo: bool = False) -> None:
        by_id("toast").innerHTML = escape(text) + f" {button('undo', 'Undo that')}" * undo
        if text:
            self.loop.later(self.say, 3000 + 100 * len(text))

    def fail(self, reason: str) -> None:
        self.say(f"That did not work: {reason}")
        window.freshness.fail(reason)  # which shows only if the page has yet to start
