"""What a policy's fields hold. The library works that out from each value; an engine is told."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.export.pipeline import STORAGES
from freshness.values.blanks import FALSE_WORDS, is_blank, is_set
from freshness.values.dates import Notation, read_dates
from freshness.values.expiry import NEVER, holds_expiry_dates
from freshness.values.fields import Column
from freshness.values.matching import FieldMatch, labels, spelling

TYPES = ("text", "number", "bool", *STORAGES)
NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?", re.A)
BOOLEANS = ("true", "false")
_SAMPLE = 500


class StoredField(NamedTuple):
    """What the paste, or the user, says of a field."""

    type: str | None = None  # one of TYPES, "other" for dates in another form, or None if unknown
    cells: Sequence[Any] = ()  # some of its distinct values, as pasted
    marks: bool = False  # whether it is known to hold marks, and not dates


def stated_types(text: str) -> dict[str, str]:
    """From `pinned=bool,level=number`."""
    types = {}
    for part in filter(None, map(str.strip, text.split(","))):
        name, _, kind = map(str.strip, part.rpartition("="))
        if not name or kind not in TYPES:
            message = f"{quoted(part)} is not a field, then =, then one of {', '.join(TYPES)}"
            raise FreshnessError(message, "field_types")
        types[name] = kind
    return types


def pasted_field(cells: Sequence[Any]) -> StoredField:
    """Text such as `1` or `true` settles nothing: a table or a link shows any type that way."""
    values = [one for cell in cells for one in (cell if isinstance(cell, list) else [cell])]
    types = set(map(type, values)) - {type(None)}
    if not types <= {str, int, float, bool}:
        return StoredField(None, cells[:_SAMPLE])
    distinct = [value for value in dict.fromkeys(values) if value is not None]
    kind = None
    if types == {bool}:
        kind = "bool"
    elif types and types <= {int, float}:
        kind = "number"
    elif types == {str} and any(map(is_word, distinct)):
        kind = "text"
    return StoredField(kind, distinct[:_SAMPLE])


def as_expiry(field: StoredField, name: str, notation: Notation) -> StoredField:
    """The field that marks hits outdated, which may hold dates."""
    column = Column(name, [cell for cell in field.cells if cell is not None and is_set(cell)])
    if not column.cells:  # none is set, but `false` is no date
        return field._replace(marks=field.type == "bool")
    if field.type == "bool" or not holds_expiry_dates(column, notation):
        return field._replace(marks=True)
    dates = read_dates(column, lambda _: 0.0, notation)
    form = next(iter(dates.forms), "other")
    plain = len(dates.forms) == 1 and form in STORAGES and not dates.bad
    if any(str(cell).strip().lower() in NEVER for cell in column.cells):  # no engine knows these
        plain = False
    return field._replace(type=form if plain else "other")


def is_word(text: str) -> bool:
    """Whether only text can equal it, and neither a number nor a boolean."""
    return not (is_blank(text) or NUMBER.fullmatch(text.strip()) or spelling(text) in BOOLEANS)


def lower_case_words(match: FieldMatch) -> list[str]:
    """What a value, trimmed and in lower case, is if it matches; or, for a mark, if it does not."""
    if not match.values:
        return list(FALSE_WORDS)
    words = [word for value in match.values for word in (value.lower(), spelling(value))]
    words += [word + ".0" for word in words if word.lstrip("-").isdecimal()]
    return list(dict.fromkeys(words))


def pasted_words(match: FieldMatch, field: StoredField) -> list[str]:
    """The same, as the paste spells them."""
    found = {label: None for cell in field.cells for label in labels(cell)}
    return [label for label in found if match.matches(label) == bool(match.values)]
