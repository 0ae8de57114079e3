"""The parameters of a setting. Checks, form fields and command options all derive from these."""

from collections.abc import Callable
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.values.durations import to_days, to_text

UNDATED_RULES = ("oldest", "fresh", "error")


class Parameter(NamedTuple):
    name: str
    label: str
    help: str
    parse: Callable[[Any], Any]
    show: Callable[[Any], str]
    default: Any = None
    required: bool = False

    def read(self, value: object) -> Any:
        """The checked value. None and blank text mean the default."""
        if value is None or (isinstance(value, str) and not value.strip()):
            if self.required:
                raise FreshnessError(f"{self.label} is needed, such as 60d", self.name)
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
        share = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError):
        share = -1
    if isinstance(value, bool) or not 0 <= share <= 1:
        raise FreshnessError(f"{quoted(value)} is not a number from 0 to 1")
    return share


def _weight(value: Any) -> float:
    if (share := _share(value)) in (0, 1):
        raise FreshnessError(f"{quoted(value)} must be above 0 and below 1; omit it to multiply")
    return share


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
    "half_life", "Half-life", "The age at which a score is halved.", _scale, to_text, required=True
)
CUTOFF = Parameter(
    "cutoff", "Cutoff", "The age past which a document is old.", _scale, to_text, required=True
)
PENALTY = Parameter(
    "penalty", "Penalty", "The share of its score an old document keeps.", _share, _show_share, 0.3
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
PARAMETERS = {p.name: p for p in (HALF_LIFE, CUTOFF, PENALTY, *SHARED)}
