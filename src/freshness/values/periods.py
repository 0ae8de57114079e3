"""The period that a query names. In doubt there is none.

General date parsers find dates in `Windows Server 2019` and `may I`, and give moments where this
needs periods. So `spans` knows a few forms, and `mentions` looks at the words around each.
"""

import math
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.values.dates import Moment, to_datetime, to_epoch, to_iso
from freshness.values.durations import DAY
from freshness.values.mentions import bounds, is_a_time, mention_at
from freshness.values.spans import START

LONGEST_QUERY = 2000  # characters; the dates in a longer text are not what it asks about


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
        if position < done or not (mention := mention_at(text, position, now)):
            continue
        done = mention.span.stop
        if mention.reach != "outside" and is_a_time(mention, now):
            words = (mention.lead[0] if mention.lead else "") + mention.words
            yield Period(*bounds(mention), words), mention.span.kind in ("dated", "year")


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
