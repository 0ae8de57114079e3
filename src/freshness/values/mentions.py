"""A span among the words around it: whether it is a time, and how far it reaches."""

import math
import re
from datetime import datetime
from typing import NamedTuple

from freshness.values.spans import COUNT, MONTH_WORDS, UNIT, Span, shifted, span_at, to_count

# What the words before a span make of it. A weak lead also comes before things that are not times,
# as in `upgrade from 2019` and `best of May`.
_LEADS = {
    "within": "in|during|throughout|as of|between",
    "weak": "on|from|for|of|by",
    "before": "before|prior to|earlier than|older than",
    "after": "after|later than|newer than|more recent than",
    "until": "until|till|up to|no later than|not after|more than|over|at least",
    "since": "since|no earlier than|not before|less than|under|at most"
    "|(?:starting|beginning)(?: in| on| from)?",
    "outside": "(?:not|except|excluding|other than|outside)(?: in| on| of| during| from| for)?",
}
_LEAD = (
    rf"(?i)\b(?:(?:the|{COUNT}) {UNIT}s? )?"
    rf"(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _LEADS.items())}) "
    r"(?:the )?(?:(?P<part>early|mid|late|start|beginning|middle|end)(?: of)? |year )?$"
)
_ONLY_WITH_AGO = ("more than", "over", "at least", "less than", "under", "at most")
_TRAILER = (
    r"(?i) (?:(?P<since>onwards?|(?:or|and) (?:later|after|newer|beyond)"
    r"|(?:to|until|till|through|and) (?:now|today|date|(?:the )?present))"
    r"|(?P<until>(?:or|and) (?:earlier|before|older)))\b"
)
_JOINER = r"(?i) ?(?:and|to|through|until|till|[-–]) ?"

# Signs that a span is part of something else.
_RIVAL_FOLLOWS = r"(?i)(?:,? (?:and|or|vs\.?|versus|compared (?:to|with))|,) "
_TIME_PRECEDES = (
    rf"(?i)\b(?:{MONTH_WORDS}|[qh][1-4]|\d+(?:st|nd|rd|th)?|\w+ty|summer|autumn|fall|winter|spring)"
    r"(?:,| and| or| to| of| &)? $"
)
_VERSION_PRECEDES = (
    r"(?i)(?:\b(?:version|ver|v|build|api|sdk|rev|revision|snapshot|model|tag)[:.]?|[\d_]\w*) $"
)
_OWNER_PRECEDES = r"(?i)(?:\b(?:my|your|his|her|its|our|their)|['’]s) $"
_NUMBER_PRECEDES = (
    r"(?i)\b(?:differences?|upgrad\w+|migrat\w+|mov\w+|port\w*|switch\w*|convert\w*"
    r"|time(?:s|d)? ?out|wait\w*|retry|delay|expires?)\b"
)
_FUTURE = r"(?i)\b(?:will|upcoming|coming|planned|scheduled|next|due|going to)\b"
# After a number, a plural or a unit makes it a quantity, and `edition` makes it a name.
_COUNTED = (
    r" (?!(?:was|is|has|as|does|this|his|its|across|plus|thus|besides|towards|onwards)\b)"
    r"(?:[a-z]+s|[kmg]i?b|px|dpi|hz|rpm|bit|byte|word|token|edition|version|mode|format)\b"
)


class Mention(NamedTuple):
    span: Span
    words: str  # the span's own
    lead: re.Match[str] | None
    reach: str  # a key of `_LEADS`, or "" if nothing leads or trails it
    before: str
    after: str


def mention_at(text: str, position: int, now: datetime) -> Mention | None:
    """The span that starts at this position, if one does, with the words around it."""
    if not (span := span_at(text, position, now)):
        return None
    before = text[max(0, position - 60) : position]
    lead = re.search(_LEAD, before[-40:]) if before else None
    reach = next((name for name in _LEADS if lead and lead[name]), "")
    word = lead[reach].lower() if lead else ""
    if word in _ONLY_WITH_AGO and not text[position : span.stop].lower().endswith("ago"):
        lead, reach = None, ""  # as in `over the last week`
    span = _with_second_half(text, position, span, word, now)
    if reach != "outside" and (trailer := re.compile(_TRAILER).match(text, span.stop)):
        reach = trailer.lastgroup or reach
    return Mention(span, text[position : span.stop], lead, reach, before, text[span.stop :])


