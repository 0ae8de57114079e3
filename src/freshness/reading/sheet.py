"""The one shape that every format is brought to: named columns of cells, not yet understood."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from freshness.errors import FreshnessError, quoted

_SHOWN = 100


@dataclass
class Sheet:
    format: str
    columns: dict[str, Sequence[Any]] = field(default_factory=dict)
    numbers: Sequence[int] = ()  # each row's number as the user would count it
    response: bool = False  # an engine put the rows in order, so their order is evidence
    leaders: list[int] | None = None  # in a grouped response, only these rows are in order
    queries: dict[str, Sequence[int]] | None = None  # where structure, not a column, gives them
    encoding: str = ""
    tab: str = ""  # which sheet of a workbook
    skipped: dict[str, list[int]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    faults: list[tuple[int, str]] = field(default_factory=list)

    @property
    def ours(self) -> bool:
        """Whether Freshness wrote this, so that nothing in it needs tidying or asking about."""
        names = self.columns.keys()
        return names >= {"id", "title", "score", "age_days"} and (
            names >= {"factor", "adjusted"} or names >= {"query_id", "evergreen", "relevance"}
        )

    def skip(self, number: int, reason: str) -> None:
        self.skipped.setdefault(reason, []).append(number)

    def bad_cell(self, row: int, name: str, problem: str) -> None:
        value = self.columns[name][row]
        shown = "a blank" if value in (None, "") else quoted(value)
        self.faults.append((self.numbers[row], f", {quoted(name)[1:-1]}: {shown} {problem}"))

    def raise_faults(self) -> None:
        """Report everything that is wrong at once, so that one round of fixes is enough."""
        if not self.faults:
            return
        unit = "Hit" if self.response else "Row"
        lines = [f"{unit} {number}{fault}" for number, fault in sorted(self.faults)[:_SHOWN]]
        if len(self.faults) > _SHOWN:
            lines.append(f"and {len(self.faults) - _SHOWN:,} more")
        heading = [f"{len(self.faults):,} things cannot be read:"] if len(lines) > 1 else []
        raise FreshnessError("\n".join(heading + lines))
