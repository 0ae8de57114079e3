"""Which setting is right, and whether decay helps at all, judged on labelled queries."""

from freshness.tuning.evaluation import Evaluation, evaluate
from freshness.tuning.example import synthetic_example
from freshness.tuning.hits import results_from
from freshness.tuning.metrics import METRICS, Metric, parse_metric
from freshness.tuning.qrels import read_qrels, write_qrels
from freshness.tuning.report import Change, Curve, Figure, Report
from freshness.tuning.tuner import search, tune

__all__ = [
    "METRICS",
    "Change",
    "Curve",
    "Evaluation",
    "Figure",
    "Metric",
    "Report",
    "evaluate",
    "parse_metric",
    "read_qrels",
    "results_from",
    "search",
    "synthetic_example",
    "tune",
    "write_qrels",
]
