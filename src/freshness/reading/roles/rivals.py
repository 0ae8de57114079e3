"""The fields that could play a role, and the ways to look at them that every role needs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from freshness.errors import FreshnessError, Question, quoted
from freshness.reading import vocabulary
from freshness.reading.cell_shapes import is_number
from freshness.reading.order import EVIDENCE_ROWS, Numbers
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import ReadOptions
from freshness.values.fields import find_field, listed
from freshness.values.numbers import plain_numbers, to_number, to_quantity

# In our own output and links, whatever else passed through from the first input plays no part.
_OURS = "query_id query id doc_id title score age_days evergreen relevance expected_doc".split()  # noqa: SIM905
_AN_AGE = 1000.0  # stands for `3w` or `2y` among plain numbers: too large to be a similarity


class Candidates:
    def __init__(self, table: RawTable, options: ReadOptions) -> None:
        self.table, self.options = table, options
        self.notices: list[str] = []
        self.samples = {name: table.sample(name) for name in table.columns}
        if table.is_ours:
            self.names = [name for name in table.columns if _plays_in_ours(name)]
        else:
            self.names = [name for name, sample in self.samples.items() if sample]
        # A table's `column 2`, or the `1` of a pair. A table's `1` is part of a vector.
        self.unnamed = [
            name
            for name in self.names
            if vocabulary.is_positional(name) and name.isdecimal() == table.is_response
        ]

    def given(self, option: str) -> list[str] | None:
        """The fields that an option names: None if it is not given, and [] if it is `none`."""
        text = (getattr(self.options, option) or "").strip()
        if not text:
            return None
        if whole := find_field(text, self.table.columns):
            return [whole]
        if text.lower() == "none":
            return []
        wanted = filter(None, map(str.strip, text.split(",")))
        found = {name: find_field(name, self.table.columns) for name in wanted}
        if absent := [name for name, field in found.items() if not field]:
            problem = f"No row has {' or '.join(map(quoted, absent))}"
            # A list of dates may well name one that none of these hits happens to have.
            if option != "date_field" or len(absent) == len(found):
                raise self.error(problem, option)
            self.notices.append(f"{problem}.")
        return list(filter(None, found.values())) or None

    def one_given(self, option: str) -> str | None:
        """The field that an option names: None if it is not given, and "" if it is `none`."""
        given = self.given(option)
        return None if given is None else next(iter(given), "")

    def named(self, keys: Sequence[str], stored: bool = True) -> list[str]:
        """The fields with any of these names, best first: the hit's own, then by name.

        Without `stored`, the fields that were stored with the document do not count.
        """
        found = [
            name
            for name in self.names
            if vocabulary.key(name) in keys
            and not vocabulary.is_anothers(name)
            and (stored or not vocabulary.stored_depth(name))
        ]
        return sorted(
            found,
            key=lambda n: (bool(vocabulary.owner(n)), keys.index(vocabulary.key(n)), n.count(".")),
        )

    def best_named(self, keys: Sequence[str], stored: bool = True) -> str:
        return next(iter(self.named(keys, stored)), "")

    def head(self, name: str) -> Sequence[Any]:
        return self.table.columns[name][:EVIDENCE_ROWS]

    def numbers(self, name: str) -> Numbers:
        """A field's first cells as numbers, with None for any that is not one."""
        cells = self.head(name)
        return plain_numbers(cells) or list(map(_number_or_none, cells))

    @cached_property
    def unnamed_numbers(self) -> dict[str, list[float]]:
        """The first numbers of each unnamed column that holds mostly numbers."""
        found = {}
        for name in self.unnamed:
            values = []
            for cell in filter(is_number, self.samples[name]):
                with suppress(ValueError):
                    has_unit = to_quantity(cell)[1] not in ("", "%")
                    values.append(_AN_AGE if has_unit else to_number(cell))
            if values and 2 * len(values) >= len(self.samples[name]):
                found[name] = values
        return found

    def error(self, problem: str, option: str) -> FreshnessError:
        return FreshnessError(f"{problem}. Fields found: {listed(self.table.columns)}", option)

    def label(self, name: str) -> str:
        """A field as a choice, in words that can stand alone on a button."""
        return f"{listed([name])}, such as {quoted(next(iter(self.samples[name]), ''))}"

    def ask(self, what: str, option: str, rivals: Iterable[str]) -> Question:
        choices = {name: self.label(name) for name in rivals}
        return Question(f"Several fields could be {what}. Which is it?", option, choices)


def _plays_in_ours(name: str) -> bool:
    is_query_time = vocabulary.key(name) in vocabulary.QUERY_TIME
    return name in _OURS or is_query_time


def _number_or_none(cell: Any) -> float | None:
    try:
        return None if cell is None else to_number(cell)
    except (ValueError, OverflowError):
        return None
