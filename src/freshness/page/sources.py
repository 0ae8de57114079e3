"""Reading a source. The reader is imported on first use, which keeps it out of start-up."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from freshness.errors import FreshnessError
from freshness.page.inputs import Source
from freshness.page.row_keys import RowFinder
from freshness.steps import Steps

if TYPE_CHECKING:
    from freshness.reading import Reading

Qrels = dict[str, dict[str, int]]

MOST_SHOWN = 500_000  # bytes of a file that the box will hold; more would make typing drag
_ZIP = b"PK\x03\x04"


@dataclass(frozen=True, eq=False)
class ReadSource:
    """What a source came to: results, labels or an error."""

    reading: "Reading | None" = None
    finder: RowFinder | None = None
    qrels: Qrels = field(default_factory=dict)
    error: FreshnessError | None = None
    choices: dict[str, str] = field(default_factory=dict)  # those in effect
    text: str = ""  # a file's text, if the box can hold it
    size: int = 0  # of the results' content

    @property
    def fields(self) -> tuple[str, ...]:
        """Empty if reading failed before it knew them."""
        found = self.reading or self.error
        return tuple(sorted(found.fields)) if found else ()


def read_source(source: Source, now: str) -> Steps[ReadSource]:
    """Choices that were made for other fields are set aside, and come back with those fields."""
    if source.labels:
        return _read_labels(source.content)
    if source.version_1:
        read = yield from _read_as_version_1(source, now)
    else:
        read = yield from _read_results(source.content, dict(source.choices), now)
    if source.chosen_for is not None and read.fields != source.chosen_for:
        plain = yield from _read_results(source.content, {}, now)
        read = read if plain.fields == source.chosen_for else plain
    text = _shown(source.content, read.choices.get("encoding"))
    return replace(read, text=text, size=len(source.content))


def _read_results(content: str | bytes, choices: dict[str, str], now: str) -> Steps[ReadSource]:
    from freshness.reading import PAGE_LIMITS, ReadOptions, read_steps

    try:
        options = ReadOptions(**{"now": now or None, **choices})
        reading = yield from read_steps(content, options, PAGE_LIMITS)
    except FreshnessError as error:
        return ReadSource(error=error, choices=choices)
    return ReadSource(reading, RowFinder(reading.results, reading.used), choices=choices)


def _read_as_version_1(source: Source, now: str) -> Steps[ReadSource]:
    from freshness.page.version_1 import earlier_choices, with_earlier_ids

    choices = yield from earlier_choices(source.content, dict(source.choices))
    read = yield from _read_results(source.content, choices, now)
    if not read.reading:
        return read
    reading = with_earlier_ids(read.reading)
    return replace(read, reading=reading, finder=RowFinder(reading.results, reading.used))


def _read_labels(content: str | bytes) -> ReadSource:
    from freshness.tuning import read_qrels

    try:
        return ReadSource(qrels=read_qrels(to_text(content)), text=_shown(content))
    except FreshnessError as error:
        return ReadSource(error=error, text=_shown(content))


def to_text(content: str | bytes, encoding: str | None = None) -> str:
    from freshness.reading import decode

    return content if isinstance(content, str) else decode(content, encoding)


def _shown(content: str | bytes, encoding: str | None = None) -> str:
    if isinstance(content, str) or len(content) > MOST_SHOWN or content.startswith(_ZIP):
        return ""
    try:
        return to_text(content, encoding)
    except FreshnessError:  # which reading has reported
        return ""
