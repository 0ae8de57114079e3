"""What reading gives back: the results, and an account of how they were read."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from freshness.reading.raw_table import Skipped
from freshness.results import Results
from freshness.values.durations import to_words


class DateRange(NamedTuple):
    """A field that holds dates: on how many rows, and their ages in days."""

    path: str
    rows: int
    youngest: float
    oldest: float

    def __str__(self) -> str:
        ages = dict.fromkeys(map(to_words, (self.youngest, self.oldest)))
        return f"{self.path} ({self.rows:,} row{'s' * (self.rows > 1)}, {' to '.join(ages)} old)"


@dataclass
class Reading:
    results: Results
    format: str
    used: dict[str, str]  # each read option's value in effect; "" where it plays no part
    fields: list[str]
    skipped: list[Skipped]
    notices: list[str]
    date_paths: list[str]  # the fields of `date_fields`, known without reading them
    measure: Callable[[str], DateRange | None]
    counts_from: Callable[[int], float]  # a row's reference time, in epoch seconds

    @cached_property
    def date_fields(self) -> list[DateRange]:
        """Every field that holds dates, whether used or not."""
        return list(filter(None, map(self.measure, self.date_paths)))
