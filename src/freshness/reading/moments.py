"""A column of dates, however it is written, as epoch seconds."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from functools import cached_property
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, Question, quoted
from freshness.reading.cells import Numbers, is_blank, sample
from freshness.values.dates import TICKS, ticks_per_second, to_epoch, to_epochs
from freshness.values.durations import DAY

_UNITS = {ticks: name for name, ticks in TICKS.items()}
_ORDERS = {"day-first": "Day first: 31/12/2025", "month-first": "Month first: 12/31/2025"}
_SELF_EVIDENT = ("auto", "iso", "written")
_SERIAL_OF_1970 = 25569
_ZONES = {"UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "JST": 9}
_ZONES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}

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
        known = (*_ORDERS, *TICKS, "serial", *_SELF_EVIDENT)
        if given and given not in known and "%" not in given:
            raise FreshnessError(
                f"Date format {quoted(given)} is not a pattern such as %d.%m.%Y, "
                f"nor one of {', '.join(known)}",
                "date_format",
            )
        self.sheet = numbers.sheet
        self.numbers, self.fields, self.given = numbers, fields, given or "auto"

    def column(self, name: str) -> Moments:
        cells = self.sheet.columns[name]
        with suppress(TypeError, ValueError, OverflowError):
            if uniform := self._uniform(cells):
                return uniform
        epochs: list[float | None] = []
        formats, bad = set(), []
        seen: dict[str, tuple[float | None, str]] = {}
        for row, cell in enumerate(cells):
            if (text := str(cell)) not in seen:
                try:
                    seen[text] = (None, "") if is_blank(cell) else self.moment(text.strip())
                except Question:
                    raise
                except (ValueError, ArithmeticError, re.error):
                    seen[text] = None, "bad"
            epoch, written = seen[text]
            epochs.append(epoch)
            if written == "bad":
                bad.append(row)
            elif epoch is not None:
                formats.add(written)
        return Moments(epochs, formats, bad)

    def _uniform(self, cells: Sequence[Any]) -> Moments | None:
        """The whole column at once, if it is all ISO or all present-day epochs."""
        if self.given not in _SELF_EVIDENT:
            return None
        if str(cells[0])[4:5] == "-":
            if all(cell[4:5] == "-" for cell in cells):
                return Moments(to_epochs(cells), {"iso"}, [])
        elif isinstance(cells[0], int) or str(cells[0]).isdecimal():
            values = list(map(float, cells))
            ticks = ticks_per_second(max(values))
            if 1e8 * ticks <= min(values) <= max(values) < 1e10 * ticks and "E" not in str(cells):
                return Moments(to_epochs(values), {_UNITS[ticks]}, [])
        return None

    def moment(self, text: str) -> tuple[float | None, str]:
        """One date, and the name of its format."""
        if "%" in self.given:
            with suppress(ValueError):
                return to_epoch(datetime.strptime(text, self.given)), self.given
        written = "iso" if text[4:5] == "-" else "written"
        if match := _NUMERIC.match(text):
            if "%" in self.given:
                raise ValueError
            first, _, second, year = match.groups()
            written = self.order
            day, month = (second, first) if written == "month-first" else (first, second)
            year = year if len(year) == 4 else ("19" if year >= "69" else "20") + year
            start = datetime(int(year), int(month), int(day))
            text = start.date().isoformat() + text[match.end() :]
        elif _PLAIN_NUMBER.fullmatch(text):
            return self._from_number(text)
        with suppress(FreshnessError):
            if text[4:5] == "-":
                return to_epoch(text.removesuffix(" UTC")), written
        return to_epoch(_free_form(text)), "written" if written == "iso" else written

    def _from_number(self, text: str) -> tuple[float | None, str]:
        number = self.numbers.number(text)
        if not number:
            return None, ""
        if _ROUNDED.fullmatch(text):  # a spreadsheet has cut this epoch to a few digits
            raise ValueError
        if self.given in TICKS:
            return number / TICKS[self.given], self.given
        if self.given == "serial" or 10_000 <= number < 100_000:
            return (number - _SERIAL_OF_1970) * DAY, "serial"
        if match := _COMPACT.fullmatch(text.removesuffix(".0")):
            year, month, day, time = match.groups()
            return to_epoch(f"{year}-{month or '01'}-{day or '01'}T{time or '00'}"), "written"
        if abs(number) < 1e8:
            raise ValueError
        return to_epoch(number, 1e10), _UNITS[ticks_per_second(number, 1e10)]

    @cached_property
    def order(self) -> str:
        if self.given in _ORDERS:
            return self.given
        proof: dict[str, str] = {}
        doubtful = ""
        for name in self.fields:
            for match in filter(None, map(_NUMERIC.match, map(str, self.sheet.columns[name]))):
                first, second = int(match[1]), int(match[3])
                if (first > 12) != (second > 12):
                    proof.setdefault("day-first" if first > 12 else "month-first", match[0])
                elif first != second and first <= 12:
                    doubtful = doubtful or f"{match[0]} in {quoted(name)}"
        if len(proof) > 1:
            both = " and ".join(proof.values())
            raise Question(f"The dates {both} are in different orders.", "date_format", _ORDERS)
        if doubtful and not proof:
            raise Question(f"Does {doubtful} start with the day or month?", "date_format", _ORDERS)
        return next(iter(proof), "written")


def holds_dates(cells: Sequence[Any], named: bool) -> bool:
    found = [looks_like_date(cell, named) for cell in sample(cell for cell in cells if cell)]
    return any(found) if named else 2 * sum(found) > len(found)


def _free_form(text: str) -> datetime:
    if len(text) > 80 or not (_MONTH.search(text) or _YEAR_FIRST.match(text)):
        raise ValueError
    from dateutil.parser import parse

    # dateutil fills what is missing from the default, so year 4 means that none was given.
    moment = parse(_ZONE_NOISE.sub("", text), default=datetime(4, 1, 1), tzinfos=_zone)
    if moment.year < 1000:
        raise ValueError
    return moment


def _zone(name: str | None, offset: int | None) -> timezone:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name and name not in _ZONES:
        raise ValueError
    return timezone(timedelta(hours=_ZONES[name])) if name else UTC
