"""Columns of dates, as seconds since 1970. A column settles what one value alone cannot."""

import math
import re
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache
from itertools import repeat
from operator import itemgetter, sub
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, Question, quoted
from freshness.steps import Steps, finish
from freshness.values.blanks import plain
from freshness.values.date_forms import (
    DAY_AND_MONTH,
    EPOCH,
    PLACEHOLDERS,
    SMALLEST_EPOCH,
    SURELY_MILLISECONDS,
    SURELY_SECONDS,
    TICKS,
    Clues,
    Dated,
    epoch_unit,
    is_path,
    read_date,
)
from freshness.values.fields import Column
from freshness.values.numbers import to_number

Moment = datetime | date | str | float

NOT_A_DATE = "is not a date such as 2026-01-31, 31 Jan 2026 or a whole epoch"
ORDERS = {"day-first": "Day first: 31/12/2025", "month-first": "Month first: 12/31/2025"}
SELF_EVIDENT = ("auto", "iso", "written", "relative", "path")  # formats that need no stating

_EPOCH_UTC = EPOCH.replace(tzinfo=UTC)
_BAD = Dated(None, "bad")
_STEP = 200  # dates between pauses


class Notation(NamedTuple):
    """How the user says that values are written. What is None is worked out, or asked."""

    date_format: str | None = None
    decimal: str | None = None


class Dates(NamedTuple):
    epochs: Sequence[float | None]
    forms: frozenset[str]  # how they were written, such as `iso` or `seconds`
    bad: Sequence[int] = ()  # rows that could not be read


def read_dates(
    column: Column,
    reference: Callable[[int], float],
    notation: Notation = Notation(),  # noqa: B008 (it is immutable)
    beside: Iterable[Column] = (),
) -> Dates:
    """A column of dates.

    `reference` gives the time from which a row's `3 days ago` counts. The columns `beside` it
    help to settle whether the day or the month comes first.
    """
    return _at_once(column, notation) or finish(_one_by_one(column, reference, notation, beside))


def read_dates_in_steps(
    column: Column, reference: Callable[[int], float], notation: Notation, beside: Iterable[Column]
) -> Steps[Dates]:
    """`read_dates` with pauses, since a long column of written dates takes many seconds."""
    return _at_once(column, notation) or (
        yield from _one_by_one(column, reference, notation, beside)
    )


def _at_once(column: Column, notation: Notation) -> Dates | None:
    stated = _stated(notation.date_format)
    return _uniform_but_for_blanks(column.cells) if not stated or stated in ORDERS else None


def _one_by_one(
    column: Column, reference: Callable[[int], float], notation: Notation, beside: Iterable[Column]
) -> Steps[Dates]:
    stated, cells = _stated(notation.date_format), column.cells
    order = stated if stated in ORDERS or "%" in stated else _day_order(column, beside)
    clues = Clues(stated, order, _usual_epoch_unit(cells), notation.decimal or "point")

    def read(value: Any) -> Dated:
        try:
            return read_date(value, clues)
        except (ValueError, TypeError, ArithmeticError, re.error):
            return _BAD

    read_text = cache(read)  # dates repeat, and text is the slow kind
    found: list[Dated] = []
    for start in range(0, len(cells), _STEP):
        block = cells[start : start + _STEP]
        found += [read_text(cell) if type(cell) is str else read(cell) for cell in block]
        yield len(found) / len(cells)
    epochs = [
        reference(row) + (seconds or 0.0) if form == "relative" else seconds
        for row, (seconds, form) in enumerate(found)
    ]
    forms = frozenset(form for seconds, form in found if seconds is not None)
    bad = [row for row, dated in enumerate(found) if dated is _BAD]
    if forms == {"path"}:  # among dated paths, one such as `notes/index.md` is just undated
        bad = [row for row in bad if not is_path(str(cells[row]))]
    return Dates(epochs, forms, bad)


def _stated(date_format: str | None) -> str:
    if not date_format or date_format in SELF_EVIDENT:
        return ""
    known = (*ORDERS, *TICKS, "serial")
    if date_format not in known and "%" not in date_format:
        raise FreshnessError(
            f"Date format {quoted(date_format)} is not a pattern such as %d.%m.%Y, "
            f"nor one of {', '.join(known)}",
            "date_format",
        )
    return date_format


def _uniform_but_for_blanks(cells: Sequence[Any]) -> Dates | None:
    if dates := _uniform(cells):
        return dates
    try:
        filled = list(filter(None, cells))
    except (TypeError, ValueError):  # pandas' NA and NumPy's arrays are neither true nor false
        return None
    if len(filled) == len(cells) or not (dates := _uniform(filled)):
        return None
    epochs = iter(dates.epochs)
    return dates._replace(epochs=[next(epochs) if cell else None for cell in cells])


_FORMS = {form: frozenset([form]) for form in ("iso", *TICKS)}


