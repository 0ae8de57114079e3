"""DOM events as actions. There is one listener for each kind of event, on the window."""

from typing import Any

from pyodide.ffi import JsException
from pyscript import window

from freshness.errors import FreshnessError
from freshness.page import scales
from freshness.page.actions import ACTIONS, Event
from freshness.page.browser.screen import Screen, root
from freshness.page.state import State

ON_COMMIT = ("cell", "read", "tune")  # these act on Enter or leaving the field, not on each key
LONG_TEXT, LARGE_FILE = 20_000, 1_000_000


class Events:
    def __init__(self) -> None:
        embedded = window.parent != window or root.hasAttribute("data-embed")
        self.state = State(window.location.href.partition("#")[0], embedded)
        self.screen = Screen(self.state)
        self.loop = self.screen.loop
        self.pressed = self.held = False  # a button is down; a redraw is waiting for it
        self.listeners = {
            "input": self.on_input,
            "change": self.on_input,
            "click": self.on_click,
            "drop": self.on_drop,
            "keydown": self.on_key,
            "hashchange": self.on_link,
            "pagehide": self.screen.keeper.save,
            **dict.fromkeys(("pointerover", "focusin"), self.on_point),
            **dict.fromkeys(("pointerdown", "pointerup", "pointercancel"), self.on_press),
        }

    def start(self) -> None:
        for kind, listener in self.listeners.items():
            window.addEventListener(kind, self.loop.callback(listener))
        self.loop.attempt(self.replay)

    def replay(self) -> None:
        """Act on what was entered during start-up, and draw for the first time."""
        self.state.refresh()
        self.screen.drawing = True  # nothing may be drawn over a field before it has been read
        for event in window.freshness.early.splice(0):
            self.loop.attempt(self.listeners[event.type], event)
        self.screen.drawing = False
        self.screen.draw()

    def act(self, name: str, event: Event, wait: bool = False) -> None:
        action, _, key = name.partition(".")
        self.screen.drag(name == "slider" and wait)
        effect = ACTIONS[action](self.state, event._replace(key=key))
        if wait and self.pressed and action in ON_COMMIT:
            # A press elsewhere ended this edit. Rows that moved now would dodge its click.
            self.held = True
        elif wait or self.screen.drawing:
            self.screen.draw_next_frame()
        else:
            self.loop.attempt(self.screen.draw)
        if effect:
            self.screen.perform(effect)

    def on_input(self, event: Any) -> None:
        target = event.target
        if not (name := target.getAttribute("name")):
            return
        kind = target.type
        on_commit = kind == "file" or name.startswith(ON_COMMIT)
        if (event.type == "change") != on_commit:
            return
        if kind == "file":
            self.take_files(name, list(target.files))
            target.value = ""  # or choosing the same file again would raise no event
            return
        value = "" if kind == "checkbox" and not target.checked else target.value
        if name == "paste":
            self.screen.pasted = value
        self.pressed &= kind == "text"  # a menu may keep the release to itself
        # Waiting for the frame merges a burst of events, and lets focus finish moving first.
        wait = name == "slider" or on_commit or len(value) > LONG_TEXT
        self.act(name, Event(value=value, row=_row(target)), wait)

    def on_press(self, event: Any) -> None:
        self.pressed = event.type == "pointerdown"
        if self.held and not self.pressed:
            self.held = False
            self.screen.draw_next_frame()

    def on_click(self, event: Any) -> None:
        if not (target := event.target.closest("[data-action]")):
            return
        name, value = target.dataset.action, target.getAttribute("value") or ""
        if name == "scale" and getattr(event, "detail", 0) and (strip := target.closest("#strip")):
            box = strip.getBoundingClientRect()
            name, value = "slider", str((event.clientX - box.left) / box.width * scales.STOPS)
        if name == "undo":
            self.screen.say()
        self.state.refresh()  # an edit that this very click ended may not be drawn yet
        self.act(name, Event(value=value, row=_row(target)))

    def on_drop(self, event: Any) -> None:
        self.take_files("files", list(getattr(event, "dataTransfer", event).files))

    def take_files(self, name: str, files: list[Any]) -> None:
        from freshness.reading import PAGE_LIMITS

        async def take() -> None:
            try:
                PAGE_LIMITS.check_size(size := sum(file.size for file in files))
                if size > LARGE_FILE:
                    self.screen.say("Reading…")
                inputs = [(file.name, (await file.arrayBuffer()).to_bytes()) for file in files]
            except (FreshnessError, JsException) as error:
                self.state.warning = f"{files[0].name} was not opened. {error}"
                self.loop.attempt(self.screen.draw)
            else:
                self.screen.say()
                self.loop.attempt(self.act, name, Event(files=inputs))

        if files:
            self.loop.spawn(take())

    def on_key(self, event: Any) -> None:
        key, target = getattr(event, "key", ""), event.target
        if key == "z" and (event.ctrlKey or event.metaKey):
            if not target.matches("textarea, [type=text]"):
                self.act("undo", Event())
        elif key == "Escape" and _half_edited(target):
            target.value = target.defaultValue
            self.act(target.name.replace("cell", "revert"), Event(row=_row(target)))
        elif key == "Escape" and self.state.opened is not None:
            self.act("explain", Event(row=self.state.opened))
        elif target.matches("circle") and key in ("Enter", " ", "ArrowLeft", "ArrowRight"):
            event.preventDefault()
            beside = target.nextElementSibling if "Right" in key else target.previousElementSibling
            if key in ("Enter", " "):
                self.on_click(event)
            elif beside:
                beside.focus()

    def on_point(self, event: Any) -> None:
        row = _row(event.target)
        if (selector := f'[data-row="{row}"]' * (row >= 0)) != self.screen.lit:
            self.screen.light(selector)

    def on_link(self, event: Any) -> None:
        self.screen.keeper.follow_link()
        self.screen.draw()


def _half_edited(element: Any) -> bool:
    if not element.matches("input[name^=cell]"):
        return False
    return bool(element.value != element.defaultValue or element.hasAttribute("aria-invalid"))


def _row(element: Any) -> int:
    holder = element.closest("[data-row]")
    return int(holder.dataset.row) if holder else -1
