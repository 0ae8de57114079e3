"""What no engine's own query can do exactly, whichever engine it is."""

import math
from bisect import bisect

from freshness.decay import Decay
from freshness.errors import quoted
from freshness.export.field_types import StoredField
from freshness.export.plan import Plan
from freshness.export.snippet import Inexact
from freshness.values.date_forms import TICKS
from freshness.values.durations import to_days, to_words
from freshness.values.matching import labels

FLOAT32_SMALLEST = 1e-33  # the smallest score that ALMOST_ZERO and float32 leave undisturbed
MAX_RULES = 20  # each one nests the formula deeper


def check_fields(plan: Plan) -> None:
    """Refuse what only the library can read."""
    for date in [*plan.dates, *filter(None, [plan.expiry])]:
        if date.storage == "other":
            raise Inexact(f"cannot read the dates in {quoted(date.path)}")
    match = plan.policy.outdated_match
    if match and not (match.values or plan.expiry or plan.fields[match.field].marks):
        raise Inexact(
            f"must be told whether {quoted(match.field)} holds marks or dates, "
            "by a preview in which it is set or by the field types"
        )
    if len(plan.rules) > MAX_RULES:
        raise Inexact(f"takes no more than {MAX_RULES} rules")


def check_stored_types(plan: Plan) -> None:
    """Refuse epochs and lists that are stored as text, which a typed store takes for words."""
    if not plan.from_store:  # a table shows everything as text
        return
    for date in plan.dates:
        cells = plan.fields.get(date.path, StoredField()).cells
        if date.storage in TICKS and any(isinstance(cell, str) and cell for cell in cells):
            raise Inexact(f"cannot read the epochs in {quoted(date.path)}, which are text")
    for path, stored in plan.fields.items():
        if any(len(list(labels(cell))) > 1 for cell in stored.cells if isinstance(cell, str)):
            raise Inexact(f"cannot read the lists in {quoted(path)}, which are text")


def check_no_versions(plan: Plan) -> None:
    if plan.policy.versions:
        raise Inexact("groups versions only by dropping hits")


def underflows(plan: Plan, smallest: float) -> bool:
    """Whether any previewed score decays to below `smallest`."""
    preview = plan.preview
    decays = [*(rule.decay for rule in plan.rules), plan.policy.decay]
    pairs = list(zip(decays, preview.oldest, strict=True))
    if plan.policy.periods:
        pairs.append((plan.policy.period_decay, max(preview.oldest)))
    pairs.append((plan.policy.decay, 0.0))  # a score may be too small to begin with
    if preview.undated:
        pairs += [(decay, decay.undated_age) for decay in plan.decays]
    return any(_vanishes(decay, max(age, 0.0), preview.weakest, smallest) for decay, age in pairs)


def check_range(plan: Plan, smallest: float, numbers: str) -> list[str]:
    """Refuse previewed scores below `smallest`, and say at what age other hits would get there."""
    if underflows(plan, smallest):
        raise Inexact(f"scores in {numbers}, and some previewed scores are too small for that")
    return range_notes(plan, smallest, numbers)


def range_notes(plan: Plan, smallest: float, numbers: str) -> list[str]:
    hours = range(round(to_days("30y") * 24))

    def vanishes(hour: int) -> bool:
        return any(_vanishes(decay, hour / 24, 1.0, smallest) for decay in plan.decays)

    if not vanishes(hours[-1]):
        return []
    limit = to_words(bisect(hours, False, key=vanishes) / 24)
    return [
        f"Past an age of about {limit}, scores can be too small for {numbers}: "
        "such hits come last, but no longer in order of age."
    ]


def _vanishes(decay: Decay, age: float, score: float, smallest: float) -> bool:
    if decay.blend:
        return False
    log = decay.log_factors([age])[0] + math.log2(min(score, 1.0))
    return -math.inf < log < math.log2(smallest)