def _with_second_half(text: str, position: int, first: Span, lead: str, now: datetime) -> Span:
    """The whole of `between May and July 2023`, where `first` is its `May`."""
    joiner = re.compile(_JOINER).match(text, first.stop)
    if not joiner or not (second := span_at(text, joiner.end(), now)):
        return first
    if first.kind == "yearless":  # it is the last such time before the second
        first = span_at(text, position, second.start) or first
    # `May and July` leaves out June, unless it comes after `between`.
    has_gap = "and" in joiner[0].lower() and lead != "between" and first.end != second.start
    if has_gap or first.start > second.start:
        return first
    return Span(first.start, second.end, second.kind, second.stop)


def is_a_time(mention: Mention, now: datetime) -> bool:
    """Whether the words around a span show it to be a whole time, not a name or a quantity."""
    span, words, lead, reach, before, after = mention
    if (rival := re.match(_RIVAL_FOLLOWS, after)) and span_at(after, rival.end(), now):
        return False  # it is one of several
    if not lead and (re.search(_TIME_PRECEDES, before) or re.search(_VERSION_PRECEDES, before)):
        return False
    name_follows = bool(re.match(r" (?!I\b)[A-Z]", after))
    if span.kind == "relative":
        return _is_relative_time(mention, name_follows)
    surely_led = reach not in ("", "weak")
    if span.kind == "dated":
        return surely_led or not (name_follows or _is_part_of_a_name(mention))
    if not reach or name_follows or after.startswith(("'", "’")):
        return False
    word = lead["weak"].lower() if lead and lead["weak"] else ""
    if span.kind == "yearless":
        is_verb = words == "may" and re.match(r" (?:be|have|not|I|we|you)\b", after)
        lies_ahead = re.search(_FUTURE, before + after)
        return not (is_verb or lies_ahead) and (surely_led or word in ("on", "from"))
    if re.search(_NUMBER_PRECEDES, before[-25:]) or re.match(_COUNTED, after):
        return False
    is_range = word == "from" and len(words) > 4
    return span.start.year <= now.year + 1 and (surely_led or is_range)


def _is_relative_time(mention: Mention, name_follows: bool) -> bool:
    """Not so `Last Week Tonight`, `who sang Yesterday` or `my last year at school`."""
    words, before = mention.words, mention.before
    if words.lower() == "today":  # on its own it mostly means nowadays, which is no period
        return mention.reach not in ("", "weak") and not before.lower().endswith("as of ")
    if not re.match(r"(?i)this|last|past|yesterday", words):
        return True
    is_title = words[0].isupper() and (bool(before) or name_follows)
    return not is_title and not re.search(_OWNER_PRECEDES, before)


def _is_part_of_a_name(mention: Mention) -> bool:
    """As in `Visual Studio March 2022`, `Audi Q3 2024` or `windows 10 may 2020`."""
    words, before = mention.words, mention.before
    if mention.lead:
        return False
    if re.match(r"\d\d? ", words):  # the number may belong to the word before it
        return bool(re.search(r"\w $", before))
    # A sentence starts with a capital anyway, so that says something only before these two.
    first_word_counts = re.match(r"(?i)q\d|may ", words)
    return bool(re.search(r"\b(?!The )[A-Z]\w* $" if first_word_counts else r" [A-Z]\w* $", before))


def bounds(mention: Mention) -> tuple[float, float]:
    """The period's start and end, in epoch seconds."""
    span, lead, reach = mention.span, mention.lead, mention.reach
    start, end = span.start.timestamp(), span.end.timestamp()
    if lead and lead["unit"] and reach in ("before", "after"):  # `the week before 16 November`
        count, unit = to_count((lead["count"] or "1").lower()), lead["unit"].lower()
        if reach == "before":
            return shifted(span.start, -count, unit).timestamp(), start
        return end, shifted(span.end, count, unit).timestamp()
    part = (lead["part"] or "").lower() if lead else ""
    if reach == "before":  # `before the end of 2023` takes in 2023
        return -math.inf, start if part in ("", "start", "beginning") else end
    if reach == "after":
        return end if part in ("", "end") else start, math.inf
    if reach == "until":
        return -math.inf, end
    return start, math.inf if reach == "since" else end
