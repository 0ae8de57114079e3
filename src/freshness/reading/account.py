"""What reading gives back: the results, and an account of how they were read."""

from dataclasses import dataclass
from functools import cached_property

from freshness.reading.date_fields import DateRange, date_ranges
from freshness.reading.raw_table import Skipped
from freshness.results import Results


@dataclass(frozen=True)
class Reading:
    results: Results
    format: str  # in words, such as `a Markdown table`
    used: dict[str, str]  # each read option's value in effect; "" where it plays no part
    fields: list[str]
    skipped: list[Skipped]
    notices: list[str]
    date_paths: list[str]  # every field that holds dates, the used ones first

    @cached_property
    def date_fields(self) -> list[DateRange]:
        """The ages that each of `date_paths` gives. Unused fields are read only now."""
        return date_ranges(self.results, self.date_paths)
