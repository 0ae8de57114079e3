"""The address bar and `sessionStorage`. An embed reads the first and writes to neither."""

from typing import Any

from pyodide.ffi import JsException
from pyscript import window

from freshness.page import session
from freshness.page.data import Data
from freshness.page.links import open_fragment, to_fragment
from freshness.page.state import State


class Keeper:
    def __init__(self, state: State) -> None:
        self.state = state
        fragment = window.location.hash[1:]
        view, data = (self._storage("getItem", key) for key in (session.VIEW_KEY, session.DATA_KEY))
        visits = window.performance.getEntriesByType("navigation")
        session.restore(state, view, data, fragment, any(one.type == "reload" for one in visits))
        self.saved: Data | None = None
        self.addresses = [fragment or to_fragment(state)]  # a bare one stays bare until a change

    def follow_link(self) -> None:
        self.addresses = [window.location.hash[1:]]
        open_fragment(self.state, self.addresses[0])

    def save(self, event: object = None) -> None:
        state = self.state
        if state.embedded:
            return
        if (link := to_fragment(state)) != self.addresses[-1]:
            self.addresses = [*self.addresses[-2:], link]
            window.history.replaceState(None, "", f"#{link}")
        self._storage("setItem", session.VIEW_KEY, session.dump_view(state, self.addresses))
        if state.data != self.saved:
            self.saved, state.unsaved = state.data, False
            self._storage("removeItem", session.DATA_KEY)  # never leave older data to come back
            if state.data != Data():
                text = session.dump_data(state.data)
                state.unsaved = (
                    not text or self._storage("setItem", session.DATA_KEY, text) is False
                )

    def _storage(self, method: str, *arguments: str) -> Any:
        """Call `sessionStorage`. False if this is an embed, or if the browser refuses."""
        try:
            return not self.state.embedded and getattr(window.sessionStorage, method)(*arguments)
        except JsException:
            return False
