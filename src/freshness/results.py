"""Search results as columns: what ranking, tuning and exporting all start from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count
from typing import Any, Literal, NamedTuple

from freshness.errors import FreshnessError
from freshness.notices import Notice
from freshness.policy import Policy, Setting, checked
from freshness.policy_fields import PolicyFields, missing_field, read_policy_fields, unmatched
from freshness.ranking import Ranking
from freshness.rulings import Ages, Outdated, Rulings, distances_from, expiry_reason, old_versions
from freshness.scored import NO_RULINGS
from freshness.values.dates import Notation, reference_time
from freshness.values.durations import DAY
from freshness.values.expiry import ALWAYS
from freshness.values.fields import Fields, find_column, take
from freshness.values.matching import FieldMatch
from freshness.values.periods import Period, PeriodLike, read_period, to_period

Storage = Literal["iso", "seconds", "milliseconds", "microseconds", "nanoseconds", "other"]
PeriodChoice = PeriodLike | Literal[False] | None  # None reads it from the query; False is off


class DateField(NamedTuple):
    """A date's dotted path within a hit, such as `payload.updated_at`, and how it is stored."""

    path: str
    storage: Storage = "iso"


@dataclass(frozen=True)
class Layout:
    """Where a hit keeps what ranking needs. Exports start from this."""

    score: str = "score"
    score_kind: str = "similarity"
    dates: tuple[DateField, ...] = ()  # in order of preference; empty if ages were given
    evergreen: str | None = None  # `path` or `path=value,value`
    age: str | None = None
    query_time: str | None = None
    document: str | None = None


