"""The address bar and the tab's history. An embed reads the first and writes to neither."""

from pyscript import window

from freshness.page import session
from freshness.page.browser.storage import Storage
from freshness.page.effects import Say
from freshness.page.links import to_address
from freshness.page.state import State


class Address:
    def __init__(self, state: State) -> None:
        self.state, self.storage = state, Storage(state)
        reloaded = any(
            e.type == "reload" for e in window.performance.getEntriesByType("navigation")
        )
        self.visits, self.said = session.restore(
            state, *self.storage.stored(), _fragment(), _mark(), reloaded
        )
        self.view, self.written = state.place.view, ""
        self._arrived()

    @property
    def moved(self) -> bool:
        """Whether the tab is at another entry of its history than the one on show."""
        return _mark() != self.visits.mark(self.state)

    def follow(self) -> Say | None:
        """The user has gone back or forward, or to a link."""
        said = self.visits.arrive(self.state, _mark(), _fragment())
        self._arrived()
        return said

    def _arrived(self) -> None:
        state = self.state
        state.refresh()
        self.view, self.visits.addresses = state.place.view, [_fragment()]
        # A new link stays as it came until something changes, but an old entry may be behind.
        self.written = _fragment() if _mark() else to_address(state)
        if not state.embedded:
            window.history.replaceState(self.visits.mark(state), "")

    def note_view(self) -> None:
        """Each change of view is an entry of the history."""
        if self.view != self.state.place.view and not self.state.embedded:
            self.view = self.state.place.view
            self._write("pushState", to_address(self.state))

    def save(self, event: object = None) -> None:
        if self.state.embedded:
            return
        fragment = to_address(self.state)
        if fragment != self.written and not self.moved:
            self._write("replaceState", fragment)
        self.storage.save(self.visits)

    def _write(self, method: str, fragment: str) -> None:
        getattr(window.history, method)(self.visits.mark(self.state), "", f"#{fragment}")
        self.written, self.visits.addresses = fragment, [fragment]


def _fragment() -> str:
    return str(window.location.hash[1:])


def _mark() -> str:
    mark = window.history.state
    return mark if isinstance(mark, str) else ""
