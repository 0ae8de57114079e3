"""Ages as people, databases and data frames write them. Inside the package they are days."""

import re
from datetime import timedelta
from functools import lru_cache
from typing import Any

from freshness.errors import FreshnessError, quoted
from freshness.values.blanks import is_blank, plain
from freshness.values.durations import DAY, UNIT_BY_NAME, to_days
from freshness.values.fields import name_words
from freshness.values.numbers import to_quantity

NOT_AN_AGE = "is not an age such as 14, 90min, 36h or 6mo"

# As PostgreSQL, pandas and Python write the difference of two dates.
_INTERVAL = (
    r"(?:(-?\d+) years? ?)?(?:(-?\d+) mons? ?)?(?:(-?\d+) days?,? ?)?"
    r"(?:([+-]?)(\d+):(\d\d):([\d.]+))?"
)
RECENT = {"just now": 0.0, "today": 0.0, "yesterday": 1.0}


@lru_cache(maxsize=256)
def age_unit(field: str) -> str:
    """The unit of a field's bare numbers: the one in its name, as in `age_hours`, or days."""
    words = name_words(field)
    for word in words:
        if word in UNIT_BY_NAME:
            return UNIT_BY_NAME[word].symbol
    if unclear := {"m", "ms"}.intersection(words):
        raise FreshnessError(
            f"The unit {unclear.pop()} in {quoted(field)} is unclear: write s, min, h, d, mo or y"
        )
    return "d"


def to_age(value: Any, unit: str = "d", mark: str = "point") -> float | None:
    """One age in days, None if it is blank, or ValueError. `unit` is that of a bare number."""
    value = plain(value)
    if is_blank(value):
        return None
    if isinstance(value, timedelta) or type(value).__name__ == "timedelta64":
        return to_days(value)
    if isinstance(value, str):
        text = value[:100].strip().lower()
        if text in RECENT:
            return RECENT[text]
        if match := re.fullmatch(_INTERVAL, text):
            years, months, days, sign, hours, minutes, seconds = match.groups("0")
            clock = (int(hours) * 3600 + int(minutes) * 60 + float(seconds)) / DAY
            whole = int(years) * 365 + int(months) * 30 + int(days)
            return whole - clock if sign == "-" else whole + clock
        value = re.sub(r"^an? ", "1 ", text)
    number, word = to_quantity(value, mark)
    return to_days(f"{number!r}{word.removesuffix(' ago') or unit}")
