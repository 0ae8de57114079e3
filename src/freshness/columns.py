"""The one place where raw columns become `Results`: similarities, ages and evergreen marks."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar, cast

from freshness.errors import BadCell, BadCells, FreshnessError
from freshness.results import DateField, Layout, Results, Storage
from freshness.rulings import Ages
from freshness.values.ages import NOT_AN_AGE, age_unit, to_age
from freshness.values.date_forms import TICKS
from freshness.values.dates import NOT_A_DATE, Dates, Notation, read_dates
from freshness.values.durations import DAY
from freshness.values.fields import Column, Fields, listed
from freshness.values.matching import FieldMatch
from freshness.values.numbers import decimal_mark, plain_numbers, to_number
from freshness.values.scores import score_kind

T = TypeVar("T")
Storages = tuple[tuple[str, frozenset[str]], ...]  # each date field, and the forms found in it


class RawColumns(NamedTuple):
    """The columns that ranking reads, with their values as the user gave them."""

    size: int  # the number of rows
    score: Column | None  # without one, the kind must be `rank`, and rows rank as they come
    score_kind: str = "similarity"
    dates: Sequence[Column] = ()  # a row takes the first that it has
    age: Column | None = None  # in place of dates
    query_time: Column | None = None
    evergreen: Column | None = None  # named `field` or `field=value,value`
    document: str | None = None  # the name of the field of `documents`
    dates_read: Mapping[str, Dates] = MappingProxyType({})  # by a caller that had to pause


def to_results(
    raw: RawColumns,
    fields: Fields,
    queries: dict[str, Sequence[int]],
    now: float,
    notation: Notation = Notation(),  # noqa: B008 (it is immutable)
    ids: Sequence[str] = (),
    titles: Sequence[str] = (),
    **described: Any,
) -> Results:
    """Read the columns, or raise `BadCells` with every value that cannot be, or a `Question`.

    `fields` are all the input's columns. `described` are further attributes of the results, which
    need no reading: documents, grades and so on.
    """
    bad: list[BadCell] = []
    scores = _similarities(raw, queries, notation, bad)
    asked = None
    if raw.query_time:
        known = raw.dates_read.get(raw.query_time.name)
        asked, _, unread = known or read_dates(raw.query_time, lambda _: now, notation, raw.dates)
        bad += _bad_dates(raw.query_time, unread)
    storages: Storages = ()
    if raw.age:
        ages = _ages(raw.age, raw, notation, bad)
    else:
        ages, storages = _ages_from_dates(raw, now, asked, notation, bad)
    if bad:
        raise BadCells(bad)

    marks = None
    if raw.evergreen:
        marks = FieldMatch.parse(raw.evergreen.name).mask(raw.evergreen.cells)
    layout = _layout(
        raw.score.name if raw.score else "",
        raw.score_kind,
        storages,
        raw.evergreen and raw.evergreen.name,
        raw.age and raw.age.name,
        raw.query_time and raw.query_time.name,
        raw.document,
    )
    return Results(
        ids,
        titles,
        scores,
        ages,
        queries,
        marks,
        fields=fields,
        layout=layout,
        now=now,
        query_times=asked,
        notation=notation,
        **described,
    )


def require_a_date(results: Results, evergreen: Sequence[object] | None) -> None:
    """Raise if no row has a date and some row needs one: the field is then surely wrong."""
    ages, layout = results.ages, results.layout
    if not ages or ages[0] is not None or ages.count(None) < len(ages):
        return
    if not (evergreen and all(evergreen)):
        names = [layout.age] if layout.age else [date.path for date in layout.dates]
        tried = f" in {' or '.join(map(repr, names))}" if names else ""
        found = listed(results.fields)
        raise FreshnessError(
            f"No row has a date or an age{tried}. Fields found: {found}", "date_field"
        )


@lru_cache(maxsize=64)  # a pipeline's hits have the same layout on every call
def _layout(score: str, kind: str, dates: Storages, *names: str | None) -> Layout:
    return Layout(score, kind, tuple(DateField(n, _storage(forms)) for n, forms in dates), *names)


def _storage(forms: frozenset[str]) -> Storage:
    only = next(iter(forms)) if len(forms) == 1 else "other"
    return cast(Storage, only if only in ("iso", *TICKS) else "other")


def _each(column: Column, read: Callable[[Any], T], problem: str, bad: list[BadCell]) -> list[Any]:
    """A column read cell by cell, with every one that cannot be added to `bad`."""
    values: list[T | None] = []
    for row, cell in enumerate(column.cells):
        try:
            values.append(read(cell))
        except (ValueError, TypeError, OverflowError):
            bad.append(BadCell(row, column.name, cell, problem))
            values.append(None)
    return values


def _mark(raw: RawColumns, notation: Notation) -> str:
    """The decimal mark, which the scores and the ages show together."""
    return decimal_mark((one.cells for one in (raw.score, raw.age) if one), notation.decimal)


def _similarities(
    raw: RawColumns, queries: dict[str, Sequence[int]], notation: Notation, bad: list[BadCell]
) -> Sequence[float]:
    kind = score_kind(raw.score_kind)
    convert = kind.convert
    if raw.score is None:
        scores = [0.0] * raw.size
        for rows in queries.values():
            for rank, row in enumerate(rows, 1):
                scores[row] = convert(rank)
        return scores
    if numbers := plain_numbers(raw.score.cells, notation.decimal):
        if convert is float:
            return numbers
        try:
            if math.isfinite(sum(scores := list(map(convert, numbers)))):
                return scores
        except (ValueError, OverflowError):
            pass  # the slow way names each such row
    mark = _mark(raw, notation)

    def similarity(cell: Any) -> float:
        if not math.isfinite(score := convert(to_number(cell, mark))):
            raise ValueError
        return score

    return _each(raw.score, similarity, kind.problem, bad)


def _ages(column: Column, raw: RawColumns, notation: Notation, bad: list[BadCell]) -> Ages:
    unit = age_unit(column.name)
    # 1.540 may be over a thousand, if the scores beside it have decimal commas.
    mark = _mark(raw, notation) if column.cells and isinstance(column.cells[0], str) else None
    if unit == "d" and (numbers := plain_numbers(column.cells, mark)):
        return numbers
    read = partial(to_age, unit=unit, mark=mark or _mark(raw, notation))
    return _each(column, read, NOT_AN_AGE, bad)


def _bad_dates(column: Column, rows: Sequence[int]) -> list[BadCell]:
    return [BadCell(row, column.name, column.cells[row], NOT_A_DATE) for row in rows]


def _ages_from_dates(
    raw: RawColumns, now: float, asked: Ages | None, notation: Notation, bad: list[BadCell]
) -> tuple[Ages, Storages]:
    """Each row's age, and the forms in which each field's dates are written."""

    def reference(row: int) -> float:
        own = asked[row] if asked else None
        return now if own is None else own

    beside = [*raw.dates, raw.query_time] if raw.query_time else raw.dates
    dates: Ages = ()
    forms = []
    for column in raw.dates:
        if dates and None not in dates:  # no row needs this field, so one value tells its form
            forms.append((column.name, _first_form(column, notation)))
            continue
        known = raw.dates_read.get(column.name)
        epochs, written, unread = known or read_dates(column, reference, notation, beside)
        forms.append((column.name, written))
        if unread:  # which matters only in the rows that fall back on this field
            bad += _bad_dates(column, [row for row in unread if not dates or dates[row] is None])
        if dates:
            pairs = zip(dates, epochs, strict=True)
            epochs = [later if date is None else date for date, later in pairs]
        dates = epochs
    dates = dates or [None] * raw.size
    if not asked:
        return [None if date is None else (now - date) / DAY for date in dates], tuple(forms)
    return [
        None if date is None else ((now if own is None else own) - date) / DAY
        for date, own in zip(dates, asked, strict=True)
    ], tuple(forms)


def _first_form(column: Column, notation: Notation) -> frozenset[str]:
    for start in range(0, len(column.cells), 20):
        sample = column._replace(cells=column.cells[start : start + 20])
        try:
            if forms := read_dates(sample, lambda _: 0.0, notation).forms:
                return forms
        except FreshnessError:  # a question that no row needs an answer to
            break
    return frozenset()
