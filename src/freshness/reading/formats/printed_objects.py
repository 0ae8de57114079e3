"""What printed objects stand for: `np.float32(0.9)` is 0.9, and a datetime is its ISO string."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Any

from freshness.reading import engines
from freshness.values.blanks import EXTENDED_JSON

_ENUM = re.compile(r"<\w+\.(\w+): .*>")
_OFFSET = re.compile(r"([+-])(\d\d?):(\d\d)")
_ZONE_NAME = re.compile(r"[A-Z]\w+(?:/[\w+-]+)+")
_UTC = re.compile(r"(?i)utc|gmt(?![+-])")
_SECONDS = re.compile(r"TzInfo\((-?\d+)\)")


def from_call(name: str, values: list[Any], named: dict[str, Any]) -> Any:
    """The meaning of `name(*values, **named)`."""
    name = name.rpartition(".")[2]
    try:
        if name in ("datetime", "date", "DatetimeWithNanoseconds") and len(values) >= 3:
            zone = _zone(named.get("tzinfo"))
            return datetime(*values, tzinfo=zone).isoformat()  # type: ignore[misc]
        if name == "timedelta":
            return f"{timedelta(*values, **named).total_seconds():f}s"
    except (TypeError, ValueError, OverflowError):
        return f"{name}{(*values, *named.values())}"  # to be reported as a bad cell, if it is used
    if name in ("timezone", "FixedOffset", "ZoneInfo", "tzoffset", "FixedOffsetTimezone"):
        given = [*values, *named.values(), None]
        offset = given[1] if name == "tzoffset" and values[1:] else given[0]
        seconds = 1 if name == "tzoffset" else 60
        return f"{offset * seconds}s" if isinstance(offset, int) else offset
    if name == "defaultdict":
        values = values[1:]
    if not values:
        return from_object(named) or name
    return values[0] if len(values) == 1 else values


def _zone(printed: Any) -> tzinfo | None:
    text = str(printed)
    if printed is None:
        return None
    if match := _OFFSET.search(text):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3]))
        return timezone(-offset if match[1] == "-" else offset)
    if _UTC.search(text):
        return UTC
    if match := _ZONE_NAME.search(text):
        from dateutil.tz import gettz

        if zone := gettz(match[0]):
            return zone
    seconds = match[1] if (match := _SECONDS.fullmatch(text)) else text.removesuffix("s")
    return timezone(timedelta(seconds=float(seconds)))


def from_angles(text: str) -> str:
    """An enum's member by name. Anything else in angle brackets stays as it was printed."""
    match = _ENUM.fullmatch(text)
    return match[1].lower() if match else text


def from_object(named: dict[str, Any]) -> Any:
    """MongoDB's `{"$date": …}` as the value inside. Vectors go at once, to save their memory."""
    if len(named) == 1 and not EXTENDED_JSON.isdisjoint(named):
        return next(iter(named.values()))
    for name in engines.VECTOR_KEYS.intersection(named):
        value = named[name]
        if isinstance(value, list) and len(value) > 1 and isinstance(value[0], float):
            del named[name]
    return named
