"""`read`: one or more sources, as one set of results."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from freshness.dates import to_iso
from freshness.errors import FreshnessError, quoted
from freshness.ranking import reference_time
from freshness.reading.meaning import Meaning
from freshness.reading.options import COMMAND_LIMITS, Limits, ReadOptions
from freshness.reading.report import DateRange, Reading
from freshness.reading.roles import Roles
from freshness.reading.sheet import Sheet, unused
from freshness.reading.sources import Source, to_sheet
from freshness.results import Results

_DEFAULTS = ReadOptions()


def read(
    sources: Sequence[Source], options: ReadOptions = _DEFAULTS, limits: Limits = COMMAND_LIMITS
) -> Reading:
    """Read each source as one or more queries, or raise `FreshnessError` or its `Question`."""
    if not sources:
        raise FreshnessError("There is nothing to read")
    limits.check_size(sum(len(source.data) for source in sources))
    now = _now(options.now)
    several = len(sources) > 1
    labels = [f"{source.name}: " * several for source in sources]
    sheets: list[Sheet] = []
    meanings, readings = [], []
    for source, label in zip(sources, labels, strict=True):
        with _explained(label, sheets):
            sheets.append(to_sheet(source, options, limits))
            limits.check_rows(sum(len(sheet.numbers) for sheet in sheets))
    for sheet, label in zip(sheets, labels, strict=True):
        with _explained(label, sheets):
            meanings.append(Meaning(Roles(sheet, options, _fields(sheets)), now))
    # The answer to a question about one source's distances must not invert another's similarities.
    doubts = [several and bool(meaning.doubt()) for meaning in meanings]
    for meaning, label, doubt in zip(meanings, labels, doubts, strict=True):
        with _explained(label, sheets):
            kind = options.score_kind if doubt or not any(doubts) else None
            readings.append(meaning.reading(kind))
    return _joined(readings, [source.name for source in sources]) if several else readings[0]


def _now(text: str | None) -> float:
    if not text:
        return reference_time(None) // 1
    try:
        to_iso(seconds := reference_time(text))
    except (ValueError, OverflowError, OSError):
        message = f"The reference time {quoted(text)} is not a date such as 2026-01-31T09:00Z"
        raise FreshnessError(message, "now") from None
    if text.strip().isdecimal() and seconds < 1e8:  # a year or a compact date, not an epoch
        return _now(f"{text[:4]}-{text[4:6] or '01'}-{text[6:] or '01'}")
    return seconds


def _fields(sheets: list[Sheet]) -> list[str]:
    return list(dict.fromkeys(name for sheet in sheets for name in sheet.columns))


@contextmanager
def _explained(label: str, sheets: list[Sheet]) -> Iterator[None]:
    """Have an error say which source it is about, and carry the fields known so far."""
    try:
        yield
    except FreshnessError as error:
        error.args = (label + str(error),)
        error.fields = _fields(sheets)
        raise


def _joined(readings: list[Reading], labels: list[str]) -> Reading:
    def listed(values: Any) -> list[str]:
        return list(dict.fromkeys(filter(None, values)))

    def measure(path: str) -> DateRange | None:
        found = [each for reading in readings if (each := reading.measure(path))]
        if not found:
            return None
        _, rows, youngest, oldest = zip(*found, strict=True)
        return DateRange(path, sum(rows), min(youngest), max(oldest))

    used = {}
    for name in readings[0].used:
        values = listed(reading.used[name] for reading in readings)
        if name.endswith("_field"):
            used[name] = ",".join(listed(",".join(values).split(",")))
        else:  # sources that differ are best left to speak for themselves
            values = [value for value in values if value != "similarity"] or values
            used[name] = values[0] if len(values) == 1 else ""
    pairs = list(zip(labels, readings, strict=True))
    return Reading(
        _joined_results([reading.results for reading in readings], labels),
        " and ".join(listed(reading.format for reading in readings)),
        used,
        listed(name for reading in readings for name in reading.fields),
        [s._replace(reason=f"{s.reason} ({label})") for label, r in pairs for s in r.skipped],
        [f"{label}: {notice}" for label, reading in pairs for notice in reading.notices],
        listed(path for reading in readings for path in reading.date_paths),
        measure,
    )


def _joined_results(parts: list[Results], labels: list[str]) -> Results:
    def column(get: Callable[[Results], Sequence[Any] | None], blank: Any = None) -> list[Any]:
        return [cell for part in parts for cell in get(part) or [blank] * len(part.ids)]

    def extra(name: str) -> list[Any]:
        return column(lambda part: part.extra.get(name))

    joined = Results(
        ids=column(lambda part: part.ids),
        titles=column(lambda part: part.titles),
        scores=column(lambda part: part.scores),
        ages=column(lambda part: part.ages),
        queries={},
        extra={name: extra(name) for name in {name: 0 for part in parts for name in part.extra}},
        layout=parts[0].layout,
    )
    if any(part.evergreen for part in parts):
        joined = replace(joined, evergreen=column(lambda part: part.evergreen, False))
    if any(part.documents for part in parts):
        joined = replace(joined, documents=column(lambda part: part.documents or part.ids))
    if any(part.grades for part in parts):
        joined = replace(joined, grades=column(lambda part: part.grades))
    start = 0
    for part, label in zip(parts, labels, strict=True):
        for query, rows in part.queries.items():
            name = unused(query or label, joined.queries)
            if isinstance(rows, range):
                joined.queries[name] = range(rows.start + start, rows.stop + start)
            else:
                joined.queries[name] = [row + start for row in rows]
            if query in part.expected:
                joined.expected[name] = part.expected[query]
            if query in part.query_texts:
                joined.query_texts[name] = part.query_texts[query]
        start += len(part.ids)
    return joined
