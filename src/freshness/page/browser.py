"""The one layer that touches the DOM: events become actions, and views are put on the page."""

import asyncio
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from freshness_packs import PACK_OF
from pyodide.ffi import JsException, create_proxy, to_js
from pyscript import document, window

from freshness.errors import FreshnessError
from freshness.page import scales, session
from freshness.page.actions import ACTIONS, Effect, Event
from freshness.page.data import Data
from freshness.page.links import open_fragment, to_fragment
from freshness.page.packs import NotLoaded, Packs
from freshness.page.state import PAGE_SIZE, State
from freshness.page.views import REGIONS, WHILE_DRAGGING

REST_MS = 150  # how long a drag must pause before the slower views, the link and storage catch up
WORK_SECONDS = 0.03  # of searching, between two chances to paint
ON_COMMIT = ("cell", "read", "tune")  # these act on Enter or leaving the field, not on each key

by_id = document.getElementById


class Page:
    def __init__(self) -> None:
        self.root, self.loader = document.documentElement, window.freshness
        self.packs = Packs(PACK_OF, Path.home())
        self.stores = window.parent == window and not self.root.hasAttribute("data-embed")
        self.state = State(window.location.href.partition("#")[0], not self.stores)
        self.drawn: dict[str, str] = {}
        self.pasted, self.saved = "", Data()
        self.lit = self.link = ""
        self.drawing = self.frame_due = self.dragging = False
        self.timers: dict[str, int] = {}
        self.tasks: set[asyncio.Future[None]] = set()
        # Each callback given to the DOM is made once, since every one holds memory for good.
        self.callbacks = {
            name: create_proxy(partial(self.attempt, getattr(self, name)))
            for name in ("on_frame", "on_rest", "on_work", "on_quiet")
        }

    def start(self) -> None:
        fragment = window.location.hash[1:]
        stored = [self.storage("getItem", key) for key in (session.VIEW_KEY, session.DATA_KEY)]
        # The address trails the last change by a moment, so after a reload the session knows best.
        visits = window.performance.getEntriesByType("navigation")
        reloaded = stored[0] and any(visit.type == "reload" for visit in visits)
        session.restore(self.state, stored[0], stored[1], "" if reloaded else fragment)
        self.link = "" if fragment else to_fragment(self.state)
        listeners = {"input": self.on_input, "change": self.on_input, "click": self.on_click}
        listeners |= {"drop": self.on_drop, "keydown": self.on_key, "hashchange": self.on_link}
        listeners |= {"pointerover": self.on_point, "focusin": self.on_point}
        listeners |= {"pagehide": self.save}
        for kind, listener in listeners.items():
            window.addEventListener(kind, create_proxy(partial(self.attempt, listener)))
        self.attempt(self.replay)

    def replay(self) -> None:
        """Act on what was entered during start-up, and draw for the first time."""
        self.state.refresh()
        self.drawing = True  # nothing may be drawn over a field before it has been read
        for event in self.loader.early.splice(0):
            handlers = {"click": self.on_click, "drop": self.on_drop}
            self.attempt(handlers.get(event.type, self.on_input), event)
        self.drawing = False
        self.draw()

    def attempt(self, work: Callable[..., object], *arguments: object) -> None:
        """Do some work, again after fetching a pack if it needs one. No failure is silent."""
        try:
            work(*arguments)
        except NotLoaded as missing:
            self.spawn(self.load(missing.pack, partial(self.attempt, work, *arguments)))
        except Exception as error:
            self.fail(error)

    def spawn(self, coroutine: Any) -> None:
        task = asyncio.ensure_future(coroutine)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def load(self, pack: str, then: Callable[[], None]) -> None:
        try:
            names = [name for name in {pack, "stdlib"} if not self.packs.has(name)]
            for name, loading in [(name, self.loader.bytes(name)) for name in names]:
                self.packs.add(name, (await loading).to_bytes())
        except JsException as error:
            self.fail(error)
        else:
            then()

    def fail(self, error: Exception) -> None:
        if not isinstance(error, FreshnessError):
            traceback.print_exception(error, file=sys.stderr)
        self.say(f"That did not work: {error}", 15_000)
        if self.root.dataset.state == "loading":
            self.loader.fail(str(error))

    # Events

    def on_input(self, event: Any) -> None:
        target = event.target
        name, kind = target.getAttribute("name"), target.type
        if not name:
            return
        on_commit = kind == "file" or name.startswith(ON_COMMIT)
        early = self.root.dataset.state == "loading" and kind != "file"
        if (event.type == "change") != on_commit and not (early and event.type == "input"):
            return
        if kind == "file":
            self.spawn(self.take_files(name, list(target.files)))
            target.value = ""  # or choosing the same file again would raise no event
            return
        value = "" if kind == "checkbox" and not target.checked else target.value
        if name == "paste":
            self.pasted = value
        # Waiting for the frame merges a burst of events, and lets focus finish moving first.
        wait = name == "slider" or on_commit or len(value) > 20_000
        self.act(name, Event(value=value, row=_row(target)), wait)

    def on_click(self, event: Any) -> None:
        if not (target := event.target.closest("[data-action]")):
            return
        name, value = target.dataset.action, target.getAttribute("value") or ""
        if name == "scale" and getattr(event, "detail", 0) and (strip := target.closest("#strip")):
            box = strip.getBoundingClientRect()
            name, value = "slider", str((event.clientX - box.left) / box.width * scales.STOPS)
        self.act(name, Event(value=value, row=_row(target)))

    def on_drop(self, event: Any) -> None:
        if files := list(getattr(event, "dataTransfer", event).files):
            self.spawn(self.take_files("files", files))

    async def take_files(self, name: str, files: list[Any]) -> None:
        from freshness.reading import PAGE_LIMITS

        try:
            PAGE_LIMITS.check_size(sum(file.size for file in files))
            inputs = [(file.name, (await file.arrayBuffer()).to_bytes()) for file in files]
        except (FreshnessError, JsException) as error:
            self.state.warning = f"{files[0].name} was not opened. {error}"
            self.attempt(self.draw)
        else:
            self.attempt(self.act, name, Event(files=inputs))

    def on_key(self, event: Any) -> None:
        key, target = getattr(event, "key", ""), event.target
        if key == "z" and (event.ctrlKey or event.metaKey):
            if not target.matches("textarea, [type=text]"):
                self.act("undo", Event())
        elif key == "Escape" and self.state.opened is not None:
            self.act("explain", Event(row=self.state.opened))
        elif target.matches("circle") and key in ("Enter", " ", "ArrowLeft", "ArrowRight"):
            event.preventDefault()
            if key in ("Enter", " "):
                self.on_click(event)
            elif point := getattr(
                target, f"{'next' if 'Right' in key else 'previous'}ElementSibling"
            ):
                point.focus()

    def on_point(self, event: Any) -> None:
        """Light up a document wherever it appears: both orders, its line and its point."""
        row = _row(event.target)
        if (lit := f'[data-row="{row}"]' if row >= 0 else "") != self.lit:
            self.lit = lit
            self.light()

    def light(self) -> None:
        for element in document.querySelectorAll(f".lit, {self.lit or '.lit'}"):
            element.classList.toggle("lit", bool(self.lit) and element.matches(self.lit))

    def on_link(self, event: Any) -> None:
        self.link = window.location.hash[1:]
        open_fragment(self.state, self.link)
        self.draw()

    def act(self, name: str, event: Event, wait: bool = False) -> None:
        action, _, key = name.partition(".")
        self.drag(name == "slider" and wait)
        effect = ACTIONS[action](self.state, event._replace(key=key))
        if wait or self.drawing:
            if not self.frame_due:
                self.frame_due = True
                window.requestAnimationFrame(self.callbacks["on_frame"])
        else:
            self.attempt(self.draw)
        if effect:
            self.perform(effect)

    def drag(self, moving: bool) -> None:
        """From its second move until it rests, a drag leaves alone the rows that are off screen."""
        self.state.in_sight = range(PAGE_SIZE)
        if moving and self.dragging and (body := document.querySelector("#results tbody")):
            box = body.getBoundingClientRect()
            if height := box.height / (body.childElementCount or 1):
                first, last = -box.top // height, (window.innerHeight - box.top) // height
                self.state.in_sight = range(int(first), int(last) + 1)
        self.dragging = moving

    # Drawing

    def on_frame(self, time: float) -> None:
        self.frame_due = False
        self.draw()

    def draw(self) -> None:
        state = self.state
        state.refresh()
        if state.view == "tune" and not self.dragging:
            state.tuner.follow(state)
            if state.tuner.steps:
                self.later("on_work", 0)
        self.put(
            {name: REGIONS[name](state) for name in (WHILE_DRAGGING if self.dragging else REGIONS)}
        )
        outcome = by_id("outcome")
        outcome.toggleAttribute("data-stale", state.stale)
        if outcome.dataset.view != state.view:
            outcome.dataset.view = state.view
        if self.pasted != state.data.paste:
            by_id("paste").value = self.pasted = state.data.paste
        self.later("on_rest", REST_MS)
        if self.root.dataset.state == "loading":
            self.root.dataset.state = "ready"

    def put(self, regions: dict[str, str]) -> None:
        focused, self.drawing = document.activeElement, True
        try:
            for name, html in regions.items():
                if html != self.drawn.get(name):
                    # Rows that a drag left alone may repeat an id, so those are matched by place.
                    by_place = self.dragging or " data-keep>" in self.drawn.get(name, "")
                    self.loader.morph(by_id(name), html, not by_place)
                    self.drawn[name] = html
            if focused and focused.isConnected and focused != document.activeElement:
                focused.focus(to_js({"preventScroll": self.dragging}))  # its row has moved
        finally:
            self.drawing = False
        if self.lit:
            self.light()

    def on_work(self) -> None:
        tuner = self.state.tuner
        tuner.work(WORK_SECONDS)
        if tuner.steps and self.state.view == "tune":
            by_id("progress").value = tuner.progress
            self.later("on_work", 0)
        else:
            self.draw()

    def on_rest(self) -> None:
        if self.dragging:
            self.drag(False)
            self.draw()
        self.save()

    def later(self, callback: str, milliseconds: int) -> None:
        window.clearTimeout(self.timers.get(callback))
        self.timers[callback] = window.setTimeout(self.callbacks[callback], milliseconds)

    # Effects and storage

    def perform(self, effect: Effect) -> None:
        kind, text, name = effect
        if kind == "say":
            self.say(text)
        elif kind == "focus" and (element := by_id(text)):
            element.focus()
            if element.matches("input"):
                element.select()
        elif kind == "download":
            link = document.createElement("a")
            link.href = window.URL.createObjectURL(window.Blob.new(to_js([text])))
            link.download = name
            link.click()
            window.setTimeout(window.URL.revokeObjectURL, 60_000, link.href)
        elif kind == "copy":
            self.spawn(self.copy(text))
        elif kind == "copy element":
            window.getSelection().selectAllChildren(by_id(text))
            self.spawn(self.copy(by_id(text).textContent))

    async def copy(self, text: str) -> None:
        try:
            await window.navigator.clipboard.writeText(text)
            self.say("Copied.")
        except (JsException, AttributeError):
            self.say("The browser would not let this page copy. Select the text and copy it.")

    def say(self, text: str, milliseconds: int = 4000) -> None:
        by_id("toast").textContent = text
        self.later("on_quiet", milliseconds)

    def on_quiet(self) -> None:
        by_id("toast").textContent = ""

    def save(self, event: Any = None) -> None:
        if not self.stores:
            return
        state = self.state
        if (link := to_fragment(state)) != self.link:
            self.link = link
            window.history.replaceState(None, "", f"#{link}")
        self.storage("setItem", session.VIEW_KEY, session.dump_view(state))
        if state.data is not self.saved:
            self.saved, text = state.data, session.dump_data(state.data)
            state.unsaved = not text or self.storage("setItem", session.DATA_KEY, text) is False
            if state.unsaved:
                self.storage("removeItem", session.DATA_KEY)
            self.put({"sources": REGIONS["sources"](state)})

    def storage(self, method: str, *arguments: str) -> Any:
        """Call `sessionStorage`. False if this is an embed, or if the browser refuses."""
        try:
            return self.stores and getattr(window.sessionStorage, method)(*arguments)
        except JsException:
            return False


def _row(element: Any) -> int:
    holder = element.closest("[data-row]")
    return int(holder.dataset.row) if holder else -1


def start() -> None:
    Page().start()
