"""Which setting is right, and whether decay helps at all: advised without labels, proven with them.

To follow a search, read `tuner`, then `advice`, `space`, `trials` and `choice`.
"""

from freshness.tuning.advice import Advice, advise
from freshness.tuning.breakdown import Breakdown, Change
from freshness.tuning.collecting import results_from
from freshness.tuning.evaluation import Evaluation, evaluate
from freshness.tuning.example import synthetic_example
from freshness.tuning.grading import contenders, grading_queue
from freshness.tuning.labels import grades_in
from freshness.tuning.metrics import METRICS, Metric, parse_metric
from freshness.tuning.qrels import read_qrels, write_qrels
from freshness.tuning.report import Curve, Figure, Report
from freshness.tuning.report_file import html_report
from freshness.tuning.tuner import search, tune

__all__ = [
    "METRICS",
    "Advice",
    "Breakdown",
    "Change",
    "Curve",
    "Evaluation",
    "Figure",
    "Metric",
    "Report",
    "advise",
    "contenders",
    "evaluate",
    "grades_in",
    "grading_queue",
    "html_report",
    "parse_metric",
    "read_qrels",
    "results_from",
    "search",
    "synthetic_example",
    "tune",
    "write_qrels",
]
