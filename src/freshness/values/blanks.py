"""What counts as no value, and as a mark that is set or not."""

from enum import Enum
from typing import Any

# How people, spreadsheets, databases and data frames write "nothing here", in lower case.
BLANK_WORDS = frozenset(
    {"", "-", "--", "–", "—", "?", "unknown", "undated", "no date", "0000-00-00"}
    | {"na", "n/a", "n.a.", "#n/a", "#nv", "<na>", "nan", "nat", "none", "nil", "undefined"}
    | {"null", "(null)", "[null]", "<null>", "\\n", "[]", "{}", "0000-00-00 00:00:00"}
)
# A spreadsheet saves FALSE and TRUE in its user's language.
_NO = "0 0.0 f false n no off nein non nee nej não нет"
_FALSE = "falsch faux falso onwaar falsk falskt usann epätosi fałsz nepravda hamis yanliş ложь"
_YES = "1 1.0 t true y yes on x ja oui si sí sim да"
_TRUE = "wahr vrai verdadero verdadeiro vero waar sand sant sann tosi prawda pravda igaz истина"
FALSE_WORDS = tuple(sorted(BLANK_WORDS.union(_NO.split(), _FALSE.split())))
TRUE_WORDS = tuple(sorted({*_YES.split(), *_TRUE.split()}))
_NOT_SET = frozenset(FALSE_WORDS)
# The keys under which MongoDB's extended JSON wraps a value.
EXTENDED_JSON = frozenset(
    {"$oid", "$date", "$uuid", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal"}
)


def plain(value: Any) -> Any:
    """A value out of its wrapping: an enum, a NumPy value, a list of one, or `{"$date": …}`."""
    if value is None or type(value) in (str, float, int, bool):
        return value
    if isinstance(value, Enum):
        return value.value
    # NumPy's dates and durations stay, because `tolist` would drop their unit.
    if hasattr(value, "tolist") and type(value).__name__ not in ("datetime64", "timedelta64"):
        value = value.tolist()
    if isinstance(value, list | tuple) and len(value) <= 1:
        return plain(value[0]) if value else None
    if isinstance(value, dict) and len(value) == 1 and not EXTENDED_JSON.isdisjoint(value):
        return plain(*value.values())
    return value


def is_blank(value: Any) -> bool:
    """None, NaN, pandas' NaT and NA, an empty list, or text such as `N/A`."""
    if type(value) is not str:
        value = plain(value)
    if isinstance(value, str):
        return value.strip().lower() in BLANK_WORDS
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def is_set(value: Any) -> bool:
    """Whether a mark such as `pinned` is set: it is neither blank, nor false, nor zero."""
    value = plain(value)
    if isinstance(value, str):
        return value.strip().lower() not in _NOT_SET
    if isinstance(value, list | tuple | set | frozenset):
        return any(map(is_set, value))
    return not is_blank(value) and bool(value)
