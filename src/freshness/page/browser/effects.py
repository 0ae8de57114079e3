"""Doing what an action asks of the browser."""

from pyodide.ffi import JsException, to_js
from pyscript import document, window

from freshness.page.browser.loop import Loop
from freshness.page.effects import Copy, CopyElement, Download, Effect, Focus, Reveal, Say
from freshness.page.views.messages import toast

by_id = document.getElementById


class Effects:
    def __init__(self, loop: Loop) -> None:
        self.loop = loop

    def perform(self, effect: Effect) -> None:
        match effect:
            case Say():
                self.say(effect)
            case Focus(id, scroll) if element := by_id(id):
                element.focus(to_js({"preventScroll": not scroll}))
                if element.matches("input"):
                    element.select()
            case Reveal(id):
                if not 0 <= by_id(id).getBoundingClientRect().top < window.innerHeight / 2:
                    by_id(id).scrollIntoView()
            case Download(name, text):
                link = document.createElement("a")
                link.href = window.URL.createObjectURL(window.Blob.new(to_js([text])))
                link.download = name
                link.click()
                window.setTimeout(window.URL.revokeObjectURL, 60_000, link.href)
            case Copy(text):
                self.loop.spawn(self._copy(text))
            case CopyElement(id):
                window.getSelection().selectAllChildren(by_id(id))
                self.loop.spawn(self._copy(by_id(id).textContent))

    def say(self, said: Say) -> None:
        by_id("toast").innerHTML = str(toast(said))
        self.loop.later(self.hush, 3000 + 100 * len(said.text))

    def hush(self) -> None:
        by_id("toast").textContent = ""

    async def _copy(self, text: str) -> None:
        try:
            await window.navigator.clipboard.writeText(text)
            self.say(Say("Copied."))
        except (JsException, AttributeError):
            self.say(Say("The browser would not let this page copy. Select the text and copy it."))
