"""What an action asks of the browser, once the page has been drawn."""

from typing import NamedTuple


class Say(NamedTuple):
    text: str
    undo: bool = False  # offer to undo what was just done


class Focus(NamedTuple):
    id: str
    scroll: bool = True


class Reveal(NamedTuple):
    """Scroll to an element, unless its top is already in sight."""

    id: str


class Download(NamedTuple):
    name: str
    text: str


class Copy(NamedTuple):
    text: str


class CopyElement(NamedTuple):
    """Copy an element's text, and select it in case the browser refuses."""

    id: str


Effect = Say | Focus | Reveal | Download | Copy | CopyElement
