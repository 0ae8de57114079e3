"""A column of dates, however it is written, as epoch seconds."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from freshness.reading.cells import Numbers, sample
from freshness.values.dates import Notation, read_dates
from freshness.values.fields import Column

_PLAIN_NUMBER = re.compile(r"-?\d[\d,]*+(?:\.\d++)?(?:[eE]\+?\d+)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(?:(\d\d)(\d\d)(\d{6})?)?")
_ROUNDED = re.compile(r"\d[.,]\d{1,5}E\+\d+")
_NUMERIC = re.compile(r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d/.-])")
_YEAR_FIRST = re.compile(r"\d{4}([/.-])\d\d?(\1\d|$)|\d{8}T\d")
MONTHS = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_MONTH = re.compile(rf"(?i)(?<![a-z]){MONTHS}[a-z]*")
_WRITTEN = re.compile(rf"(?i)(\w+,? )?(\d\w*[ ./-]+)?{_MONTH.pattern[4:]}[ .,/-]+\d")
_OTHER_WORD = re.compile(r"(?<![A-Za-z])(?!(?i:mon|tue|wed|thu|fri|sat|sun))[A-Za-z][a-z]{2}")
# dateutil reads GMT+2 as two hours behind, as POSIX does, and knows no zone names in brackets.
_ZONE_NOISE = re.compile(r"(?:GMT|UTC)(?=[+-]\d)|\([\w ]+\)$|\[[\w/]+\]$")


class Moments(NamedTuple):
    epochs: Sequence[float | None]
    formats: set[str]
    bad: list[int]  # rows that could not be read


def looks_like_date(cell: Any, named: bool = False) -> bool:
    """Whether a cell has a date's shape. A number counts only in a field named like a date."""
    text = str(cell)[:80]
    if _PLAIN_NUMBER.fullmatch(text):
        return named and len(text.partition(".")[0]) >= 4
    shaped = any(shape.match(text) for shape in (_YEAR_FIRST, _NUMERIC, _WRITTEN))
    return shaped and not _OTHER_WORD.search(_MONTH.sub("", _ZONE_NOISE.sub("", text)))


class Calendar:
    """Reads a sheet's dates. Day or month first is decided from the given fields together."""

    def __init__(self, numbers: Numbers, fields: Sequence[str], given: str | None) -> None:
        self.columns, self.fields = numbers.sheet.columns, fields
        self.notation = Notation(given, numbers.mark)

    def column(self, name: str) -> Moments:
        beside = [Column(field, self.columns[field]) for field in self.fields]
        found = read_dates(Column(name, self.columns[name]), lambda _: 0.0, self.notation, beside)
        return Moments(found.epochs, set(found.forms), list(found.bad))


def holds_dates(cells: Sequence[Any], named: bool) -> bool:
    found = [looks_like_date(cell, named) for cell in sample(cell for cell in cells if cell)]
    return any(found) if named else 2 * sum(found) > len(found)