def _uniform(cells: Sequence[Any]) -> Dates | None:
    """The fast path: a column of ISO strings, of datetimes, or of present-day epochs in one unit.

    It runs in C, ten times as fast as `read_date`, and gives up at the first value of another kind.
    """
    try:
        first = cells[0]
        if isinstance(first, str):
            if first[4] == "-":
                moments = list(map(datetime.fromisoformat, cells))
                # fromisoformat takes some epochs for compact dates. Those have no dash, and no
                # time zone, so among moments that have one they already fail the subtraction.
                if moments[0].tzinfo or set(map(itemgetter(4), cells)) == {"-"}:
                    return _from_datetimes(moments)
                return None
            if "".join(cells).replace(".", "").isdecimal():
                return _from_epochs(list(map(float, cells)))
        elif isinstance(first, datetime):
            return _from_datetimes(cells)
        elif type(first) in (int, float):
            return _from_epochs(cells)
    except (TypeError, ValueError, IndexError, OverflowError):
        pass
    return None


def _from_datetimes(moments: Sequence[datetime]) -> Dates | None:
    start = _EPOCH_UTC if moments[0].tzinfo else EPOCH
    epochs = list(map(timedelta.total_seconds, map(sub, moments, repeat(start))))
    if min(epochs) <= 0 and not PLACEHOLDERS.isdisjoint(epochs):
        return None
    return Dates(epochs, _FORMS["iso"])


def _from_epochs(numbers: Sequence[float]) -> Dates | None:
    highest = max(numbers)
    unit = epoch_unit(highest)
    ticks = TICKS[unit]
    present_day = min(numbers) >= SMALLEST_EPOCH * ticks and highest < SURELY_SECONDS * ticks
    if not present_day or not math.isfinite(sum(numbers)):
        return None
    return Dates(numbers if ticks == 1 else [number / ticks for number in numbers], _FORMS[unit])


def _usual_epoch_unit(cells: Sequence[Any]) -> str:
    """The unit of the middle one of the numbers that can only be epochs, or "" if none can."""
    sizes = []
    for cell in map(plain, cells):
        if isinstance(cell, int | float) or (isinstance(cell, str) and cell[:9].isdecimal()):
            with suppress(ValueError, OverflowError):
                sizes.append(abs(to_number(cell)))
    sure = [
        size
        for size in sorted(sizes)
        if SMALLEST_EPOCH <= size < SURELY_SECONDS
        or (size >= SURELY_MILLISECONDS and not 1.9e13 <= size < 2.1e13)  # nor 20260131090000
    ]
    return epoch_unit(sure[len(sure) // 2]) if sure else ""


def _day_order(column: Column, beside: Iterable[Column]) -> str:
    """Whether dates such as 03/04/2025 start with the day, or "" if it makes no difference."""
    pattern = re.compile(DAY_AND_MONTH)
    proof: dict[str, str] = {}
    doubtful = ""
    for name, cells in (column, *beside):
        texts = {cell.strip(): None for cell in cells if isinstance(cell, str)}
        matches = list(filter(None, map(pattern.match, texts)))
        if not matches and name == column.name:
            return ""
        for match in matches:
            first, second = int(match[1]), int(match[3])
            if (first > 12) != (second > 12):
                proof.setdefault("day-first" if first > 12 else "month-first", match[0])
            elif first != second and first <= 12:
                doubtful = doubtful or f"{match[0]} in {quoted(name)}"
    if len(proof) > 1:
        both = " and ".join(proof.values())
        raise Question(f"The dates {both} are in different orders.", "date_format", ORDERS)
    if doubtful and not proof:
        raise Question(f"Does {doubtful} start with the day or month?", "date_format", ORDERS)
    return next(iter(proof), "")


def to_epoch(value: Any, date_format: str | None = None, now: float | None = None) -> float | None:
    """One date in epoch seconds, or None where it is blank or a placeholder."""
    epochs, _, bad = read_dates(
        Column("the date", [value]), lambda _: reference_time(now), Notation(date_format)
    )
    if bad:
        raise FreshnessError(f"{quoted(value)} {NOT_A_DATE}")
    return epochs[0]


def reference_time(now: Moment | None, date_format: str | None = None) -> float:
    """`now` in epoch seconds, or the clock's time if it is None. It is read as any date is."""
    if now is None:
        return time.time()
    try:
        seconds = to_epoch(now, date_format if date_format in ORDERS else None)
        if seconds is not None:
            to_iso(seconds)  # which fails past the year 9999
            return seconds
    except Question:
        message = f"The reference time {quoted(now)} could start with the day or the month"
        raise FreshnessError(f"{message}: write it as 2026-01-31", "now") from None
    except (ValueError, OverflowError):
        pass
    message = f"The reference time {quoted(now)} is not a date such as 2026-01-31T09:00Z"
    raise FreshnessError(message, "now")


def to_datetime(seconds: float) -> datetime:
    return _EPOCH_UTC + timedelta(seconds=seconds)


def to_iso(seconds: float) -> str:
    """An epoch as an ISO string in UTC."""
    return to_datetime(seconds).isoformat().replace("+00:00", "Z")
