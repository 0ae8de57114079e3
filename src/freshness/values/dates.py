"""Datetimes, ISO strings and epochs, as seconds since 1970. No zone means UTC."""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from operator import itemgetter
from typing import Any

from freshness.errors import FreshnessError, quoted

Moment = datetime | date | str | float

TICKS = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}

_EPOCH = datetime(1970, 1, 1)
# What stores write for "no date": zero, and the year-1 zero time of Go and .NET.
_PLACEHOLDERS = frozenset({0.0, (datetime.min - _EPOCH).total_seconds()})
# Between these sizes a number is either seconds far in the future or milliseconds in the 1970s.
_SURELY_SECONDS, _SURELY_MILLISECONDS = 1e10, 2.6e11
_SMALLEST_EPOCH = 1e8


def _seconds(moment: datetime) -> float:
    return moment.timestamp() if moment.tzinfo else (moment - _EPOCH).total_seconds()


def ticks_per_second(number: float, seconds_below: float = _SURELY_MILLISECONDS) -> int:
    """Whether an epoch counts seconds (1), or milli-, micro- or nanoseconds, told by its size."""
    size = abs(number)
    if size < seconds_below:
        return 1
    return 10**3 if size < 2.6e14 else 10**6 if size < 2.6e17 else 10**9


def is_missing(value: Any) -> bool:
    """None, blank text, NaN, or pandas' NaT or NA."""
    return bool(value is None or type(value).__name__ == "NAType" or value != value or value == "")


def to_epoch(value: Any, seconds_below: float = _SURELY_MILLISECONDS) -> float | None:
    """One date in epoch seconds, or None where it is blank or a placeholder."""
    try:
        if isinstance(value, str):
            value = value.strip()
            if value[4:5] == "-":
                value = datetime.fromisoformat(value.upper())
        if is_missing(value):
            return None
        if isinstance(value, datetime):
            seconds = _seconds(value)
        elif isinstance(value, date):
            seconds = _seconds(datetime(value.year, value.month, value.day))
        elif isinstance(value, bool):
            raise TypeError
        elif type(value).__name__ == "datetime64":
            return to_epoch(str(value))
        else:
            seconds = float(value)
            seconds /= ticks_per_second(seconds, seconds_below)
        if not math.isfinite(seconds):
            raise ValueError
    except (TypeError, ValueError, OverflowError):
        raise FreshnessError(
            f"{quoted(value)} is not a date: use a datetime, an ISO string or an epoch"
        ) from None
    return None if seconds in _PLACEHOLDERS else seconds


def to_epochs(values: Sequence[Any]) -> Sequence[float | None]:
    """A column of dates, as `to_epoch` reads each. Uniform columns take a shorter path."""
    with suppress(TypeError, ValueError, IndexError, AttributeError, OverflowError):
        if type(values[0]) in (int, float):
            low, high = min(values), max(values)
            if math.isfinite(sum(values)):
                if low >= _SMALLEST_EPOCH and high < _SURELY_MILLISECONDS:
                    return values
                if low >= _SURELY_MILLISECONDS and high < 2.6e14:
                    return [value / 1000 for value in values]
        else:
            moments = values
            # Without the dash, fromisoformat would take some epochs for compact dates.
            if isinstance(values[0], str) and set(map(itemgetter(4), values)) == {"-"}:
                moments = list(map(datetime.fromisoformat, values))
            seconds = list(map(_seconds, moments))
            if _PLACEHOLDERS.isdisjoint(seconds) and math.isfinite(sum(seconds)):
                return seconds
    return _mixed_epochs(values)


def _mixed_epochs(values: Sequence[Any]) -> list[float | None]:
    sizes = sorted(filter(None, map(_size, values)))
    if sizes and sizes[-1] < _SMALLEST_EPOCH:
        raise FreshnessError(
            f"numbers up to {sizes[-1]:.0f} are too small to be epochs: "
            "give years and compact dates as ISO strings, and ages as ages"
        )
    in_milliseconds = bool(sizes) and sizes[len(sizes) // 2] >= _SURELY_MILLISECONDS
    seconds_below = _SURELY_SECONDS if in_milliseconds else _SURELY_MILLISECONDS
    epochs = []
    for row, value in enumerate(values, 1):
        try:
            epochs.append(to_epoch(value, seconds_below))
        except FreshnessError as error:
            raise FreshnessError(f"row {row}: {error}") from None
    return epochs


def _size(value: Any) -> float:
    """The magnitude of a number or of digits in a string, and 0 for anything else."""
    if isinstance(value, str):
        return float(value) if value.isdecimal() else 0
    return (
        abs(value) if isinstance(value, int | float) and value == value and value is not True else 0
    )


def to_iso(seconds: float) -> str:
    """An epoch as an ISO string in UTC."""
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")
