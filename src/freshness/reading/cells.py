"""Numbers, ages, grades and text, out of cells as people write them."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar
from unicodedata import normalize

from freshness.errors import FreshnessError, Question, quoted
from freshness.reading import names
from freshness.reading.sheet import Sheet
from freshness.values.durations import DAY, UNIT_BY_NAME, to_days

T = TypeVar("T")

_BLANKS = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n"}
_BLANKS |= {"(null)", "[null]", "unknown", "undated", "no date", "0000-00-00"}
_GRADES = {"true": 1, "yes": 1, "y": 1, "t": 1, "x": 1, "relevant": 1}
_GRADES |= {"false": 0, "no": 0, "n": 0, "f": 0, "irrelevant": 0, "not relevant": 0}
_MARKS = {"point": "1,234 is over a thousand", "comma": "1,234 is a little over one"}
_TIDY = str.maketrans("−–", "--", " '’")
_NUMBER = re.compile(r"[+\-−–]?[.,]?\d[\d.,'’]*+(?: \d{3}[\d.,]*+)*+(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\1)([.,]\d*)?")
# As PostgreSQL, pandas and Python write the difference of two dates.
_INTERVAL = re.compile(
    r"(?:(-?\d+) years? ?)?(?:(-?\d+) mons? ?)?(?:(-?\d+) days?,? ?)?"
    r"(?:([+-]?)(\d+):(\d\d):([\d.]+))?"
)
_RECENT = {"today": 0.0, "yesterday": 1.0}


def is_blank(cell: Any) -> bool:
    if isinstance(cell, str):
        return cell.strip().lower() in _BLANKS
    return cell is None or cell != cell


def sample(cells: Iterable[Any], size: int = 50) -> list[Any]:
    """The first cells that hold something."""
    return list(islice((cell for cell in cells if not is_blank(cell)), size))


def split_number(cell: Any) -> tuple[str, str] | None:
    """A cell's leading number and whatever follows it, such as a unit."""
    text = normalize("NFKC", str(cell)[:100]).strip()
    match = _NUMBER.match(text)
    return (match[0].translate(_TIDY), text[match.end() :].strip().lower()) if match else None


def is_number(cell: Any) -> bool:
    """Whether a cell is a number, a percentage or a length of time."""
    parts = split_number(cell)
    return parts is not None and parts[1].removesuffix(" ago") in ("", "%", "m", *UNIT_BY_NAME)


class Numbers:
    """Reads a sheet's numbers, with one decimal mark decided from the given fields together."""

    def __init__(self, sheet: Sheet, fields: Sequence[str], mark: str | None) -> None:
        if mark and mark not in _MARKS:
            raise Question(f"{quoted(mark)} is not a decimal mark.", "decimal", _MARKS)
        self.sheet = sheet
        self.mark = mark or self._find_mark([sheet.columns[name] for name in fields])

    @staticmethod
    def _find_mark(columns: list[Sequence[Any]]) -> str:
        if not any(map(_has_comma, columns)):
            return "point"
        marks, doubtful = set(), ""
        for cell in (cell for cells in columns for cell in cells):
            digits = (split_number(cell) or [""])[0]
            if grouped := _GROUPED.fullmatch(digits):
                if grouped[2] or digits.count(grouped[1]) > 1:
                    marks.add("." if grouped[1] == "," else ",")
                elif grouped[1] == ",":
                    doubtful = doubtful or digits
            else:
                marks.update({".", ","}.intersection(digits))
        if doubtful and len(marks) != 1:
            raise Question(f"Is the comma in {doubtful} a decimal mark?", "decimal", _MARKS)
        return "comma" if marks == {","} else "point"

    def quantity(self, cell: Any) -> tuple[float, str]:
        parts = split_number(cell)
        if parts is None:
            raise ValueError
        digits, unit = parts
        grouped = _GROUPED.fullmatch(digits)
        if grouped and (grouped[2] or grouped[1] == ("." if self.mark == "comma" else ",")):
            digits = digits.replace(grouped[1], "")
        value = float(digits.replace(",", "."))
        if not math.isfinite(value):
            raise ValueError
        return value, unit

    def number(self, cell: Any) -> float:
        value, unit = self.quantity(cell)
        if unit not in ("", "%"):
            raise ValueError
        return value / 100 if unit else value

    def _plain(self, name: str) -> list[float] | None:
        """The whole column at once, if it is nothing but ordinary numbers."""
        cells = self.sheet.columns[name]
        with suppress(TypeError, ValueError, OverflowError):
            if self.mark == "point" and bool not in set(map(type, cells)):
                values = list(map(float, cells))
                return values if math.isfinite(sum(values)) else None
        return None

    def scores(self, name: str) -> list[float]:
        return self._plain(name) or [
            value or 0.0 for value in each(self.sheet, name, self.number, "is not a finite number")
        ]

    def ages(self, name: str) -> Sequence[float | None]:
        unit = names.age_unit(name)
        if not unit and (bare := {"m", "ms"}.intersection(names.words(name))):
            raise FreshnessError(
                f"The unit {bare.pop()} in {quoted(name)} is unclear: write s, min, h, d, mo or y"
            )
        symbol = unit.symbol if unit else "d"

        def age(cell: Any) -> float | None:
            if is_blank(cell):
                return None
            if (text := str(cell)[:100].lower()) in _RECENT:
                return _RECENT[text]
            if match := _INTERVAL.fullmatch(text):
                years, months, days, sign, hours, minutes, seconds = match.groups("0")
                clock = (int(hours) * 3600 + int(minutes) * 60 + float(seconds)) / DAY
                whole = int(years) * 365 + int(months) * 30 + int(days)
                return whole - clock if sign == "-" else whole + clock
            value, word = self.quantity(cell)
            return to_days(f"{value!r}{word.removesuffix(' ago') or symbol}")

        plain = self._plain(name) if symbol == "d" else None
        return plain or each(self.sheet, name, age, "is not an age such as 14, 90min, 36h or 6mo")

    def grade(self, cell: Any) -> int | None:
        if is_blank(cell):
            return None
        value = _GRADES.get(str(cell).lower())
        if value is None and (value := int(number := self.number(cell))) != number:
            raise ValueError
        return value


def _has_comma(cells: Sequence[Any]) -> bool:
    try:
        return "," in "".join(cells)
    except TypeError:
        return any(isinstance(cell, str) and "," in cell for cell in cells)


def each(sheet: Sheet, name: str, read: Callable[[Any], T], problem: str) -> list[T | None]:
    """A column read cell by cell, with every bad one recorded on the sheet."""
    values: list[T | None] = []
    for row, cell in enumerate(sheet.columns[name]):
        try:
            values.append(read(cell))
        except (ValueError, OverflowError):
            sheet.bad_cell(row, name, problem)
            values.append(None)
    return values


def texts(cells: Sequence[Any]) -> Sequence[str]:
    if set(map(type, cells)) == {str}:
        return cells
    return ["" if cell is None or cell != cell else str(cell) for cell in cells]
