"""The one layer that touches the DOM. It exists only in the browser."""

from freshness.page.browser.events import Events


def start() -> None:
    Events().start()
