"""Lengths of time, as people type and read them. Inside the package they are days."""

import math
import re
from datetime import timedelta
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted

Duration = str | float | timedelta
DAY = 86400.0  # seconds


class Unit(NamedTuple):
    symbol: str
    word: str
    seconds: float
    aliases: tuple[str, ...] = ()

    @property
    def days(self) -> float:
        return self.seconds / DAY


UNITS = (
    Unit("s", "second", 1, ("sec", "secs")),
    Unit("min", "minute", 60, ("mins",)),
    Unit("h", "hour", 3600, ("hr", "hrs")),
    Unit("d", "day", DAY),
    Unit("w", "week", 7 * DAY, ("wk", "wks")),
    Unit("mo", "month", 30 * DAY, ("mos", "mth", "mths")),
    Unit("y", "year", 365 * DAY, ("yr", "yrs")),
)
UNIT_BY_NAME = {name: u for u in UNITS for name in (u.symbol, u.word, u.word + "s", *u.aliases)}
_SECOND, _MINUTE, _HOUR, _DAY, _, _, _YEAR = UNITS
_NUMBER = r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?(?=\s*d)|(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?"
_DURATION = re.compile(rf"([+-]?(?:{_NUMBER}))\s*([a-z]*)")


def to_days(value: Duration) -> float:
    """Read `90min`, `36 hours`, a timedelta or a number of days."""
    days = math.nan
    if isinstance(value, timedelta):
        days = value.total_seconds() / DAY
    elif type(value).__name__ == "timedelta64":
        days = _numpy_days(value)
    elif isinstance(value, str):
        if match := _DURATION.fullmatch(value.strip().lower()):
            number, name = match.groups()
            if name == "m":
                raise FreshnessError(
                    f"{quoted(value)} is ambiguous: write {number}min or {number}mo"
                )
            if unit := UNIT_BY_NAME.get(name or "d"):
                days = float(number.replace(",", ""))
                days = days if unit is _DAY else days * unit.seconds / DAY
    elif hasattr(value, "__float__") and not isinstance(value, bool):
        days = float(value)
    if not math.isfinite(days):
        raise FreshnessError(f"{quoted(value)} is not a duration: try 90min, 36h, 60d, 6mo or 1y")
    return days


def _numpy_days(value: Any) -> float:
    """NumPy keeps a count and a unit, and will not itself turn months or years into days."""
    if value != value:
        return math.nan
    if str(value.dtype).endswith(("M]", "Y]")):
        unit = "mo" if str(value.dtype).endswith("M]") else "y"
        count = value / type(value)(1, str(value.dtype)[-2])
        return to_days(f"{count}{unit}")
    return float(value / type(value)(1, "D"))


def natural_unit(days: float) -> Unit:
    """The unit in which a person would say this length of time."""
    for limit, unit in ((1 / 1440, _SECOND), (1 / 12, _MINUTE), (2, _HOUR), (1095, _DAY)):
        if abs(days) < limit:
            return unit if days else _DAY
    return _YEAR


def rounded(days: float, digits: int = 2) -> float:
    """The nearest length with `digits` significant figures in its natural unit."""
    unit = natural_unit(days)
    return to_days(f"{days / unit.days:.{digits}g}{unit.symbol}")


def to_text(days: float) -> str:
    """The short form, such as `36h`, that `to_days` reads back to exactly this value."""
    whole_days = days % 1 == 0 and days < 1095
    for unit in (_DAY if whole_days else natural_unit(days), _DAY, _HOUR, _MINUTE):
        text = f"{days / unit.days:.6g}{unit.symbol}"
        if to_days(text) == days:
            return text
    return f"{days!r}d"


def to_words(days: float) -> str:
    """A rounded form for sentences, such as `60 days` or `6.3 years`."""
    unit = _DAY if days == 1 else natural_unit(days)
    count = days / unit.days
    number = f"{count:,.0f}" if 100 <= abs(count) < 1e9 else f"{count:.3g}"
    return f"{number} {unit.word}{'' if number == '1' else 's'}"
