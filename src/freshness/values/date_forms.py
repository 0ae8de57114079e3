"""One date, however it is written. No time zone means UTC."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Any, NamedTuple

from freshness.values.ages import RECENT, to_age
from freshness.values.blanks import is_blank, plain
from freshness.values.durations import DAY
from freshness.values.numbers import to_number

TICKS = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}
EPOCH = datetime(1970, 1, 1)
# What stores write for "no date": zero, and the year-1 zero time of Go and .NET.
PLACEHOLDERS = frozenset({0.0, (datetime.min - EPOCH).total_seconds()})
SMALLEST_EPOCH = 1e8
# Between these sizes a number is either seconds far in the future or milliseconds in the 1970s.
SURELY_SECONDS, SURELY_MILLISECONDS = 1e10, 2.6e11

MONTHS = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# These are compiled on first use, since most columns never need them.
DAY_AND_MONTH = r"(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d/.-])"
YEAR_FIRST = r"\d{4}([/.-])\d\d?(\1\d|$)|\d{8}T\d"
MONTH_NAME = rf"(?i)(?<![a-z]){MONTHS}[a-z]*"
NUMBER = r"-?\d[\d,]*+(?:\.\d++)?(?:[eE]\+?\d+)?"
_ROUNDED = r"\d(?:[.,]\d{1,5})?E\+\d+"
_COMPACT = r"((?:19|20)\d\d)(?:(\d\d)(?:(\d\d)(\d{4}|\d{6})?)?)?"
MONTH_AND_YEAR = r"(\d\d?)[/.-]((?:19|20)\d\d)"
QUARTER = r"(?i)(?:(\d{4})[ /-]?Q([1-4])|Q([1-4])[ /-]?(\d{4}))"
PDF = r"D:(\d{4}(?:\d\d){0,5})(?:Z[0']*|([+-]\d\d)(?:'?(\d\d))?'?)?"
_PATH = r".*/.*|.*\.[A-Za-z]\w{0,5}"
_DATE_IN_PATH = r"(?<!\d)((?:19|20)\d\d)([-/_])(\d\d)\2(\d\d)(?!\d)"
# What dateutil misreads or refuses: it takes GMT+2 for two hours behind, as POSIX does, and knows
# no weekday or zone name in brackets.
_BRACKETED_OFFSET = r"\((?:GMT|UTC)([+-][\d:]+)\)"
ZONE_NOISE = r"(?:GMT|UTC)(?=[+-]\d)|\((?![A-Z]{2,4}\))[\w ]+\)|\[[\w/]+\]$"

_SERIAL_OF_1970 = 25569
_ZONES = {"UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "JST": 9}
_ZONES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


class Clues(NamedTuple):
    """What the user or the rest of a column says about values that could be read in two ways."""

    stated: str = ""  # a pattern, `serial`, or an epoch's unit
    order: str = ""  # `day-first` or `month-first`
    epochs: str = ""  # the unit of the column's other epochs, if it has any
    mark: str = "point"


class Dated(NamedTuple):
    seconds: float | None  # since 1970 or, in the form `relative`, since the reference time
    form: str  # such as `iso`, `milliseconds` or `day-first`


def read_date(value: Any, clues: Clues) -> Dated:
    """A date and its form, or ValueError. A blank or a placeholder has None for its seconds."""
    value = plain(value)
    if is_blank(value):
        return Dated(None, "")
    if type(value).__name__ == "datetime64":
        value = str(value)
    if isinstance(value, date):
        dated = Dated(_seconds(value), "iso")
    elif isinstance(value, str):
        dated = _from_text(value.strip(), clues)
    elif "%" in clues.stated:
        dated = _from_text(str(value), clues)
    else:
        dated = _from_number(to_number(value), clues)
    return Dated(None, "") if dated.seconds in PLACEHOLDERS and dated.form != "relative" else dated


def epoch_unit(number: float, seconds_below: float = SURELY_MILLISECONDS) -> str:
    """An epoch's unit, told by its size."""
    size = abs(number)
    if size < seconds_below:
        return "seconds"
    if size < SURELY_MILLISECONDS * 1e3:
        return "milliseconds"
    return "microseconds" if size < SURELY_MILLISECONDS * 1e6 else "nanoseconds"


def _seconds(moment: date) -> float:
    if not isinstance(moment, datetime):
        moment = datetime(moment.year, moment.month, moment.day)
    return (moment - (EPOCH.replace(tzinfo=UTC) if moment.tzinfo else EPOCH)).total_seconds()


