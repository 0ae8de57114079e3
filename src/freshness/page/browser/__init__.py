"""The one layer that touches the DOM. It exists only in the browser."""

import gc

from freshness.page.browser.events import Events


def start() -> None:
    gc.freeze()
    gc.enable()
    Events().start()
