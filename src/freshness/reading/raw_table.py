"""The one shape that every format is brought to: named columns of cells, not yet understood."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from freshness.values.blanks import is_blank

INDEX = "index"  # the field that keeps a DataFrame's index, where that is not named as the id
_ROWS_NAMED = 8


class Skipped(NamedTuple):
    """Rows left out for one reason, numbered as in the input."""

    reason: str
    rows: list[int]

    def __str__(self) -> str:
        numbers = ", ".join(map(str, self.rows[:_ROWS_NAMED]))
        if len(self.rows) > _ROWS_NAMED:
            numbers += f" and {len(self.rows) - _ROWS_NAMED:,} more"
        return f"{'row' if len(self.rows) == 1 else 'rows'} {numbers}: {self.reason}"


class BadRow(NamedTuple):
    """A row that does not fit the table, numbered as in the input."""

    number: int
    problem: str


class SparseColumn(Sequence[Any]):
    """A field that very few rows have. Only their cells take memory, and the rest are None."""

    def __init__(self, cells: dict[int, Any], length: int) -> None:
        self.cells, self.length = cells, length

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, row: Any) -> Any:
        rows = range(self.length)[row]
        return list(map(self.cells.get, rows)) if isinstance(rows, range) else self.cells.get(rows)

    def __iter__(self) -> Iterator[Any]:
        return map(self.cells.get, range(self.length))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SparseColumn) and vars(self) == vars(other)


@dataclass(frozen=True)
class RawTable:
    format: str  # one of INPUT_FORMATS
    columns: Mapping[str, Sequence[Any]]  # by heading, or by dotted path within a hit
    numbers: Sequence[int]  # each row's number as the user would count it
    is_response: bool = False  # a search engine, not a person, put the rows in order
    queries: Mapping[str, Sequence[int]] = field(default_factory=dict)  # if its shape gives them
    leaders: Sequence[int] = ()  # where hits are grouped by document, only these are in order
    sheet: str = ""  # of a workbook
    encoding: str = ""
    skipped: Sequence[Skipped] = ()
    bad_rows: Sequence[BadRow] = ()
    notices: Sequence[str] = ()

    @property
    def is_ours(self) -> bool:
        return written_by_us(self.columns)

    def sample(self, name: str, size: int = 50) -> list[Any]:
        """A field's first cells that hold something."""
        column = self.columns[name]
        cells: Iterable[Any] = column.cells.values() if isinstance(column, SparseColumn) else column
        # The first test is only quicker, which counts in a long column that is mostly empty.
        filled = (cell for cell in cells if cell is not None and cell != "" and not is_blank(cell))
        return list(islice(filled, size))


def written_by_us(names: Collection[str]) -> bool:
    """Whether these are the columns of our output or of a link, which are read to the letter."""

    def has(wanted: str) -> bool:
        return all(name in names for name in wanted.split())

    return has("id title score age_days") and (
        has("factor adjusted") or has("query_id evergreen relevance")
    )


def distinct_name(name: str, taken: Collection[str]) -> str:
    """The name, numbered by its place if it is taken already."""
    while name in taken:
        name = f"{name} ({len(taken) + 1})"
    return name
