"""Spans of the calendar as English names them: `8 May 2023`, `Q3 2024`, `last week`."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Literal, NamedTuple

# How much a span's own words show that it is a time: `May 2023` does, and `2023` or `May` do not.
Kind = Literal["dated", "relative", "year", "yearless"]

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_COUNTS = "one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth"
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_LENGTHS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}


def _any_of(words: str) -> str:
    return "|".join(words.split())


MONTH_WORDS = _any_of(_MONTHS)
_FULL_MONTH = rf"(?P<month>{_any_of(_MONTHS)})"
_MONTH = rf"(?P<month>{_any_of(_MONTHS)}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.?)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_THEN_YEAR = rf"(?:, ?| of | ){_YEAR}"
COUNT = rf"(?P<count>\d{{1,3}}|an?|{_any_of(_COUNTS)})"
UNIT = r"(?P<unit>hour|day|week|month|quarter|year)"
# Where a span may start. It is a word of its own, and not part of a version, a path or a name.
START = (
    r"(?<![\w/.:@#=$])(?<!\d,)(?<!\w-)(?:\d|q[1-4]|an? \w+ ago|this|last|past|yesterday|today"
    rf"|{_any_of(_COUNTS)}|{_any_of(_ORDINALS)}|{'|'.join(m[:3] for m in _MONTHS.split())})"
)
_END = r"(?![\w/%+]|[.,:-]\w)"


class Span(NamedTuple):
    start: datetime
    end: datetime  # just past it
    kind: Kind
    stop: int  # where its words end in the text


Bounds = tuple[datetime, datetime]
Parts = dict[str, str]  # what the groups of a form matched, in lower case


def to_count(word: str) -> int:
    if word.isdecimal():
        return int(word)
    return _COUNTS.split().index(word) + 1 if word in _COUNTS.split() else 1


def shifted(moment: datetime, count: int, unit: str) -> datetime:
    """A moment some units later. A day that the month lacks becomes one that it has."""
    if unit in _LENGTHS:
        return moment + count * _LENGTHS[unit]
    year, month = divmod(moment.year * 12 + moment.month - 1 + count * _MONTHS_IN[unit], 12)
    try:
        return moment.replace(year=year, month=month + 1)
    except ValueError:
        return moment.replace(year=year, month=month + 1, day=28)


def _around(moment: datetime, unit: str) -> Bounds:
    """The calendar's hour, day, week (from Monday), month, quarter or year that holds a moment."""
    start = moment.replace(minute=0, second=0, microsecond=0)
    if unit != "hour":
        start = start.replace(hour=0)
    if unit == "week":
        start -= timedelta(days=start.weekday())
    elif unit in _MONTHS_IN:
        start = start.replace(month=start.month - (start.month - 1) % _MONTHS_IN[unit], day=1)
    return start, shifted(start, 1, unit)


def _on_calendar(parts: Parts, now: datetime) -> Bounds:
    """A year, month or day. Without its year, it is the latest one that has begun."""
    month = parts.get("month", "1")
    if not month.isdecimal():
        month = str([name[:3] for name in _MONTHS.split()].index(month[:3]) + 1)
    year = int(parts.get("year", now.year))
    if parts.get("which") == "last" and "unit" in parts:  # March last year
        year -= 1
    start = datetime(year, int(month), int(parts.get("day", 1)), tzinfo=UTC)
    unit = "day" if "day" in parts else "month" if "month" in parts else "year"
    if "year" not in parts and "unit" not in parts:
        still_running = shifted(start, 1, unit) > now
        if start > now or (still_running and parts.get("which") == "last"):
            start = shifted(start, -1, "year")
    return _around(start, unit)


def _quarter(parts: Parts, now: datetime) -> Bounds:
    word = parts["quarter"]
    number = int(word) if word.isdecimal() else _ORDINALS.split().index(word) + 1
    year = int(parts.get("year", now.year - 1 if parts.get("which") == "last" else now.year))
    return _around(datetime(year, 3 * number, 1, tzinfo=UTC), "quarter")


def _days(parts: Parts, now: datetime) -> Bounds:
    return _stretch(parts, parts | {"day": parts["last"]}, now)


def _years(parts: Parts, now: datetime) -> Bounds:
    return _stretch(parts, {"year": parts["last"]}, now)


def _stretch(first: Parts, last: Parts, now: datetime) -> Bounds:
    (start, _), (_, end) = _on_calendar(first, now), _on_calendar(last, now)
    if end <= start:
        raise ValueError
    return start, end