def _from_number(number: float, clues: Clues) -> Dated:
    if not number:
        return Dated(0.0, "")
    if clues.stated in TICKS:
        return Dated(number / TICKS[clues.stated], clues.stated)
    if clues.stated == "serial" or (10_000 <= number < 100_000 and not clues.epochs):
        return Dated((number - _SERIAL_OF_1970) * DAY, "serial")
    in_milliseconds = clues.epochs not in ("", "seconds")
    if not number % 1 and not (in_milliseconds and number >= SURELY_SECONDS):
        with suppress(ValueError):
            return Dated(_from_digits(f"{number:.0f}"), "written")
    if abs(number) < SMALLEST_EPOCH and not clues.epochs:
        raise ValueError
    unit = epoch_unit(number, SURELY_SECONDS if in_milliseconds else SURELY_MILLISECONDS)
    return Dated(number / TICKS[unit], unit)


def _from_digits(digits: str, zone: str = "") -> float:
    """A year, then perhaps its month, day, hour and minute, and second, with nothing between."""
    if not (match := re.fullmatch(_COMPACT, digits)):
        raise ValueError
    year, month, day, clock = match.groups()
    return _seconds(
        datetime.fromisoformat(f"{year}{month or '01'}{day or '01'}T{clock or '00'}{zone}")
    )


def _from_text(text: str, clues: Clues) -> Dated:
    if "%" in clues.stated:
        with suppress(ValueError):
            return Dated(_seconds(datetime.strptime(text, clues.stated)), clues.stated)
    if text[4:5] == "-":
        with suppress(ValueError):
            return Dated(_seconds(datetime.fromisoformat(text.upper().removesuffix(" UTC"))), "iso")
    if match := re.match(DAY_AND_MONTH, text):
        return _from_day_and_month(match, clues)
    if match := re.fullmatch(MONTH_AND_YEAR, text):
        return Dated(_seconds(date(int(match[2]), int(match[1]), 1)), "written")
    if re.fullmatch(_ROUNDED, text):  # a spreadsheet has cut this epoch to a few digits
        raise ValueError
    if re.fullmatch(NUMBER, text):
        return _from_number(to_number(text, clues.mark), clues)
    if match := re.fullmatch(QUARTER, text):
        year, quarter = int(match[1] or match[4]), int(match[2] or match[3])
        return Dated(_seconds(date(year, 3 * quarter - 2, 1)), "written")
    if match := re.fullmatch(PDF, text):
        return Dated(_from_digits(match[1], (match[2] or "") + (match[3] or "")), "written")
    if is_relative(text):
        return Dated(-(to_age(text) or 0.0) * DAY, "relative")
    if found := date_in_path(text):
        return Dated(_seconds(found), "path")
    return Dated(_seconds(_from_words(text)), "written")


def _from_day_and_month(match: re.Match[str], clues: Clues) -> Dated:
    if "%" in clues.stated:
        raise ValueError
    first, _, second, year = match.groups()
    day, month = (second, first) if clues.order == "month-first" else (first, second)
    if len(year) == 2:
        year = ("19" if year >= "69" else "20") + year
    iso = date(int(year), int(month), int(day)).isoformat() + match.string[match.end() :]
    return Dated(_from_text(iso, Clues()).seconds, clues.order or "written")


def is_relative(text: str) -> bool:
    return text.lower() in RECENT or text.lower().endswith(" ago")


def is_path(text: str) -> bool:
    return len(text) <= 2000 and bool(re.fullmatch(_PATH, text))


def date_in_path(text: str) -> date | None:
    """The one date in a file's path or a URL, as in `notes/2026-01-30-fees.md`."""
    if not is_path(text):
        return None
    if ":" in text.replace("://", "") and re.match(YEAR_FIRST, text):  # a date with a time of day
        return None
    days = {(year, month, day) for year, _, month, day in re.findall(_DATE_IN_PATH, text)}
    if len(days) == 1 and re.search("[A-Za-z]", text):
        with suppress(ValueError):
            return date(*map(int, days.pop()))
    return None


def _from_words(text: str) -> datetime:
    if len(text) > 80 or not (re.search(MONTH_NAME, text) or re.match(YEAR_FIRST, text)):
        raise ValueError
    from dateutil.parser import parse

    text = re.sub(ZONE_NOISE, "", re.sub(_BRACKETED_OFFSET, r"\1", text))
    text = text.replace("(", " ").replace(")", " ")
    # dateutil fills what is missing from the default, so year 4 means that none was given.
    moment = parse(text, default=datetime(4, 1, 1), tzinfos=_zone)
    if moment.year < 1000:
        raise ValueError
    return moment


def _zone(name: str | None, offset: int | None) -> timezone:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and name not in _ZONES:
        raise ValueError
    return timezone(timedelta(hours=_ZONES[name])) if name else UTC
