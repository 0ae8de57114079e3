"""A result for each group of queries, since a mean can hide a group that is hurt."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.policy_fields import missing_field
from freshness.results import Results
from freshness.steps import Steps
from freshness.tuning.intervals import WORTHWHILE, estimate, mean
from freshness.tuning.qrels import Qrels
from freshness.values.blanks import is_blank
from freshness.values.fields import find_column, take

BLANK = "(blank)"
MOST_GROUPS, MOST_FIELDS = 12, 60  # when looking for fields to break down by
SMALL_GROUP = 5


class Change(NamedTuple):
    """One query's figure under the baseline, and under the setting."""

    query: str
    before: float
    after: float

    @property
    def gain(self) -> float:
        return self.after - self.before


class Group(NamedTuple):
    """The queries that share a value. `interval` is the 99% interval on their mean change."""

    value: str
    queries: int
    before: float
    after: float
    interval: tuple[float, float]
    hurt: bool


class Breakdown(NamedTuple):
    field: str
    groups: list[Group]  # the largest first
    by_answer: bool  # the field varies within a query, so its relevant hits gave the values

    @property
    def warnings(self) -> list[str]:
        return [
            f"Queries with {self.field} = {quoted(group.value)} are hurt: {group.before:.3f} falls "
            f"to {group.after:.3f} over {group.queries:,} of them."
            for group in self.groups
            if group.hurt
        ][:MOST_GROUPS]


def break_down(
    results: Results,
    grades: Qrels,
    changes: Sequence[Change],
    field: str,
    lower_is_better: bool = False,
) -> Breakdown:
    """Group the queries' changes by a field's value."""
    column, documents = require_field(results, field), results.documents or results.ids
    queries = [(results.queries[change.query], grades[change.query]) for change in changes]
    values = [_values(take(column, rows)) for rows, _ in queries]
    by_answer = any(len(found) > 1 for found in values)
    if by_answer:
        values = [
            _values(column[row] for row in rows if own.get(documents[row], 0) > 0)
            for rows, own in queries
        ]
    members = defaultdict(list)
    for change, found in zip(changes, values, strict=True):
        for value in found or [BLANK]:
            members[value].append(change)
    groups = [_group(value, own, lower_is_better) for value, own in members.items()]
    groups.sort(key=lambda group: (-group.queries, group.value))
    return Breakdown(field, groups, by_answer)


def find_breakdowns(
    results: Results, grades: Qrels, changes: Sequence[Change], by: str | None
) -> Steps[list[Breakdown]]:
    """By the field asked for. With none, by any field that shows a sizeable group to be hurt."""
    if by:
        return [break_down(results, grades, changes, by)]
    found = []
    for field in (yield from grouping_fields(results)):
        breakdown = break_down(results, grades, changes, field)
        if any(group.hurt and group.queries >= SMALL_GROUP for group in breakdown.groups):
            found.append(breakdown)
        yield 1
    return found


def require_field(results: Results, field: str) -> Sequence[Any]:
    if (column := find_column(field, results.fields)) is None:
        raise FreshnessError(missing_field(field, results.fields).rstrip("."), "by")
    return column


def grouping_fields(results: Results) -> Steps[list[str]]:
    """The fields that sort the queries into a few kinds, such as an intent or a language."""
    found = []
    most = min(MOST_GROUPS, len(results.queries) // SMALL_GROUP)
    for field in islice(results.fields, MOST_FIELDS):
        column, queries = results.fields.get(field), results.queries.values()
        if column and _has_few_values((_values(take(column, rows[:20])) for rows in queries), most):
            found.append(field)
        yield 0
    return found


def fields_with_few_values(results: Results) -> list[str]:
    """The fields that are worth offering to break down by, judged on a sample of the rows."""
    firsts = [rows[0] for rows in islice(results.queries.values(), 500) if rows]
    sample = [*firsts, *range(0, len(results.ids), len(results.ids) // 500 + 1)]
    found = []
    for field in islice(results.fields, MOST_FIELDS):
        column = results.fields.get(field)
        if column and _has_few_values(_values([column[row]]) for row in sample):
            found.append(field)
    return found


def _has_few_values(parts: Iterable[set[str]], most: int = MOST_GROUPS) -> bool:
    """It gives up at the first value too many, since a field may hold texts or vectors."""
    seen: set[str] = set()
    for values in parts:
        seen |= values
        if len(values) > 1 or len(seen) > most:
            return False
    return len(seen) > 1


def _values(cells: Iterable[Any]) -> set[str]:
    """A file may give a query's value on its first row only, so blanks don't count."""
    texts = {str(cell): cell for cell in cells}
    return {text.strip() for text, cell in texts.items() if not is_blank(cell)}


def _group(value: str, changes: list[Change], lower_is_better: bool) -> Group:
    gain = estimate([change.gain for change in changes])
    before = mean([change.before for change in changes])
    after = mean([change.after for change in changes])
    loss = gain.mean if lower_is_better else -gain.mean
    return Group(value, len(changes), before, after, gain.interval, hurt=loss >= WORTHWHILE)