def _this_or_last(parts: Parts, now: datetime) -> Bounds:
    unit = parts.get("unit", "day")
    return _around(now if parts["which"] in ("this", "today") else shifted(now, -1, unit), unit)


def _up_to_now(parts: Parts, now: datetime) -> Bounds:
    start = shifted(now, -to_count(parts.get("count", "1")), parts["unit"])
    whole = "hour" if parts["unit"] == "hour" else "day"
    return _around(start, whole)[0], _around(now, whole)[1]


def _ago(parts: Parts, now: datetime) -> Bounds:
    return _around(shifted(now, -to_count(parts["count"]), parts["unit"]), parts["unit"])


def _last_weekday(parts: Parts, now: datetime) -> Bounds:
    back = (now.weekday() - _WEEKDAYS.split().index(parts["weekday"])) % 7 or 7
    return _around(shifted(now, -back, "day"), "day")


# Longer forms come before the shorter ones that they start with.
_FORMS: list[tuple[str, Kind, Callable[[Parts, datetime], Bounds]]] = [
    (rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)", "dated", _on_calendar),
    (
        rf"{_DAY}(?:[-–]| to | and )(?P<last>\d\d?)(?:st|nd|rd|th)? {_MONTH}{_THEN_YEAR}",
        "dated",
        _days,
    ),
    (rf"{_MONTH} {_DAY}[-–](?P<last>\d\d?){_THEN_YEAR}", "dated", _days),
    (rf"{_DAY} (?:of )?{_MONTH}{_THEN_YEAR}", "dated", _on_calendar),
    (rf"{_MONTH} {_DAY}{_THEN_YEAR}", "dated", _on_calendar),
    (rf"{_MONTH}{_THEN_YEAR}", "dated", _on_calendar),
    (rf"q(?P<quarter>[1-4]){_THEN_YEAR}", "dated", _quarter),
    (rf"{_YEAR}[ -]q(?P<quarter>[1-4])", "dated", _quarter),
    (rf"(?P<quarter>{_any_of(_ORDINALS)}) quarter{_THEN_YEAR}", "dated", _quarter),
    (rf"{_FULL_MONTH} (?:of )?(?P<which>this|last) (?P<unit>year)", "relative", _on_calendar),
    (r"q(?P<quarter>[1-4]) (?:of )?(?P<which>this|last) year", "relative", _quarter),
    (rf"{COUNT} {UNIT}s? ago", "relative", _ago),
    (rf"(?:last|past) {COUNT} {UNIT}s(?! of\b)", "relative", _up_to_now),
    (
        rf"(?<!the )(?:last|past) {COUNT} {UNIT}s(?! of (?:\d|the |this |last ))",
        "relative",
        _up_to_now,
    ),
    (rf"(?:past|(?<=the )last) {UNIT}(?! of\b| in\b| before\b)", "relative", _up_to_now),
    (
        r"(?<!the )(?P<which>this|last) (?P<unit>week|month|quarter|year)(?! of\b)",
        "relative",
        _this_or_last,
    ),
    (r"(?P<which>yesterday|today)", "relative", _this_or_last),
    (rf"(?<!the )last (?P<weekday>{_any_of(_WEEKDAYS)})(?! of\b| in\b)", "relative", _last_weekday),
    (rf"(?P<which>last) {_FULL_MONTH}", "relative", _on_calendar),
    (rf"{_DAY} (?:of )?{_MONTH}", "yearless", _on_calendar),
    (rf"{_MONTH} {_DAY}", "yearless", _on_calendar),
    (_FULL_MONTH, "yearless", _on_calendar),
    (rf"{_YEAR}[-–](?P<last>(?:19|20)\d\d)", "year", _years),
    (rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])", "year", _on_calendar),
    (_YEAR, "year", _on_calendar),
]


@cache
def _compiled() -> list[re.Pattern[str]]:
    """On first use, to keep these out of every program's start-up."""
    return [re.compile(form + _END, re.IGNORECASE | re.ASCII) for form, _, _ in _FORMS]


def span_at(text: str, position: int, now: datetime) -> Span | None:
    """The span whose words start at this position, if any do. ValueError if it cannot be."""
    for pattern, (_, kind, bounds) in zip(_compiled(), _FORMS, strict=True):
        if match := pattern.match(text, position):
            parts = {name: part.lower() for name, part in match.groupdict().items() if part}
            return Span(*bounds(parts, now), kind, match.end())
    return None
