"""What the user has entered, and where they are looking. Both are immutable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from freshness.page.form import OPENING_FORM, Form
from freshness.page.inputs import Input, Inputs
from freshness.page.row_keys import RowKey
from freshness.policy import Policy

VIEWS = ("compare", "tune", "export")


class Draft(NamedTuple):
    """Text in a field that acts only on Enter or on leaving it, and that has not been taken."""

    name: str  # the control's
    input: int  # the number of the input that it is about
    row: RowKey | None  # for a cell; for a field about a query, just the query
    text: str
    error: str = ""


@dataclass(frozen=True)
class Entries:
    """Everything that undo covers and that a reload must keep."""

    form: Form = field(default_factory=OPENING_FORM.copy)  # the setting as typed
    pinned: Policy | None = None
    inputs: Inputs = (Input(),)
    now: str = ""  # the reference time of every input
    options: Mapping[str, str] = field(default_factory=dict)  # of views, such as `export.depth`
    drafts: tuple[Draft, ...] = ()


@dataclass(frozen=True)
class Place:
    """What is on show. Changing it is no step to undo."""

    view: str = VIEWS[0]
    input: int = 1  # the number of the one in the box
    query: str | None = None  # the last one chosen; `State.query` is the one on show
    page: int = 0
    grading: bool = False
    queue: bool = False  # whether Tune shows its grading queue
    skipped: tuple[str, ...] = ()  # the queries passed over in it
    sharing: bool = False
    share_documents: bool = False
    theme: str = "auto"  # of the embed snippet
    opened: int | None = None  # the row that is explaining itself
    held: tuple[int, ...] = ()  # rows that keep their places while the user types among them
    typing: tuple[str, int] | None = None  # the control and row whose draft has the caret
