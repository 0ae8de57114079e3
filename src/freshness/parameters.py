"""The parameters of a setting. Checks, form fields and command options all derive from these."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from freshness.axes import SHARE, TIME, Axis
from freshness.errors import FreshnessError, quoted
from freshness.values.durations import to_days, to_text
from freshness.values.numbers import to_number

UNDATED_RULES = ("oldest", "fresh", "error")


class Parameter(NamedTuple):
    name: str
    label: str
    help: str
    parse: Callable[[Any], Any]
    show: Callable[[Any], str]
    default: Any = None
    axis: Axis | None = None  # a model's main parameter has one, and must be given
    example: str = ""

    @property
    def required(self) -> bool:
        return self.axis is not None

    def read(self, value: object) -> Any:
        """The checked value. None and blank text mean the default."""
        if value is None or (isinstance(value, str) and not value.strip()):
            if self.required:
                raise FreshnessError(f"{self.label} is needed, such as {self.example}", self.name)
            return self.default
        try:
            return self.parse(value)
        except FreshnessError as error:
            raise FreshnessError(f"{self.label}: {error}", self.name) from None


def _length(value: Any) -> float:
    if (days := to_days(value)) < 0:
        raise FreshnessError(f"{quoted(value)} is negative")
    return days


def _scale(value: Any) -> float:
    if (days := to_days(value)) <= 0:
        raise FreshnessError(f"{quoted(value)} must be above 0")
    return days


def _share(value: Any) -> float:
    try:
        share = to_number(value)
    except (TypeError, ValueError, OverflowError):
        share = -1
    if not 0 <= share <= 1:
        raise FreshnessError(f"{quoted(value)} is not a number from 0 to 1")
    return share


def _weight(value: Any) -> float:
    if (share := _share(value)) in (0, 1):
        raise FreshnessError(f"{quoted(value)} must be above 0 and below 1; omit it to multiply")
    return share


def _cost(value: Any) -> float:
    with suppress(FreshnessError):
        if 0 < (share := _share(value)) < 1:
            return share
    raise FreshnessError(f"{quoted(value)} must be above 0 and below 1, such as 0.04 or 4%")


def _undated(value: Any) -> str | float:
    if isinstance(value, str) and value.strip().isalpha():
        if (rule := value.strip().lower()) not in UNDATED_RULES:
            raise FreshnessError(f"{quoted(value)} is not oldest, fresh, error or an age like 1y")
        return rule
    return _length(value)


def _show_share(share: float) -> str:
    return repr(share).removesuffix(".0")


def _show_undated(rule: str | float) -> str:
    return rule if isinstance(rule, str) else to_text(rule)


HALF_LIFE = Parameter(
    "half_life",
    "Half-life",
    "The age at which a score is halved.",
    _scale,
    to_text,
    axis=TIME,
    example="60d",
)
CUTOFF = Parameter(
    "cutoff",
    "Cutoff",
    "The age past which a document is old.",
    _scale,
    to_text,
    axis=TIME,
    example="180d",
)
PENALTY = Parameter(
    "penalty", "Penalty", "The share of its score an old document keeps.", _share, _show_share, 0.3
)
COST = Parameter(
    "cost",
    "Cost",
    "The share of a score that each doubling of age takes.",
    _cost,
    _show_share,
    axis=SHARE,
    example="4%",
)
ONSET = Parameter(
    "onset", "Onset", "The age by which the first share is taken.", _scale, to_text, 1.0
)
GRACE = Parameter("grace", "Grace", "Decay starts only after this age.", _length, to_text, 0.0)
FLOOR = Parameter("floor", "Floor", "The lowest factor, from 0 to 1.", _share, _show_share, 0.0)
BLEND = Parameter(
    "blend", "Blend", "Add the factor with this weight, not multiply by it.", _weight, _show_share
)
UNDATED = Parameter(
    "undated",
    "Undated",
    "A row with no date counts as oldest, fresh, an age such as 1y, or error.",
    _undated,
    _show_undated,
    "oldest",
)
SHARED = (GRACE, FLOOR, BLEND, UNDATED)
PARAMETERS = {p.name: p for p in (HALF_LIFE, CUTOFF, PENALTY, COST, ONSET, *SHARED)}
PERIOD_COST = Parameter(
    "period_cost",
    "Period cost",
    "The share of a score that each doubling of the distance from a named period takes.",
    _cost,
    _show_share,
    0.07,
)
