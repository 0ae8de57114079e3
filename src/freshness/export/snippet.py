"""What a target's writer gives back, and the parts that several writers share."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from freshness.export.plan import Plan
from freshness.export.source import raising
from freshness.export.stores import Store
from freshness.values.dates import to_iso

# The first and last seconds that every engine's dates can hold.
YEAR_ONE_SECONDS, YEAR_9999_SECONDS = -62135596800, 253402300799
ENGINE_OPTIONS = ("search", "collection", "date_storage", "rank_in")


class Inexact(Exception):
    """An engine cannot rank as the preview did. The message finishes `Qdrant ...`."""


class Snippet(NamedTuple):
    text: str
    language: str = "python"
    body: dict[str, Any] | None = None
    needs: Sequence[str] = ()  # what must be in place before it runs
    notes: Sequence[str] = ()
    left_out: Sequence[str] = ()  # parts of the setting that it does not carry


class Search(NamedTuple):
    """Statements that leave an engine's hits, undecayed, in `hits`."""

    inputs: str  # the variables that they expect
    lines: Sequence[str] = ()
    imports: Sequence[str] = ()
    needs: Sequence[str] = ()
    score: str | None = None  # where the hits keep their score, if not where the plan says


class Target(NamedTuple):
    label: str
    store: Store
    write: Callable[[Plan], Snippet]
    options: tuple[str, ...]  # those that matter to it, beyond the ones that matter to all
    search: Callable[[Plan], Search] | None = None  # for when `write` raises Inexact


def about(plan: Plan) -> str:
    return f"Freshness: {plan.policy}, on the top {plan.depth} hits."


def with_query(plan: Plan, inputs: str) -> str:
    """The inputs, and the query's text if the policy reads a period from it."""
    return f"{inputs}; and `query`, the text searched for" if plan.policy.periods else inputs


def clock(plan: Plan) -> tuple[list[str], list[str]]:
    """Imports and statements that set `now`; for periods, `period`, `since`, `until`, `as_of`."""
    imports, lines = ["import time"], ["now = time.time()"]
    if plan.now is not None:
        imports, lines = [], [f"now = {plan.now}  # {to_iso(plan.now)}"]
    if plan.policy.periods:
        imports.append("from freshness import read_period")
        lines += [
            "period = read_period(query, now)  # None, unless the query names one",
            "since, until = (period.start, period.end) if period else (now, now)",
            f"since, until = max(since, {YEAR_ONE_SECONDS}), min(until, {YEAR_9999_SECONDS})",
        ]
        if plan.expiry:
            lines += [
                f"ends = period and until < {YEAR_9999_SECONDS} and not since <= now < until",
                "as_of = until - 0.001 if ends else now  # when a hit must still be valid",
            ]
    return imports, lines


def no_dates(plan: Plan) -> str:
    """The message for hits of which none has a date."""
    paths = " or ".join(date.path for date in plan.dates)
    return f"No hit has a date in {paths}. Check the date field, and how it is stored."


def raising_no_dates(plan: Plan) -> str:
    return raising(no_dates(plan))
