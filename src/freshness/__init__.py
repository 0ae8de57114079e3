"""Fold document age into vector-search rankings."""

from freshness.decay import Decay, Exponential, Gaussian, Linear, NoDecay, Power, Step
from freshness.errors import FreshnessError
from freshness.hits import rerank
from freshness.notices import Notice
from freshness.policy import Policy
from freshness.ranking import Ranked, Ranking
from freshness.values.periods import Period, read_period

__all__ = [
    "Decay",
    "Exponential",
    "FreshnessError",
    "Gaussian",
    "Linear",
    "NoDecay",
    "Notice",
    "Period",
    "Policy",
    "Power",
    "Ranked",
    "Ranking",
    "Step",
    "read_period",
    "rerank",
]
