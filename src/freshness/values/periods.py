"""The period that a query names. In doubt there is none.

General date parsers find dates in `Windows Server 2019` and `may I`, and give moments where this
needs periods. So `spans` knows a few forms, and this looks at the words around each.
"""

import math
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.values.dates import Moment, to_datetime, to_epoch, to_iso
from freshness.values.durations import DAY
from freshness.values.spans import COUNT, START, UNIT, Span, shifted, span_at, to_count

LONGEST_QUERY = 2000  # characters; the dates in a longer text are not what it asks about

_LEAD = (
    rf"(?i)\b(?P<negated>(?:not|except|excluding|than) )?(?:(?:the|{COUNT}) {UNIT}s? )?"
    r"(?P<word>in|on|during|throughout|as of|before|prior to|until|till|up to|after|since|between"
    r"|from|for|of|by) (?:the )?(?:(?:early|mid|late) |(?:start|beginning|middle|end) of |year )?$"
)
_JOINER = r"(?i) ?(?:and|to|through|until|till|[-–]) ?"
_RIVAL = r"(?i),? (?:and|or|vs\.?|versus|compared (?:to|with)) "
# These also come before things that are not times: `upgrade from 2019`, `best of May`.
_WEAK_LEADS = ("from", "for", "of", "by")
_VERSION_BEFORE = r"(?i)\b(?:version|ver|v|build|api|sdk|rev|revision|snapshot|model|tag)[:.]? $"
# After a number, a plural or a unit makes it a quantity, and `edition` makes it a name.
_COUNTED = (
    r" (?!(?:was|is|has|as|does|this|his|its|across|plus|thus|besides|towards)\b)"
    r"(?:[a-z]+s|[kmg]i?b|px|dpi|hz|rpm|bit|byte|word|token|edition|version|mode|format)\b"
)


class Period(NamedTuple):
    """From `start` up to but not including `end`, in epoch seconds. Either may be infinite."""

    start: float
    end: float
    words: str = ""  # those of the query that named it

    def __str__(self) -> str:
        if self.start == -math.inf:
            return f"before {_day(self.end)}"
        if self.end == math.inf:
            return f"since {_day(self.start)}"
        if self.start % DAY or self.end % DAY or self.start == self.end:
            return f"{to_iso(self.start // 1)} to {to_iso(self.end // 1)}"
        first, last = _day(self.start), _day(self.end - DAY)
        return first if first == last else f"{first} to {last}"


PeriodLike = Period | tuple[Moment | None, Moment | None] | str


