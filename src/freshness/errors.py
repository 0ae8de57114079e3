"""The errors that bad input raises."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

MOST_LISTED = 100


class FreshnessError(ValueError):
    """Input that cannot be used. `option` names the setting or option at fault, if one is."""

    fields: Sequence[str] = ()  # the input's fields, if reading got far enough to know them

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option

    def __reduce__(self) -> tuple[Any, ...]:
        # By default pickle would call the constructor with the message alone.
        return _unpickled, (type(self), self.args), vars(self)


def _unpickled(kind: type[FreshnessError], args: tuple[Any, ...]) -> FreshnessError:
    return kind.__new__(kind, *args)


class Question(FreshnessError):
    """Input that can be read in several ways. `choices` maps values of `option` to labels."""

    def __init__(self, message: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(message, option)
        self.choices = choices


class BadCell(NamedTuple):
    row: int  # from 0
    field: str
    value: Any
    problem: str  # follows the value in a sentence

    def __str__(self) -> str:
        """What follows the row's number."""
        blank = self.value is None or (isinstance(self.value, str) and not self.value)
        shown = "a blank" if blank else quoted(self.value)
        return f"{quoted(self.field)[1:-1]}: {shown} {self.problem}"


class BadCells(FreshnessError):
    """Every value that cannot be read, so that one round of fixes is enough."""

    def __init__(self, cells: Sequence[BadCell]) -> None:
        self.cells = sorted(cells, key=lambda cell: cell.row)
        lines = [f"Row {cell.row + 1}, {cell}" for cell in self.cells[:MOST_LISTED]]
        super().__init__(fault_list(lines, len(cells)))


def fault_list(lines: Sequence[str], count: int) -> str:
    """One message for `count` faults, of which `lines` describes the first."""
    if count == 1:
        return lines[0]
    more = [f"and {count - len(lines):,} more"] if count > len(lines) else []
    return "\n".join([f"{count:,} things cannot be read:", *lines, *more])


def quoted(value: object) -> str:
    """A user's value as a message shows it: short, and with control codes escaped."""
    text = repr(value)
    return text if len(text) <= 60 else text[:59] + "…"
