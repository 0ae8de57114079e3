"""Which fields say how old a hit is: an age, or dates and the time that they count from."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from freshness.errors import FreshnessError, Question, quoted
from freshness.reading import vocabulary
from freshness.reading.cell_shapes import is_number, is_yes_or_no, looks_like_date
from freshness.reading.raw_table import SparseColumn
from freshness.reading.roles.rivals import Candidates
from freshness.reading.vocabulary import DateKind
from freshness.values.blanks import is_blank
from freshness.values.date_forms import SMALLEST_EPOCH, date_in_path, is_relative
from freshness.values.dates import Notation, read_dates
from freshness.values.durations import DAY
from freshness.values.fields import Column

Kinds = Mapping[str, DateKind]


class Timing(NamedTuple):
    age: str
    dates: list[str]  # a row takes the first that it has; empty if there is an age
    query_time: str
    date_kinds: Kinds  # every field that holds dates, whether used or not, best first


def find_timing(fields: Candidates, score: str) -> Timing:
    query_time = _query_time(fields)
    kinds = _date_kinds(fields, taken=(score, query_time))
    dates = fields.given("date_field") or []
    age = fields.one_given("age_field")
    if dates:
        age = ""
    elif age is None:
        age = _age(fields, score, kinds)
    if not age and not dates:
        dates = _dates(fields, kinds) or _dated_paths(fields)
    return Timing(age, dates, query_time, kinds)


def _query_time(fields: Candidates) -> str:
    given = fields.one_given("query_time_field")
    if given is not None:
        return given
    for name in fields.named(vocabulary.QUERY_TIME):
        sample = fields.samples[name]
        # Small numbers under `query_time` say how long the search took.
        if not all(is_number(cell) and not looks_like_date(cell, True) for cell in sample):
            return name
    return ""


def _date_kinds(fields: Candidates, taken: tuple[str, ...]) -> Kinds:
    kinds = {}
    for name, sample in fields.samples.items():
        is_rare = isinstance(fields.table.columns[name], SparseColumn)
        if sample and not is_rare and name not in taken and not vocabulary.is_age(name):
            kind = vocabulary.date_kind(name, fields.samples)
            if _holds_dates(fields, name) or _must_be_dates(fields, name, kind):
                kinds[name] = kind
    best_first = sorted(kinds, key=lambda name: (_is_year(name), kinds[name]))
    return {name: kinds[name] for name in best_first}


def _is_year(name: str) -> bool:
    return "year" in vocabulary.words(name)


def _holds_dates(fields: Candidates, name: str) -> bool:
    epochs = min(fields.unnamed_numbers.get(name, [0])) >= SMALLEST_EPOCH
    timely = epochs or vocabulary.is_timely(name)
    cells = list(filter(None, fields.samples[name]))
    if name not in fields.unnamed_numbers and cells and all(map(is_relative, map(str, cells))):
        return True
    dated = [looks_like_date(cell, timely) for cell in cells]
    return any(dated) if timely else 2 * sum(dated) > len(dated)


def _must_be_dates(fields: Candidates, name: str, kind: DateKind) -> bool:
    """So plain a name is believed even if no cell looks like a date: those are then bad cells."""
    if kind > DateKind.PLAIN or not vocabulary.is_timely(name):
        return False
    if all(map(is_yes_or_no, fields.samples[name])):
        return False  # as in `published: true`
    if vocabulary.words(name)[-1] in ("at", "date"):
        return True
    return kind < DateKind.PLAIN and not vocabulary.date_subject(name)


def _age(fields: Candidates, score: str, kinds: Kinds) -> str:
    if fields.table.is_ours:
        return "age_days"
    ages = [name for name in fields.names if vocabulary.is_age(name) and name != score]
    ages = [name for name in ages if not vocabulary.is_anothers(name)]
    if fields.table.is_response and kinds:  # a bare `age` beside dates is more likely a person's
        ages = list(filter(vocabulary.has_unit, ages))
    if not ages:
        return "" if kinds else _unnamed_age(fields, score)
    # An age was true when it was written down. Only a date can be counted from another time.
    dates = [name for name, kind in kinds.items() if kind <= DateKind.PLAIN]
    if fields.options.now and not all(map(vocabulary.is_anothers, dates)):
        _ask_if_ages_would_be_lost(fields, ages[0], dates)
        fields.notices.append(
            f"A reference time is given, so ages come from dates and not from {quoted(ages[0])}."
        )
        return ""
    if len(ages) > 1 and "age_days" not in ages:
        raise fields.ask("the age", "age_field", ages)
    return "age_days" if "age_days" in ages else ages[0]


def _ask_if_ages_would_be_lost(fields: Candidates, age: str, dates: list[str]) -> None:
    rows = zip(fields.head(age), *map(fields.head, dates), strict=True)
    if any(not is_blank(own) and all(map(is_blank, dated)) for own, *dated in rows):
        choices = {age: f"Ages: {fields.label(age)}", "none": f"Dates: {fields.label(dates[0])}"}
        raise Question(
            "Some rows have an age but no date. Which should count?", "age_field", choices
        )


def _unnamed_age(fields: Candidates, score: str) -> str:
    """The unnamed column of numbers beside the score, unless it holds ids, ranks or dates."""
    columns = {
        name: values
        for name, values in fields.unnamed_numbers.items()
        if name != score and not _is_numbering(fields, name, values)
    }
    after_first = [name for name in columns if name != fields.unnamed[0]]  # that may be an id
    if len(after_first) > 1:
        raise fields.ask("the age", "age_field", after_first)
    name = next(iter(after_first or columns), "")
    if name and all(1990 <= value <= 2100 or value > 30_000 for value in columns[name]):
        raise FreshnessError(
            f"{columns[name][0]:.0f} in {quoted(name)} could be a date or an age in days. "
            "Choose the column as the date field or as the age field",
            "date_field",
        )
    return name


def _is_numbering(fields: Candidates, name: str, values: list[float]) -> bool:
    """Whether a column numbers the rows. Past the first column, `1, 2, 3` may be typed ages."""
    if name == "0":  # the first cell of a database row
        return True
    start = values[0]
    counts = start in (0, 1) and all(b in (a + 1, start) for a, b in pairwise(values))
    if not counts or max(values) == start:
        return False
    starts_again = values.count(start) > 1 and values.count(start + 1) > 1
    return name == fields.unnamed[0] or starts_again or max(values) >= 10


def _dates(fields: Candidates, kinds: Kinds) -> list[str]:
    usable = {name: kind for name, kind in kinds.items() if kind != DateKind.UNRELATED}
    own = {name: kind for name, kind in usable.items() if not vocabulary.is_anothers(name)}
    if usable and not own:
        fields.notices.append(
            f"The only dates ({', '.join(usable)}) are not the hits' own, "
            "and may not say how old the content is."
        )
    usable = own or usable
    telling = {name: kind for name, kind in usable.items() if kind <= DateKind.PLAIN}
    unknown = [name for name, kind in usable.items() if kind == DateKind.UNKNOWN]
    own_unknown = [name for name in unknown if not vocabulary.owner(name)]
    if telling and own_unknown and all(map(vocabulary.owner, telling)):
        raise fields.ask("the date", "date_field", [*own_unknown, *telling])
    if telling:
        return _of_one_thing(fields, telling)
    if unknown := own_unknown or unknown:
        if len(unknown) > 1:
            raise fields.ask("the date", "date_field", unknown)
        return unknown
    if paths := _dated_paths(fields):
        return paths
    if usable:
        fields.notices.append(
            f"The only dates are file or ingestion times ({', '.join(usable)}), "
            "which may not say how old the content is."
        )
    changed = {"mod", "modified", "update", "mtime"}
    return sorted(usable, key=lambda name: changed.isdisjoint(vocabulary.words(name)))


def _of_one_thing(fields: Candidates, kinds: Kinds) -> list[str]:
    """Of dates such as `updated` and `created`, those of the hit itself, best first."""
    names = [name for name in kinds if not vocabulary.owner(name)] or list(kinds)
    things: dict[tuple[str, str], list[str]] = {}
    for name in names:
        whose = vocabulary.owner(name), vocabulary.date_subject(name)
        things.setdefault(whose, []).append(name)
    (whose, dates), *others = things.items()
    # `ticket_updated` beside `created` may or may not be the hit's own.
    if others and any(whose):
        raise fields.ask("the date", "date_field", [group[0] for group in things.values()])
    equals = [name for name in dates[1:] if kinds[name] == kinds[dates[0]] and not _is_year(name)]
    if rivals := [name for name in equals if _disagree(fields, dates[0], name)]:
        raise fields.ask("the date", "date_field", [dates[0], *rivals])
    return dates


def _disagree(fields: Candidates, first: str, second: str) -> bool:
    """Whether two fields give some hit dates more than a day apart."""
    notation = Notation(fields.options.date_format, fields.options.decimal)
    with suppress(FreshnessError):
        ones, others = (
            read_dates(Column(name, fields.head(name)[:200]), lambda _: 0.0, notation).epochs
            for name in (first, second)
        )
        return any(a and b and abs(a - b) > DAY for a, b in zip(ones, others, strict=True))
    return False


def _dated_paths(fields: Candidates) -> list[str]:
    """The first path or address that has dates in it, as in `notes/2026-01-30.md`."""
    for name in fields.named(vocabulary.LOCATION + vocabulary.DOCUMENT + vocabulary.ID):
        dated = [bool(date_in_path(str(cell))) for cell in fields.samples[name]]
        if any(dated) and 2 * sum(dated) >= len(dated):
            fields.notices.append(f"Dates are taken from the paths in {quoted(name)}.")
            return [name]
    return []
