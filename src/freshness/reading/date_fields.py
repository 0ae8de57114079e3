"""The fields that hold dates: reading them in steps, and what the user should know of them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from freshness.errors import Question
from freshness.reading.raw_table import RawTable
from freshness.reading.roles import Roles
from freshness.reading.vocabulary import DateKind
from freshness.results import DateField, Results
from freshness.steps import Steps
from freshness.values.dates import Dates, Notation, read_dates, read_dates_in_steps
from freshness.values.durations import DAY, to_words
from freshness.values.fields import Column

_A_MINUTE = 1 / 1440  # loading takes a while, so ingestion times are only nearly equal


class DateRange(NamedTuple):
    """A field that holds dates: on how many rows, and their ages in days."""

    path: str
    rows: int
    youngest: float
    oldest: float

    def __str__(self) -> str:
        rows = "1 row" if self.rows == 1 else f"{self.rows:,} rows"
        ages = dict.fromkeys(map(to_words, (self.youngest, self.oldest)))
        return f"{self.path} ({rows}, {' to '.join(ages)} old)"


def read_used_dates(
    table: RawTable, roles: Roles, now: float, notation: Notation
) -> Steps[dict[str, Dates]]:
    """The query times, and the date fields up to the first that every row has."""
    used = [Column(name, table.columns[name]) for name in (roles.query_time, *roles.dates) if name]
    found: dict[str, Dates] = {}

    def reference(row: int) -> float:
        asked = found[roles.query_time].epochs[row] if roles.query_time in found else None
        return now if asked is None else asked

    with suppress(Question):  # the constructor asks it again, if any row needs the answer
        for column in used:
            found[column.name] = yield from read_dates_in_steps(column, reference, notation, used)
            if column.name != roles.query_time and None not in found[column.name].epochs:
                break
    return found


def date_ranges(results: Results, paths: Iterable[str]) -> list[DateRange]:
    ranges = []
    for path in paths:
        with suppress(Question):  # about a field that is not used
            if ages := _ages_by(results, path):
                ranges.append(DateRange(path, len(ages), min(ages), max(ages)))
    return ranges


def _ages_by(results: Results, path: str) -> list[float]:
    used = [Column(field.path, results.fields[field.path]) for field in results.layout.dates]
    if [column.name for column in used] == [path]:
        return [age for age in results.ages if age is not None]
    column = Column(path, results.fields[path])
    epochs = read_dates(column, results.reference_time, results.notation, used).epochs
    dated = ((row, epoch) for row, epoch in enumerate(epochs) if epoch is not None)
    return [(results.reference_time(row) - epoch) / DAY for row, epoch in dated]


def date_notices(results: Results, roles: Roles) -> list[str]:
    if not roles.dates:
        return []
    notices = []
    if roles.query_time:
        notices.append(f"Ages count from each row's {roles.query_time}, where it has one.")
    if _all_equal(results.ages):
        others = [name for name, kind in roles.date_kinds.items() if kind != DateKind.UNRELATED]
        varied = [r for r in date_ranges(results, others) if r.oldest - r.youngest > _A_MINUTE]
        notice = f"All ages from {roles.dates[0]} are equal, so decay cannot tell the rows apart."
        if varied:
            notice += f" These dates differ: {', '.join(map(str, varied))}."
        notices.append(notice)
    return notices


def _all_equal(ages: Iterable[float | None]) -> bool:
    known = (age for age in ages if age is not None)
    first, second = next(known, None), next(known, None)
    if first is None or second is None:
        return False
    return abs(second - first) < _A_MINUTE and all(abs(age - first) < _A_MINUTE for age in known)


def one_format(dates: Mapping[str, Dates], roles: Roles, stored: Sequence[DateField]) -> str:
    """The value of `date_format` that reads all the used dates as they were read."""
    forms = {form for name in roles.dates if name in dates for form in dates[name].forms}
    forms.update(field.storage for field in stored if field.path not in dates)
    if stated := sorted(form for form in forms if form.endswith("-first") or "%" in form):
        return stated[0]
    return "auto" if len(forms) > 1 or "other" in forms else "".join(forms)
