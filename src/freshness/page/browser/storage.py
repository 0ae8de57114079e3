"""The session in `sessionStorage`. An embed stores nothing."""

from typing import Any

from pyodide.ffi import JsException
from pyscript import window

from freshness.page import session
from freshness.page.session import DATA_KEY, VIEW_KEY, Content
from freshness.page.state import State
from freshness.page.visits import Visits


class Storage:
    def __init__(self, state: State) -> None:
        self.state = state
        self.kept: list[Content] | None = None  # what the data record holds
        self.refused: list[list[Content]] = []  # what did not fit last time, and is not tried again

    def stored(self) -> tuple[str | None, str | None]:
        return self._call("getItem", VIEW_KEY) or None, self._call("getItem", DATA_KEY) or None

    def save(self, visits: Visits) -> None:
        refused, whole = [], False
        for write in session.records(self.state, visits):
            record = write()
            if self._keep(record.contents) and self._call("setItem", VIEW_KEY, record.view) is None:
                whole = record.whole
                break
            refused.append(record.contents)
        self.refused = refused
        self.state.unsaved = not whole and any(refused)

    def _keep(self, contents: list[Content]) -> bool:
        if contents == self.kept:
            return True
        if contents and contents in self.refused:
            return False
        self.kept = None
        for key in VIEW_KEY, DATA_KEY:  # never leave older data to come back
            self._call("removeItem", key)
        if contents:
            text = session.dump_data(contents)
            if text is None or self._call("setItem", DATA_KEY, text) is False:
                return False
        self.kept = contents
        return True

    def _call(self, method: str, *arguments: str) -> Any:
        """False if this is an embed, or if the browser refuses."""
        try:
            return not self.state.embedded and getattr(window.sessionStorage, method)(*arguments)
        except JsException:
            return False
