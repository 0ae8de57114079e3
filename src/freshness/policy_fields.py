"""A policy's fields, found and read in a whole input, and what to say where they match nothing."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from freshness.errors import quoted
from freshness.notices import Notice
from freshness.policy import Policy
from freshness.values.dates import Notation
from freshness.values.expiry import read_expiries
from freshness.values.fields import Fields, each_distinct, find_column, listed
from freshness.values.matching import FieldMatch, labels


class PolicyFields(NamedTuple):
    """Each is None or empty where the policy does not use it, or no row has its field."""

    rules: Sequence[int | None] | None  # the place of the first rule that each row matches
    versions: Sequence[Hashable] | None
    marks: Sequence[Any]  # the cells of the field `outdated`
    expiries: Mapping[int, float]  # by row, the time from which it is outdated


def read_policy_fields(
    policy: Policy, fields: Fields, reference: Callable[[int], float], notation: Notation
) -> PolicyFields:
    versions = find_column(policy.versions, fields) if policy.versions else None
    marks: Sequence[Any] = ()
    expiries = {}
    if match := policy.outdated_match:
        marks = find_column(match.field, fields) or ()
        expiries = read_expiries(match, marks, reference, notation)
    rules = _first_rules(policy, fields)
    return PolicyFields(rules, versions and _hashable(versions), marks, expiries)


def _first_rules(policy: Policy, fields: Fields) -> list[int | None] | None:
    """One pass for each field, however many rules read it."""
    found: list[int | None] | None = None
    for name in {rule.match.field for rule in policy.rules}:
        if cells := find_column(name, fields):
            own = {n: r.match for n, r in enumerate(policy.rules) if r.match.field == name}
            places = each_distinct(partial(_first_match, own), cells)
            found = list(map(_earlier, found, places)) if found else places
    return found


def _first_match(matches: dict[int, FieldMatch], value: Any) -> int | None:
    for place, match in matches.items():
        if match.matches(value):
            return place
    return None


def _earlier(one: int | None, other: int | None) -> int | None:
    return other if one is None or (other is not None and other < one) else one


def _hashable(cells: Sequence[Any]) -> Sequence[Hashable]:
    if set(map(type, cells)) <= {str, int, type(None)}:
        return cells
    return ["\n".join(labels(cell)) for cell in cells]


def missing_field(name: str, fields: Fields) -> Notice:
    return Notice(f"No row has {quoted(name)}. Fields found: {listed(fields)}.", "missing-field")


def unmatched(match: FieldMatch, fields: Fields) -> Iterator[Notice]:
    """Says so if a rule picks no row, or if a mark that takes several values is set on all."""
    cells = find_column(match.field, fields)
    if cells is None:
        return
    mask = match.mask(cells)
    if any(mask) if match.values else not all(mask):
        return
    found = {label: None for cell in cells for label in labels(cell) if label}
    if match.values:
        message = f"{quoted(str(match))} matches no row. Values found: {listed(found, 12)}."
        yield Notice(message, "no-match")
    elif len(found) > 1:
        yield Notice(
            f"{quoted(match.field)} is set on every row. To pick some, name their values, as in "
            f"{match.field}=…. Values found: {listed(found, 12)}.",
            "all-match",
        )
