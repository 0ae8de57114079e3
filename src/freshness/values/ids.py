"""Ids as text, so that a hit and its label match however each was stored."""

from typing import Any

from freshness.values.blanks import is_blank, plain

# How programs write a missing value. Fewer than the usual blanks: `NA` and `Nil` can be ids.
NO_ID = frozenset({"", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N"})
_EXACT = 2**53  # above this, a float has lost digits


def id_text(value: Any) -> str:
    """An id as text, or "" if there is none."""
    value = plain(value)
    if isinstance(value, str):
        return "" if value in NO_ID else value
    if is_blank(value):
        return ""
    # pandas turns a column of whole numbers into floats.
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < _EXACT
    return f"{value:.0f}" if is_whole else str(value)
