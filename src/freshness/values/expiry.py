"""A field that marks hits outdated: one that is set, or a date that passes."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from freshness.errors import BadCell, BadCells
from freshness.values.blanks import TRUE_WORDS, is_set, plain
from freshness.values.date_forms import TICKS
from freshness.values.dates import NOT_A_DATE, Notation, read_dates
from freshness.values.fields import Column, name_words, take
from freshness.values.matching import FieldMatch

ALWAYS = -math.inf  # when a hit with a mark expired: a mark has no date, so it holds at any time

# Names that can only be a time's, and names that may also be a place's, as `moved_to` is.
_TIMELY = r"until|till|through|thru|expir|deadline|sunset|end of life|(date|time)$|timestamp"
_PERHAPS_TIMELY = r"\b(at|on|to|ends?|eol|ttl|exp)$"
NEVER = ("never", "forever", "permanent", "inf", "infinity", "-1", "-1.0")
_REFERS = ("by", "id", "ids")  # the last word of a name such as superseded_by
_ISO_DAY = r"\d{4}-\d\d-\d\d($|[T ]\d)"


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
    words = {row: str(plain(cells[row])).strip().lower() for row in marked}
    rows = [row for row, word in words.items() if word not in TRUE_WORDS]
    if not rows or not holds_expiry_dates(Column(match.field, take(cells, rows)), notation):
        return expiries
    for row in rows:
        if words[row] in NEVER:
            del expiries[row]
    rows = [row for row in rows if row in expiries]
    values = take(cells, rows)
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
    name = " ".join(name_words(column.name))
    if re.search(_TIMELY, name):
        return True
    if name.rpartition(" ")[2] in _REFERS:
        return any(re.match(_ISO_DAY, str(cell)) for cell in column.cells)
    numbers = [cell for cell in column.cells if re.fullmatch(r"[\d.]+", str(plain(cell)))]
    if len(numbers) == len(column.cells):
        dates = read_dates(column, lambda _: 0.0, notation)
        named = re.search(_PERHAPS_TIMELY, name)
        return not dates.bad and (bool(named) or dates.forms.issubset(TICKS))
    # One date is enough: cells beside it, such as TBD, are then reported and not taken as marks.
    texts = [cell for cell in column.cells if not re.fullmatch(r"[\d.]+", str(plain(cell)))]
    return bool(read_dates(column._replace(cells=texts), lambda _: 0.0, notation).forms - {"path"})
