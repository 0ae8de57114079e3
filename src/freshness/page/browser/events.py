"""DOM events as actions. There is one listener for each kind of event, on the window."""

from typing import Any

from pyodide.ffi import JsException, to_js
from pyscript import document, window

from freshness.errors import FreshnessError
from freshness.page.actions import Event, File
from freshness.page.browser.controller import Controller
from freshness.page.browser.screen import root
from freshness.page.effects import Say
from freshness.page.packs import DownloadFailed
from freshness.page.slider import STOPS
from freshness.page.state import NO_ROW, State

LONG_TEXT = 20_000  # characters; a longer paste is drawn once a frame, however fast the typing
TEXT_FIELDS = "textarea, [type=text]"


class Events:
    def __init__(self) -> None:
        embedded = window.parent != window or root.hasAttribute("data-embed")
        self.state = State(window.location.href.partition("#")[0], embedded)
        self.page = Controller(self.state)
        self.loop, self.screen = self.page.loop, self.page.screen
        self.pressed = False  # a button of the pointer is down
        self.postponed = False  # a redraw is waiting for it to come up
        self.listeners = {
            "beforeinput": self.on_before_input,
            "input": self.on_input,
            "change": self.on_change,
            "click": self.on_click,
            "drop": self.on_drop,
            "keydown": self.on_key,
            "focusout": self.on_leave,
            "freshness:saved": self.on_saved,
            "pagehide": self.page.address.save,
            **dict.fromkeys(("popstate", "hashchange"), self.on_address),
            **dict.fromkeys(("pointerover", "focusin"), self.on_point),
            **dict.fromkeys(("pointerdown", "pointerup", "pointercancel"), self.on_press),
        }

    def start(self) -> None:
        for kind, listener in self.listeners.items():
            window.addEventListener(kind, self.loop.callback(listener))
        self.loop.attempt(self.replay)

    def replay(self) -> None:
        """Act on what was entered during start-up, and draw for the first time."""
        self.page.update()
        self.screen.drawing = True  # nothing may be drawn over a field before it has been read
        for event in window.freshness.early.splice(0):
            self.loop.attempt(self.listeners[event.type], event)
        self.screen.drawing = False
        self.page.show()

    def act(self, name: str, event: Event, wait: bool = False) -> None:
        self.page.act(name, event)
        if wait or self.screen.drawing:
            self.page.show_next_frame()
        else:
            self.loop.attempt(self.page.show)

    def on_before_input(self, event: Any) -> None:
        target = event.target
        if event.inputType in ("historyUndo", "historyRedo"):  # from a menu, or a shaken phone
            event.preventDefault()
            self.act(event.inputType.removeprefix("history").lower(), Event())
        elif target.selectionStart != target.selectionEnd or "From" in event.inputType:
            # Pasting, or typing over a selection, must not hide what was there from undo.
            self.state.history = self.state.history.sealed()

    def on_input(self, event: Any) -> None:
        target = event.target
        if not (name := target.getAttribute("name")) or target.type == "file":
            return
        value = "" if target.type == "checkbox" and not target.checked else target.value
        typing, sliding = target.matches(TEXT_FIELDS), name == "slider"
        if name == "paste":
            self.screen.boxed = value
        elif sliding:
            self.screen.drag(True)
        elif not typing:
            self.pressed = False  # a menu may keep the release to itself
        if target.hasAttribute("data-draft"):
            name = f"typed.{name}"
        wait = sliding or len(value) > LONG_TEXT
        self.act(name, Event(value=value, row=_row(target), run=typing or sliding), wait)
        if not wait and not self.screen.drawing:
            window.freshness.settle(target)

    def on_change(self, event: Any) -> None:
        target = event.target
        if target.type == "file":
            self.take_files(target.name, list(target.files))
            target.value = ""  # or choosing the same file again would raise no event
        elif target.type == "range":
            self.state.history = self.state.history.sealed()
        elif self.screen.drawing and root.dataset.state == "loading" and _is_draft(target):
            self.act(f"entered.{target.name}", Event(row=_row(target), run=True))

    def on_leave(self, event: Any) -> None:
        target, next_one = event.target, event.relatedTarget
        if self.screen.drawing or target == document.activeElement:  # the window lost focus
            return
        state, before = self.state, (self.state.entries, self.state.place)
        if _is_draft(target) and (state.place.typing or state.draft(target.name, _row(target))):
            self.page.act(f"left.{target.name}", Event(row=_row(target), run=True))
        state.history = state.history.sealed()
        if state.place.held and not (next_one and next_one.closest("#results")):
            self.page.act("settle", Event())
        if before == (state.entries, state.place):
            return
        if self.pressed:
            # Anything that moved now would dodge the click. But a link must lead to the new state.
            self.postponed = True
            self.page.update()
            self.screen.put(["full"])
        else:
            self.page.show_next_frame()  # once focus has finished moving

    def on_press(self, event: Any) -> None:
        self.pressed = event.type == "pointerdown"
        if self.postponed and not self.pressed:
            self.postponed = False
            self.page.show_next_frame()

    def on_click(self, event: Any) -> None:
        if not (target := event.target.closest("[data-action]")):
            return
        name, value = target.dataset.action, target.getAttribute("value") or ""
        if getattr(event, "detail", 0) and (strip := target.closest("#strip")):
            box = strip.getBoundingClientRect()
            name, value = "slider", str((event.clientX - box.left) / box.width * STOPS)
        self.act(name, Event(value=value, row=_row(target)))

    def on_drop(self, event: Any) -> None:
        self.take_files("files", list(getattr(event, "dataTransfer", event).files))

    def take_files(self, name: str, files: list[Any]) -> None:
        from freshness.reading import PAGE_LIMITS

        async def take() -> None:
            try:
                PAGE_LIMITS.check_size(sum(file.size for file in files))
                read = [File(file.name, (await file.arrayBuffer()).to_bytes()) for file in files]
            except (FreshnessError, JsException) as error:
                self.loop.attempt(refuse, error)
            else:
                self.loop.attempt(add, read)

        def add(read: list[File]) -> None:
            try:
                self.act(name, Event(files=read))
            except DownloadFailed as failure:  # of what tells a file's kind
                refuse(failure)

        def refuse(reason: BaseException) -> None:
            self.state.warning = f"{files[0].name} was not opened. {reason}"
            self.page.show()

        if files:
            self.loop.spawn(take())

    def on_key(self, event: Any) -> None:
        key, target = getattr(event, "key", ""), event.target
        if not key or event.isComposing:
            return
        if event.ctrlKey or event.metaKey:
            redo = key.lower() == "y" and event.ctrlKey
            if (redo or key.lower() == "z") and not event.altKey:
                event.preventDefault()  # or the browser would undo some typing as well
                self.act("redo" if redo or event.shiftKey else "undo", Event())
        elif key == "Enter" and _is_draft(target):
            self.act(f"entered.{target.name}", Event(row=_row(target), run=True))
            document.activeElement.scrollIntoView(to_js({"block": "nearest"}))
        elif key == "Escape":
            if _is_draft(target) and self.state.draft(target.name, _row(target)):
                self.act(f"reverted.{target.name}", Event(row=_row(target), run=True))
            elif self.state.place.opened is not None:
                self.act("explain", Event(row=self.state.place.opened))

    def on_point(self, event: Any) -> None:
        row = _row(event.target)
        if (selector := "" if row == NO_ROW else f'[data-row="{row}"]') != self.screen.lit:
            self.screen.light(selector)

    def on_saved(self, event: Any) -> None:
        self.page.effects.say(Say("Saved the calculator as one file, without your results."))

    def on_address(self, event: Any) -> None:
        """A new fragment raises both events, and is followed once."""
        if event.type == "hashchange" if self.state.embedded else self.page.address.moved:
            self.page.follow_address()


def _is_draft(element: Any) -> bool:
    return bool(element.hasAttribute("data-draft"))


def _row(element: Any) -> int:
    holder = element.closest("[data-row]")
    return int(holder.dataset.row) if holder else NO_ROW