def _day(seconds: float) -> str:
    return to_iso(seconds // 1).removesuffix("T00:00:00Z")


def read_period(query: str, now: float) -> Period | None:
    """The one period that a query names. Relative ones count from `now`, in epoch seconds."""
    if len(query) > LONGEST_QUERY:
        return None
    text = " ".join(query.split())
    if "-" in text:
        text = re.sub(r"(?i)\b(early|mid|late)-", r"\1 ", text)
    try:
        found = list(_periods(text, to_datetime(now)))
    except (ValueError, OverflowError):  # such as 31 February
        return None
    # In `last week, as told on 6 May 2023` the date is the anchor.
    periods = [period for period, anchored in found if anchored] or [period for period, _ in found]
    return periods[0] if len({period[:2] for period in periods}) == 1 else None


def _periods(text: str, now: datetime) -> Iterator[tuple[Period, bool]]:
    """Each period in the text, and whether it gives its own year."""
    done = 0
    for start in re.finditer(START, text, re.IGNORECASE):
        position = start.start()
        if position < done or not (span := span_at(text, position, now)):
            continue
        before = text[max(0, position - 50) : position]
        lead = re.search(_LEAD, before)
        word = lead["word"].lower() if lead else ""
        span = _with_second_half(text, position, span, word, now)
        done = span.stop
        if _is_a_time(span, word, before, text[position:done], text[done:], now):
            if lead and lead["negated"]:
                continue
            words = (lead[0] if lead else "") + text[position:done]
            yield Period(*_bounds(span, lead), words), span.kind in ("dated", "year")


def _with_second_half(text: str, position: int, first: Span, lead: str, now: datetime) -> Span:
    """The whole of `between May and July 2023`, where `first` is its `May`."""
    joiner = re.compile(_JOINER).match(text, first.stop)
    if not joiner or ("and" in joiner[0].lower()) != (lead == "between"):
        return first
    if not (second := span_at(text, joiner.end(), now)):
        return first
    if first.kind == "yearless":  # it is the last such time before the second
        first = span_at(text, position, second.start) or first
    if first.start > second.start:
        return first
    return Span(first.start, second.end, second.kind, second.stop)


def _is_a_time(span: Span, lead: str, before: str, words: str, after: str, now: datetime) -> bool:
    """Whether the words around a span show it to be a time, and not a name or a quantity."""
    name_follows = re.match(r" (?!I\b)[A-Z]", after)
    if (rival := re.match(_RIVAL, after)) and span_at(after, rival.end(), now):
        return False  # `in 2022 or 2024` asks about two times
    if re.search(_VERSION_BEFORE, before):
        return False
    if span.kind == "relative":  # but not `USA Today`, `Last Week Tonight` or `who sang Yesterday`
        titled = re.match(r"(?i:this|last|past|today|yesterday)", words) and words[0].isupper()
        return not (titled and (before or name_follows))
    if span.kind == "dated":  # but not `Audi Q3 2024` or `Windows 10 May 2020 Update`
        if lead and lead not in _WEAK_LEADS:
            return True
        name_precedes = re.search(r"\b(?!The )[A-Z]\w* $", before)
        stray_number = re.match(r"\d\d? ", words) and re.search(r"\w $", before) and not lead
        return not (name_precedes or name_follows or stray_number)
    if not lead or name_follows or after.startswith(("'", "’")):
        return False
    if span.kind == "yearless":
        ranged = " to " in words
        verb = words == "may" and re.match(r" (?:be|have|not|I|we|you)\b", after)
        return not verb and (lead not in _WEAK_LEADS or lead == "from" or ranged)
    if lead in (*_WEAK_LEADS, "on", "up to") or re.search(r"(?i)differences? between $", before):
        return False
    return span.start.year <= now.year + 1 and not re.match(_COUNTED, after)


def _bounds(span: Span, lead: re.Match[str] | None) -> tuple[float, float]:
    start, end = span.start.timestamp(), span.end.timestamp()
    word = lead["word"].lower() if lead else ""
    if lead and lead["unit"]:  # `the week before 16 November`
        count, unit = to_count((lead["count"] or "1").lower()), lead["unit"].lower()
        if word in ("before", "prior to"):
            return shifted(span.start, -count, unit).timestamp(), start
        if word == "after":
            return end, shifted(span.end, count, unit).timestamp()
    if word in ("before", "prior to"):
        return -math.inf, start
    if word in ("until", "till", "up to"):
        return -math.inf, end
    if word == "after":
        return end, math.inf
    return (start, math.inf) if word == "since" else (start, end)


def to_period(given: Any, now: float) -> Period:
    """A caller's own period: a start and an end, of which one may be None, or words for one."""
    if isinstance(given, Period):
        return given
    if isinstance(given, str):
        return _from_words(given.strip(), now)
    try:
        first, last = given
        start, end = (None if one is None else to_epoch(one, now=now) for one in (first, last))
    except (TypeError, ValueError) as error:
        raise FreshnessError(f"A period is a start and an end: {error}", "period") from None
    period = Period(-math.inf if start is None else start, math.inf if end is None else end)
    if period.start > period.end or (start is None and end is None):
        raise FreshnessError("A period needs a start or an end, and to start first", "period")
    return period


def _from_words(words: str, now: float) -> Period:
    """These are known to name a period, so they need none of the context that a query does."""
    if moments := re.fullmatch(r"(?:(\S+:\S+) to|(since)|(before)) (\S+:\S+)", words):
        start, end = (moments[4], None) if moments[2] else (moments[1], moments[4])
        return to_period((start, end), now)._replace(words=words)
    if re.fullmatch(r"\d{4}", words):
        now = to_epoch(words) or now  # which lets a year lie far ahead
    texts = ["between " + words.replace(" to ", " and ")] if " to " in words else []
    for text in (*texts, "in " + words, words):
        if period := read_period(text, now):
            return period._replace(words=words)
    raise FreshnessError(
        f"{quoted(words)} is not a period such as May 2023, since June or 2023-05-01 to 2023-05-14",
        "period",
    )
