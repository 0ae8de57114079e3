"""Fold document age into vector-search rankings."""

from freshness.decay import Decay, Exponential, Gaussian, Linear, NoDecay, Step
from freshness.errors import FreshnessError
from freshness.notices import Notice
from freshness.ranking import Ranked, Ranking, rerank

__all__ = [
    "Decay",
    "Exponential",
    "FreshnessError",
    "Gaussian",
    "Linear",
    "NoDecay",
    "Notice",
    "Ranked",
    "Ranking",
    "Step",
    "rerank",
]
