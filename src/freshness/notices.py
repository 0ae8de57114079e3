"""What deserves a second look in a ranking."""

from typing import Any, Self

from freshness.decay import Decay
from freshness.ranking import Ranking


class Notice(str):
    """A sentence for the user, with a `kind` for programs and perhaps a setting that cures it."""

    kind: str
    remedy: Decay | None

    def __new__(cls, message: str, kind: str = "", remedy: Decay | None = None) -> Self:
        notice = super().__new__(cls, message)
        notice.kind, notice.remedy = kind, remedy
        return notice


def notices_for(ranking: Ranking[Any]) -> list[Notice]:
    ages = ranking.ages
    if ranking.evergreen:
        ages = [age for age, keep in zip(ages, ranking.evergreen, strict=True) if not keep]
    notices = []
    if undated := ages.count(None):
        notices.append(Notice(f"No date on {undated:,} of {len(ranking):,} rows.", "undated"))
    if future := sum(1 for age in ages if age is not None and age < 0):
        message = f"A future date on {future:,} of {len(ranking):,} rows counts as age 0."
        notices.append(Notice(message, "future"))
    return notices
