"""The table's editable cells: a value as text, and typed text as an edit."""

from freshness.errors import FreshnessError, Question, quoted
from freshness.results import Results
from freshness.values.ages import to_age
from freshness.values.dates import to_epoch
from freshness.values.durations import natural_unit, rounded, to_days, to_text
from freshness.values.numbers import to_number

_ROOM = 7  # characters that an age cell shows whole
_IN_DAYS = 1095  # and beyond that in years


def number(value: float, digits: int = 4) -> str:
    """Four figures, and never 0.000 for something tiny: 0.7061, 0.001777, 1.8e-9."""
    if value and abs(value) < 1e-4:
        return f"{value:.1e}".replace("e-0", "e-")
    return f"{value:.{digits}g}" if abs(value) < 10**digits else f"{value:.6g}"


def age_text(age: float | None) -> str:
    if age is None:
        return ""
    if age > _IN_DAYS:
        return f"{age / to_days('1y'):.4g}y"
    exact = to_text(age)
    if len(exact) <= _ROOM and exact.endswith(("d", natural_unit(age).symbol)):
        return exact
    return to_text(rounded(age, 4 if age > 999 else 3))


def cell_text(results: Results, row: int, column: str) -> str:
    if column == "age":
        return age_text(results.ages[row])
    return number(results.scores[row]) if column == "score" else results.titles[row]


def read_cell(column: str, text: str, now: float) -> tuple[str, object]:
    """What to change, and its new value."""
    if column == "age":
        return _age_or_date(text, now)
    return column, _score(text) if column == "score" else text


def _age_or_date(text: str, now: float) -> tuple[str, float | None]:
    """A date is kept as a date, so that it moves with the reference time."""
    try:
        return "age", to_age(text)
    except ValueError as no_age:
        try:
            date = to_epoch(text, now=now)
        except Question:
            raise FreshnessError("Write this date year first, such as 2026-01-31") from None
        except FreshnessError:
            neither = f"{quoted(text)} is not an age such as 36h or 2y, or a date"
            raise FreshnessError(str(no_age) if "ambiguous" in str(no_age) else neither) from None
    return ("age", None) if date is None else ("date", date)


def _score(text: str) -> float:
    try:
        return to_number(text.replace(",", "."))
    except ValueError:
        raise FreshnessError(f"{quoted(text)} is not a number such as 0.83") from None
