"""Score kinds: how the value that an engine reports becomes a similarity."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted


class ScoreKind(NamedTuple):
    label: str
    convert: Callable[[float], float]


SCORE_KINDS = {
    "similarity": ScoreKind("Similarity: higher is better", float),
    "cosine-distance": ScoreKind("Cosine distance: 1 − d", lambda d: 1 - d),
    "squared-l2": ScoreKind("Squared L2 of unit vectors: 1 − d/2", lambda d: 1 - d / 2),
    "l2": ScoreKind("L2 of unit vectors: 1 − d²/2", lambda d: 1 - d * d / 2),
    "negated": ScoreKind("Negated inner product: −d", lambda d: -d),
}
KIND_LABELS = {name: kind.label for name, kind in SCORE_KINDS.items()}


def to_similarities(values: Sequence[Any], kind: str = "similarity") -> list[float]:
    """A column of scores as finite similarities, or an error that names the first bad row."""
    if kind not in SCORE_KINDS:
        raise FreshnessError(
            f"Score kind {quoted(kind)} is not one of {', '.join(SCORE_KINDS)}", "score_kind"
        )
    convert = SCORE_KINDS[kind].convert
    with suppress(TypeError, ValueError, OverflowError):
        numbers = map(float, values)
        scores = list(numbers if convert is float else map(convert, numbers))
        if math.isfinite(sum(scores)) or all(map(math.isfinite, scores)):
            return scores
    row, value = next((n, v) for n, v in enumerate(values, 1) if not _usable(v, convert))
    problem = "has no score" if value is None else f"has the score {quoted(value)}"
    raise FreshnessError(f"Row {row} {problem}: a score must be a finite number")


def _usable(value: Any, convert: Callable[[float], float]) -> bool:
    try:
        return math.isfinite(convert(float(value)))
    except (TypeError, ValueError, OverflowError):
        return False
