"""Search results as people have them, read into columns.

A source becomes a `Sheet` of raw cells (`tables`, or `prints` then `hits`). `roles` decides what
each field is for, `cells` and `moments` read the values, and `meaning` makes them `Results`.
"""

from freshness.reading.options import (
    COMMAND_LIMITS,
    PAGE_LIMITS,
    READ_OPTIONS,
    Limits,
    ReadOptions,
)
from freshness.reading.reader import read
from freshness.reading.report import DateRange, Reading
from freshness.reading.sheet import Skipped
from freshness.reading.sources import decode

__all__ = [
    "COMMAND_LIMITS",
    "PAGE_LIMITS",
    "READ_OPTIONS",
    "DateRange",
    "Limits",
    "ReadOptions",
    "Reading",
    "Skipped",
    "decode",
    "read",
]
