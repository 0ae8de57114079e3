"""A field that marks hits outdated: one that is set, or a date that passes."""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from freshness.errors import BadCell, BadCells
from freshness.values.blanks import TRUE_WORDS, is_set, plain
from freshness.values.dates import NOT_A_DATE, Notation, read_dates
from freshness.values.fields import Column, name_words
from freshness.values.matching import FieldMatch

ALWAYS = -math.inf  # when a hit with a mark expired: a mark has no date, so it holds at any time

_TIMELY = r"until|till|expir|deadline|sunset|(date|time)$|timestamp|\b(at|on|to|ends?|eol|ttl|exp)$"
_REFERS = ("by", "id", "ids")  # the last word of a name such as superseded_by
_EPOCHS = ("seconds", "milliseconds", "microseconds", "nanoseconds")


def read_expiries(
    match: FieldMatch,
    cells: Sequence[Any],
    reference: Callable[[int], float],
    notation: Notation = Notation(),  # noqa: B008 (it is immutable)
) -> dict[int, float]:
    """For each row that has one, the time from which it is outdated, in epoch seconds."""
    if match.values:
        return {row: ALWAYS for row, matches in enumerate(match.mask(cells)) if matches}
    marked = [row for row, cell in enumerate(cells) if cell is not None and is_set(cell)]
    expiries = dict.fromkeys(marked, ALWAYS)
    rows = [row for row in marked if str(plain(cells[row])).strip().lower() not in TRUE_WORDS]
    values = [cells[row] for row in rows]
    if not values or not holds_expiry_dates(Column(match.field, values), notation):
        return expiries
    dates = read_dates(Column(match.field, values), lambda n: reference(rows[n]), notation)
    if dates.bad:
        raise BadCells([BadCell(rows[n], match.field, values[n], NOT_A_DATE) for n in dates.bad])
    for row, epoch in zip(rows, dates.epochs, strict=True):
        if epoch is None:  # a placeholder
            del expiries[row]
        else:
            expiries[row] = epoch
    return expiries


def holds_expiry_dates(column: Column, notation: Notation = Notation()) -> bool:  # noqa: B008
    """Whether a field holds dates, not marks. `superseded_by: 2045` is a document, not a year."""
    words = name_words(column.name)
    if _names_a_time(words):
        return True
    if words[-1:] and words[-1] in _REFERS:
        return all(re.match(r"\d{4}-\d\d-\d\d($|[T ]\d)", str(cell)) for cell in column.cells)
    dates = read_dates(column, lambda _: 0.0, notation)
    if dates.bad or "path" in dates.forms:
        return False
    numbers = any(str(plain(cell)).replace(".", "", 1).isdecimal() for cell in column.cells)
    return not numbers or dates.forms.issubset(_EPOCHS)


@lru_cache(maxsize=256)
def _names_a_time(words: tuple[str, ...]) -> bool:
    return bool(re.search(_TIMELY, " ".join(words)))
