"""What a cell looks like. This finds headers and roles; `freshness.values` reads the value."""

import re
from typing import Any

from freshness.values import date_forms
from freshness.values.blanks import FALSE_WORDS, TRUE_WORDS
from freshness.values.durations import UNIT_BY_NAME
from freshness.values.numbers import split_number

_YES_OR_NO = frozenset(FALSE_WORDS + TRUE_WORDS)
_NUMBER = re.compile(date_forms.NUMBER)
_MONTH = re.compile(date_forms.MONTH_NAME)
_ZONE = re.compile(date_forms.ZONE_NOISE)
_DATE_STARTS = [
    re.compile(date_forms.YEAR_FIRST),
    re.compile(date_forms.DAY_AND_MONTH),
    re.compile(rf"(?i)(\w+,? )?(\d\w*[ ./-]+)?{date_forms.MONTHS}[a-z]*[ .,/-]+\d"),
    re.compile(f"{date_forms.PDF}$"),
    re.compile(f"{date_forms.QUARTER}$"),
    re.compile(f"{date_forms.MONTH_AND_YEAR}$"),
]
# A word that is neither a month nor a weekday makes a title of `March 2024 notes`.
_OTHER_WORD = re.compile(r"(?<![A-Za-z])(?!(?i:mon|tue|wed|thu|fri|sat|sun))[A-Za-z][a-z]{2}")


def is_number(cell: Any) -> bool:
    """Whether a cell is a number, a percentage or a length of time."""
    parts = split_number(cell)
    return parts is not None and parts[1].removesuffix(" ago") in ("", "%", "m", *UNIT_BY_NAME)


def is_yes_or_no(cell: Any) -> bool:
    return str(cell).lower() in _YES_OR_NO


def looks_like_date(cell: Any, in_date_field: bool = False) -> bool:
    """Whether a cell has a date's shape. Numbers and `3 days ago` count only in a date's field."""
    text = str(cell)[:80]
    if _NUMBER.fullmatch(text):
        return in_date_field and (len(text.partition(".")[0]) >= 4 or "e" in text.lower())
    if in_date_field and date_forms.is_relative(text):
        return True
    shaped = any(start.match(text) for start in _DATE_STARTS)
    return shaped and not _OTHER_WORD.search(_MONTH.sub("", _ZONE.sub("", text)))
