"""Score kinds: how the value that an engine reports becomes a similarity."""

import math
from collections.abc import Callable
from typing import NamedTuple

from freshness.errors import FreshnessError, quoted

RANK_OFFSET = 60  # the usual constant of reciprocal rank fusion


class ScoreKind(NamedTuple):
    label: str
    convert: Callable[[float], float]  # raises ValueError or OverflowError outside its range
    problem: str = "is not a finite number"
    largest: float = math.inf  # between vectors of length 1, where the similarity is -1


def _from_distance(distance: float) -> float:
    if distance < -1e-3:  # engines' rounding leaves some distances a hair below 0
        raise ValueError
    return 1 / (1 + distance)


def _from_rank(rank: float) -> float:
    if rank < 0 or rank % 1:
        raise ValueError
    return 1 / (RANK_OFFSET + rank)


SCORE_KINDS = {
    "similarity": ScoreKind("Similarity: higher is better", float),
    "cosine-distance": ScoreKind("Cosine distance: 1 − d", lambda d: 1 - d, largest=2),
    "squared-l2": ScoreKind("Squared L2 of unit vectors: 1 − d/2", lambda d: 1 - d / 2, largest=4),
    "l2": ScoreKind("L2 of unit vectors: 1 − d²/2", lambda d: 1 - d * d / 2, largest=2),
    "negated": ScoreKind("Negated inner product: −d", lambda d: -d),
    "distance": ScoreKind(
        "Any other distance: 1 / (1 + d)", _from_distance, "is not a distance of 0 or more"
    ),
    "logit": ScoreKind("A reranker’s logit: exp(x)", math.exp, "is not a logit below 700"),
    "rank": ScoreKind(
        f"A rank, not a score: 1 / ({RANK_OFFSET} + rank)", _from_rank, "is not a whole rank"
    ),
}
KIND_LABELS = {name: kind.label for name, kind in SCORE_KINDS.items()}


def score_kind(name: str) -> ScoreKind:
    if name not in SCORE_KINDS:
        raise FreshnessError(
            f"Score kind {quoted(name)} is not one of {', '.join(SCORE_KINDS)}", "score_kind"
        )
    return SCORE_KINDS[name]


def out_of_range(kind: str) -> str:
    """What to say of scores that a bounded kind of distance cannot have."""
    return (
        f"{kind} lies between 0 and {SCORE_KINDS[kind].largest:g}, so similarities come out wrong. "
        "For Hamming or any other distance, choose the score kind distance."
    )
