"""What a policy rules on each row of one query. None of it depends on the main decay."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from freshness.values.blanks import is_blank
from freshness.values.durations import DAY
from freshness.values.expiry import ALWAYS
from freshness.values.periods import Period

Ages = Sequence[float | None]


class Outdated(NamedTuple):
    """Why a row is outdated."""

    reason: Literal["version", "mark", "date"]
    value: Any  # what it holds in the policy's field
    newer: int | None = None  # for a version, the row of the newest one


class Rulings(NamedTuple):
    """Rows are numbered within the query. A column is None where it would say nothing."""

    evergreen: Sequence[object] | None = None  # marked so, or under a rule that picks no decay
    rules: Sequence[int | None] | None = None  # the place of each row's rule in the policy
    outdated: Mapping[int, Outdated] = {}
    period: Period | None = None
    distances: Ages | None = None  # from the period, in days


def distances_from(period: Period, ages: Ages, now: float) -> list[float | None]:
    """The days between each row and the period: 0 inside it."""
    oldest, youngest = (now - period.start) / DAY, (now - period.end) / DAY
    distances: list[float | None] = []
    for age in ages:
        if age is None:
            distances.append(None)
        elif age > oldest:
            distances.append(age - oldest)
        elif age < youngest:
            distances.append(youngest - age)
        else:
            distances.append(0.0)
    return distances


def old_versions(
    groups: Sequence[Hashable],
    ages: Ages,
    documents: Sequence[str] | None,
    younger_than: float = -math.inf,
) -> dict[int, Outdated]:
    """The rows that are older than the newest of their group.

    Rows no older than `younger_than` did not exist yet at the time asked about, and are left out.
    """
    if younger_than > -math.inf:
        ages = [age if age is not None and age > younger_than else None for age in ages]
    if documents and len(set(documents)) < len(documents) and list(documents) != list(groups):
        ages = _ages_of_documents(groups, documents, ages)
    newest: dict[Hashable, int] = {}
    youngest: dict[Hashable, float] = {}
    for row, age in enumerate(ages):
        if age is not None and age < youngest.get(group := groups[row], math.inf):
            newest[group], youngest[group] = row, age
    outdated: dict[int, Outdated] = {}
    reasons: dict[Hashable, Outdated | None] = {}  # one a group, and none for a blank
    for row, age in enumerate(ages):
        if age is not None and age > youngest[group := groups[row]]:
            if group not in reasons:
                blank = is_blank(group)
                reasons[group] = None if blank else Outdated("version", group, newest[group])
            if reason := reasons[group]:
                outdated[row] = reason
    return outdated


def _ages_of_documents(groups: Sequence[Hashable], documents: Sequence[str], ages: Ages) -> Ages:
    """Each chunk takes the age of its document's newest, so that they stand or fall together."""
    keys = list(zip(groups, documents, strict=True))
    youngest: dict[Hashable, float] = {}
    for key, age in zip(keys, ages, strict=True):
        if age is not None and age < youngest.get(key, math.inf):
            youngest[key] = age
    return [None if age is None else youngest[key] for key, age in zip(keys, ages, strict=True)]


def expiry_reason(expiry: float, value: Any, now: float, period: Period | None) -> Outdated | None:
    """A row's mark, or its date if that has passed: as of the period's end, or else of now."""
    if expiry == ALWAYS:
        return Outdated("mark", value)
    if period is None or period.start <= now < period.end or period.end == math.inf:
        passed = expiry <= now  # a period that is still running asks about the present
    else:
        passed = expiry < period.end
    return Outdated("date", value) if passed else None