@dataclass
class Results:
    """The hits of one or more queries. Each column has one entry a hit, in input order.

    `columns.to_results` makes them from raw values. They are never changed afterwards.
    """

    ids: Sequence[str]
    titles: Sequence[str]
    scores: Sequence[float]  # similarities, already converted from their score kind
    ages: Ages  # days; negative if future, None if undated
    queries: dict[str, Sequence[int]]  # each query's row numbers; an unnamed query is ""
    evergreen: Sequence[bool] | None = None
    documents: Sequence[str] | None = None  # the document each hit is a chunk of; else its id
    grades: Sequence[int | None] | None = None  # a relevance column; None is unjudged
    expected: dict[str, list[str]] = field(default_factory=dict)  # query -> expected documents
    query_texts: dict[str, str] = field(default_factory=dict)  # query -> its wording
    fields: Fields = field(default_factory=dict)  # the input's raw columns, for a policy to read
    passed: Sequence[str] = ()  # those of them that pass through to the output
    layout: Layout = Layout()
    now: float | None = None  # when ages count from, in epoch seconds; None is the clock
    query_times: Sequence[float | None] | None = None  # which overrule it
    periods: Mapping[str, Period | Literal[False]] = field(default_factory=dict)  # chosen, by query
    notation: Notation = field(default=Notation(), compare=False)
    # The fields of the last policy, read once for all its queries.
    _read: tuple[object, PolicyFields] | None = field(
        default=None, init=False, repr=False, compare=False
    )

    @property
    def extra(self) -> dict[str, Sequence[Any]]:
        return {name: self.fields[name] for name in self.passed}

    def reference_time(self, row: int) -> float:
        """When a row's age counts from, in epoch seconds."""
        asked = self.query_times[row] if self.query_times else None
        if asked is not None:
            return asked
        return reference_time(None) if self.now is None else self.now

    def rank(
        self,
        query: str,
        setting: Setting,
        *,
        period: PeriodChoice = None,
        one_per_document: bool = False,
    ) -> Ranking[int]:
        """One query's ranking. Its items are row numbers in these columns."""
        rows = self.queries[query]
        rulings = self.rulings(query, checked(setting), period)
        scores, ages = take(self.scores, rows), take(self.ages, rows)
        ranking = Ranking(rows, setting, scores, ages, rulings, rows)
        if one_per_document:
            ranking.keep_best_of(take(self.documents or self.ids, rows))
        return ranking

    def period(self, query: str, setting: Setting, given: PeriodChoice = None) -> Period | None:
        """The period given, or else the one that the query names, if the setting reads those."""
        rows = self.queries[query]
        if given is None:
            given = self.periods.get(query)
        if given is False or not rows:
            return None
        if given is not None:
            return to_period(given, self.reference_time(rows[0]))
        if isinstance(setting, Policy) and setting.periods:
            return read_period(self.query_texts.get(query, query), self.reference_time(rows[0]))
        return None

    def rulings(self, query: str, setting: Setting, period: PeriodChoice = None) -> Rulings:
        """What a setting rules on one query's rows, whatever its main decay."""
        rows = self.queries[query]
        evergreen = take(self.evergreen, rows) if self.evergreen else None
        bare = not isinstance(setting, Policy) and period is None and query not in self.periods
        if bare or not rows:
            return Rulings(evergreen) if evergreen else NO_RULINGS
        policy, named = Policy.of(setting), self.period(query, setting, period)
        read = self._policy_fields(policy)
        rules = take(read.rules, rows) if read.rules else None
        if rules and (ageless := {n for n, rule in enumerate(policy.rules) if rule.evergreen}):
            ruled = list(map(ageless.__contains__, rules))
            evergreen = list(map(max, evergreen, ruled)) if evergreen else ruled

        now = self.reference_time(rows[0])
        ages = self._ages_at(now, rows)
        outdated: dict[int, Outdated] = {}
        if read.versions:
            documents = take(self.documents or self.ids, rows)
            cut = (now - named.end) / DAY if named else -float("inf")
            outdated = old_versions(take(read.versions, rows), ages, documents, cut)
        if read.expiries:
            outdated |= self._expired(read, rows, named)
        if evergreen:
            for row in compress(count(), evergreen):
                outdated.pop(row, None)
        return Rulings(
            evergreen, rules, outdated, named, named and distances_from(named, ages, now)
        )

    def _policy_fields(self, policy: Policy) -> PolicyFields:
        key = [rule.match for rule in policy.rules], policy.versions, policy.outdated
        read = self._read
        if read is None or read[0] != key:
            found = read_policy_fields(policy, self.fields, self.reference_time, self.notation)
            read = self._read = key, found
        return read[1]

    def _ages_at(self, now: float, rows: Sequence[int]) -> Ages:
        """The rows' ages from one moment, where their own reference times differ."""
        ages = take(self.ages, rows)
        if not self.query_times or len(set(take(self.query_times, rows))) == 1:
            return ages
        # Rounded to a millisecond, so that rows of one date come out exactly as old.
        return [
            None if age is None else (now - round(self.reference_time(row) - age * DAY, 3)) / DAY
            for row, age in zip(rows, ages, strict=True)
        ]

    def _expired(
        self, read: PolicyFields, rows: Sequence[int], period: Period | None
    ) -> dict[int, Outdated]:
        expiries, marks = read.expiries, read.marks
        reasons = {
            place: expiry_reason(expiries[row], marks[row], self.reference_time(row), period)
            for place, row in enumerate(rows)
            if row in expiries
        }
        return {place: reason for place, reason in reasons.items() if reason}

    def unmatched(self, setting: Setting) -> list[Notice]:
        """Notices on the fields that no row has, and the rules that match no row."""
        policy, layout = Policy.of(setting), self.layout
        matches = [rule.match for rule in policy.rules]
        if layout.evergreen:
            matches.insert(0, FieldMatch.parse(layout.evergreen))
        names = [*(match.field for match in matches), *policy.fields, layout.query_time]
        # Dates that expire are rightly set on every row.
        if policy.outdated_match and set(self._policy_fields(policy).expiries.values()) <= {ALWAYS}:
            matches.append(policy.outdated_match)
        absent = (name for name in dict.fromkeys(names) if name and not self._has(name))
        notices = [missing_field(name, self.fields) for name in absent]
        return notices + [notice for match in matches for notice in unmatched(match, self.fields)]

    def require_fields(self, setting: Setting) -> None:
        """Raise if the setting names a field that the input lacks."""
        policy = Policy.of(setting)
        for name in policy.fields:
            if not self._has(name):
                in_rule = any(rule.match.field == name for rule in policy.rules)
                option = (
                    "rule" if in_rule else "versions" if name == policy.versions else "outdated"
                )
                raise FreshnessError(missing_field(name, self.fields).rstrip("."), option)

    def _has(self, name: str) -> bool:
        return name in self.fields or find_column(name, self.fields) is not None
