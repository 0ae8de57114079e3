"""Numbers as people write them: with decimal commas, thousands separators, percents or units."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any
from unicodedata import normalize

from freshness.errors import Question, quoted
from freshness.values.blanks import plain

DECIMAL_MARKS = {"point": "1,234 is over a thousand", "comma": "1,234 is a little over one"}

_TIDY = str.maketrans("−–", "--", " '’")
_NUMBER = re.compile(r"[+\-−–]?[.,]?\d[\d.,'’]*+(?: \d{3}[\d.,]*+)*+(?:[eE][+-]?\d+)?")
# Digits in threes. The groups are the mark between them, and any decimal part after them.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\1)([.,]\d*)?")


def split_number(value: Any) -> tuple[str, str] | None:
    """A value's leading number and whatever follows it, such as a unit."""
    text = normalize("NFKC", str(value)[:100]).strip()
    match = _NUMBER.match(text)
    return (match[0].translate(_TIDY), text[match.end() :].strip().lower()) if match else None


def to_quantity(value: Any, mark: str = "point") -> tuple[float, str]:
    """A finite number and the unit after it, or ValueError."""
    value = plain(value)
    if isinstance(value, bool):
        raise ValueError
    if not isinstance(value, str) and hasattr(value, "__float__"):
        number, unit = float(value), ""
    elif parts := split_number(value):
        digits, unit = parts
        thousands = "." if mark == "comma" else ","
        grouped = _GROUPED.fullmatch(digits)
        if grouped and (grouped[2] or grouped[1] == thousands):
            digits = digits.replace(grouped[1], "")
        number = float(digits.replace(",", "."))
    else:
        raise ValueError
    if not math.isfinite(number):
        raise ValueError
    return number, unit


def to_number(value: Any, mark: str = "point") -> float:
    """A finite number or a percentage, or ValueError."""
    number, unit = to_quantity(value, mark)
    if unit == "%":
        return float(f"{number / 100:.15g}")  # so that 3.8% is exactly 0.038
    if unit:
        raise ValueError
    return number


def plain_numbers(cells: Sequence[Any], mark: str | None = None) -> Sequence[float] | None:
    """The fast path: a whole column at once, if it holds nothing but ordinary finite numbers."""
    kinds = set(map(type, cells))
    if kinds == {float}:
        return cells if math.isfinite(sum(cells)) else None
    if kinds <= {float, int} or (kinds <= {float, int, str} and mark != "comma"):
        with suppress(ValueError, OverflowError):
            numbers = list(map(float, cells))
            return numbers if math.isfinite(sum(numbers)) else None
    return None


def decimal_mark(columns: Iterable[Sequence[Any]], given: str | None = None) -> str:
    """`point` or `comma`: as given, or as these columns show together, or else a question."""
    if given:
        if given not in DECIMAL_MARKS:
            raise Question(f"{quoted(given)} is not a decimal mark.", "decimal", DECIMAL_MARKS)
        return given
    columns = list(columns)
    if not any(map(_has_comma, columns)):
        return "point"
    texts = {cell: None for cells in columns for cell in cells if isinstance(cell, str)}
    marks, doubtful = set(), ""
    for digits, _ in filter(None, map(split_number, texts)):
        grouped = _GROUPED.fullmatch(digits)
        if not grouped:
            marks.update({".", ","}.intersection(digits))
        elif grouped[2] or digits.count(grouped[1]) > 1:  # 1,234.5 or 1,234,567
            marks.add("." if grouped[1] == "," else ",")
        elif grouped[1] == ",":
            doubtful = doubtful or digits
    if doubtful and len(marks) != 1:
        raise Question(f"Is the comma in {doubtful} a decimal mark?", "decimal", DECIMAL_MARKS)
    return "comma" if marks == {","} else "point"


def _has_comma(cells: Sequence[Any]) -> bool:
    try:
        return "," in "".join(cells)  # the fast path, for a column of text
    except TypeError:
        return any(isinstance(cell, str) and "," in cell for cell in cells)
