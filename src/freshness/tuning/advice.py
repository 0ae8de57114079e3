"""A setting from the results alone, with its reasons. It is a suggestion, never a proof."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from typing import Any, Literal, NamedTuple

from freshness.axes import percent
from freshness.decay import GENTLE, Decay, NoDecay, Power
from freshness.errors import quoted
from freshness.policy import Policy, Setting
from freshness.results import Results
from freshness.steps import Steps, finish, within
from freshness.tuning.plain_data import to_plain
from freshness.tuning.trend import DEPTH, MIN_QUERIES, Sample, Trend, find_trend
from freshness.tuning.versions import VersionsGuess, guess_versions
from freshness.values.durations import DAY
from freshness.values.fields import take
from freshness.values.periods import Period

USUALLY_ENOUGH = 40  # queries, for a trend to show if there is one


class NamedPeriods(NamedTuple):
    queries: int  # that name a period
    within_reach: int  # of those, the ones whose period is not far from all their hits
    example: str  # the words that named one

    @property
    def useful(self) -> bool:
        """A period far from every hit, as in `the war in 1812`, is a subject and not a date."""
        return self.within_reach > self.queries / 2


@dataclass(frozen=True)
class Advice:
    setting: Setting
    queries: int
    trend: Trend
    periods: NamedPeriods
    versions: VersionsGuess | None  # to confirm; it is not part of `setting` until then

    proven = False

    @property
    def policy(self) -> Policy:
        return Policy.of(self.setting)

    @property
    def verdict(self) -> Literal["advice", "no-sign", "too-few"]:
        if not isinstance(self.setting, NoDecay):
            return "advice"
        return "no-sign" if self.trend.enough else "too-few"

    @property
    def headline(self) -> str:
        if self.verdict == "advice":
            return f"Worth trying, though not proven: {self.setting}."
        if self.verdict == "no-sign":
            return "These results show no sign that age matters. Leave decay off for now."
        return "Too few queries to tell whether age matters. Leave decay off for now."

    @property
    def notes(self) -> list[str]:
        """The reasons, then what would settle the matter."""
        settle = (
            "Only labels can prove a setting. Grade the hits of 20 queries or more, and tune again."
        )
        return [*self.reasons, settle]

    @property
    def reasons(self) -> list[str]:
        policy, named = self.policy, self.periods
        reasons = [self._on_age()]
        if policy.periods and named.queries:
            reasons.append(
                f"A time is named in {named.queries:,} of {self.queries:,} queries, as in "
                f"{quoted(named.example)}. Those are ranked by nearness to that time, not by age."
            )
        if policy.versions:
            reasons.append(
                f"Where hits share a value of {quoted(policy.versions)}, the older ones go last. "
                "An old version matches as well as the new one, so a curve is a poor cure for it."
            )
        if guess := self.versions:
            reasons.append(
                f"The field {quoted(guess.field)} looks like one page in several versions: "
                f"{guess.share:.0%} of the documents found have a newer one beside them. "
                "If that is so, confirm the field, and the newest version will win."
            )
        return reasons

    def _on_age(self) -> str:
        trend, decay = self.trend, self.policy.decay
        count = trend.correlation.queries
        if isinstance(decay, Power):
            return (
                f"The better matches are the younger ones: over {count:,} queries, a hit scores "
                f"{trend.loss:.1%} less for each doubling of its age. That is a sign that users "
                f"want recent documents, and a cost of {percent(decay.cost)} a doubling follows it."
            )
        gentle = f"If you know that newer is better here, start gently: {GENTLE}."
        if trend.enough:
            return (
                f"Over {count:,} queries, the better matches are not clearly the younger ones. "
                f"That does not show that decay is wrong. {gentle}"
            )
        return (
            f"A trend with age takes at least {MIN_QUERIES} queries, and shows best with "
            f"{USUALLY_ENOUGH} or more. Each needs a few hits with different ages and with scores "
            f"above 0. These results have {count:,}. {gentle}"
        )

    def to_dict(self) -> dict[str, Any]:
        names = ("verdict", "headline", "setting", "proven", "notes", *vars(self))
        return {name: to_plain(getattr(self, name)) for name in names}


def advise(results: Results, current: Setting | None = None, *, periods: bool = True) -> Advice:
    """What the results alone suggest. Labels are not looked at.

    The rules of `current` are kept, and so is its way with undated rows. `periods=False` rules
    out reading periods from the queries.
    """
    return finish(advise_in_steps(results, current, periods=periods))


def advise_in_steps(
    results: Results, current: Setting | None = None, *, periods: bool = True
) -> Steps[Advice]:
    own = Policy.of(current or NoDecay())
    named = NamedPeriods(0, 0, "")
    if periods or own.periods:
        named = yield from within(0, 0.2, _named_periods(results, own.replace(periods=True)))
    policy = own.replace(periods=own.periods or named.useful)
    trend = yield from within(0.2, 0.8, find_trend(_samples(results, policy), len(results.queries)))
    guess = None if own.versions else (yield from within(0.8, 1, guess_versions(results)))

    decay: Decay = NoDecay(undated=own.decay.undated)
    if trend.favours_young:
        cost = min(max(trend.cost, Power.axis.low), Power.axis.high)
        decay = Power(Power.axis.rounded(cost, 2), undated=decay.undated)
    return Advice(policy.replace(decay=decay).simplest, len(results.queries), trend, named, guess)


def _named_periods(results: Results, policy: Policy) -> Steps[NamedPeriods]:
    count, reached = 0, []
    for done, query in enumerate(results.queries):
        if period := results.period(query, policy):
            count += 1
            if _within_reach(results, query, period):
                reached.append(period.words)
        yield done / len(results.queries)
    return NamedPeriods(count, len(reached), reached[0] if reached else "")


def _within_reach(results: Results, query: str, period: Period) -> bool:
    """Whether it overlaps the time from the query's oldest hit to the asking."""
    rows = results.queries[query]
    oldest = max((age for age in take(results.ages, rows) if age is not None), default=None)
    now = results.reference_time(rows[0])
    return oldest is not None and period.end > now - oldest * DAY and period.start <= now


def _samples(results: Results, policy: Policy) -> Iterator[Sample]:
    """Each query's best hits, of those that the main decay would score."""
    scores, ages, documents = results.scores, results.ages, results.documents or results.ids
    policy = policy.replace(versions=None, outdated=None)
    for query, rows in results.queries.items():
        rulings = results.rulings(query, policy)
        if rulings.period:
            continue
        if rulings.evergreen:
            rows = [row for row, keep in zip(rows, rulings.evergreen, strict=True) if not keep]
        if rulings.rules:
            ruled = dict(zip(results.queries[query], rulings.rules, strict=True))
            rows = [row for row in rows if ruled[row] is None]
        usable = [row for row in rows if scores[row] > 0 and ages[row] is not None]
        best = nlargest(DEPTH, usable, key=scores.__getitem__)
        days = [age if age and age > 0 else 0.0 for age in take(ages, best)]
        yield Sample(take(documents, best), days, take(scores, best))
