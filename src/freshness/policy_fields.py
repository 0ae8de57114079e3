"""A policy's fields, found and read in a whole input, and what to say where they match nothing."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from freshness.errors import quoted
from freshness.notices import Notice
from freshness.policy import Policy
from freshness.values.dates import Notation
from freshness.values.expiry import read_expiries
from freshness.values.fields import Fields, find_column, listed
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
    columns = {name: find_column(name, fields) for name in {r.match.field for r in policy.rules}}
    found: list[int | None] | None = None
    for place in reversed(range(len(policy.rules))):  # so that the first has the last word
        match = policy.rules[place].match
        if cells := columns[match.field]:
            pairs = zip(match.mask(cells), found or [None] * len(cells), strict=True)
            found = [place if matches else later for matches, later in pairs]
    return found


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
