"""The extremes of the previewed results, which decide whether an engine can rank them alike."""

import weakref
from typing import NamedTuple

from freshness.results import Results


class Preview(NamedTuple):
    depth: int = 0  # the most hits that one query has
    negative: bool = False  # whether any score is below 0
    undated: bool = False
    oldest: float = 0.0  # in days, among the hits whose positive score decays
    weakest: float = 1.0  # the lowest positive score


# The page exports on every slider move, and none of this depends on the setting.
_latest: list[tuple[weakref.ref[Results], Preview]] = []


def preview_of(results: Results | None) -> Preview:
    if results is None:
        return Preview()
    if not _latest or _latest[0][0]() is not results:
        _latest[:] = [(weakref.ref(results), _measure(results))]
    return _latest[0][1]


def _measure(results: Results) -> Preview:
    scores = results.scores
    rows = zip(scores, results.ages, results.evergreen or [False] * len(scores), strict=True)
    ages = [age for score, age, evergreen in rows if score > 0 and not evergreen]
    return Preview(
        depth=max(map(len, results.queries.values()), default=0),
        negative=min(scores, default=0) < 0,
        undated=None in ages,
        oldest=max(filter(None, ages), default=0.0),
        weakest=min((score for score in scores if score > 0), default=1.0),
    )
