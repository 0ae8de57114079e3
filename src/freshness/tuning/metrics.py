"""Ranking metrics, as trec_eval defines them. To add one, write a function under `@measure`."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from freshness.errors import FreshnessError, quoted

OUTDATED = -1
DEFAULT_DEPTH = 10
USUAL_METRIC = "nDCG@10"
OTHER_NAMES = {"mrr": "rr", "map": "ap", "precision": "p", "recall": "r"}

Found = Sequence[tuple[int, int]]  # the rank and grade of each document that counts, best first
Formula = Callable[[Found, Sequence[int], int], float]  # (found, all relevant grades, k)


class Measure(NamedTuple):
    name: str
    summary: str
    formula: Formula
    needs_depth: bool = False


METRICS: dict[str, Measure] = {}


def measure(name: str, summary: str, needs_depth: bool = False) -> Callable[[Formula], Formula]:
    def register(formula: Formula) -> Formula:
        METRICS[name] = Measure(name, summary, formula, needs_depth)
        return formula

    return register


@measure("nDCG", "Rewards high grades near the top.")
def _ndcg(found: Found, ideal: Sequence[int], k: int) -> float:
    return _dcg(found) / _dcg(enumerate(ideal[: k or None], 1))


def _dcg(found: Iterable[tuple[int, int]]) -> float:
    return sum([grade / math.log2(rank + 1) for rank, grade in found])


@measure("RR", "One over the rank of the first relevant document.")
def _reciprocal_rank(found: Found, ideal: Sequence[int], k: int) -> float:
    return 1 / found[0][0]


@measure("AP", "Precision at each relevant document, averaged.")
def _average_precision(found: Found, ideal: Sequence[int], k: int) -> float:
    return sum([seen / rank for seen, (rank, _) in enumerate(found, 1)]) / len(ideal)


@measure("P", "The share of the top k that is relevant.", needs_depth=True)
def _precision(found: Found, ideal: Sequence[int], k: int) -> float:
    return len(found) / k


@measure("R", "The share of the relevant documents that are in the top k.", needs_depth=True)
def _recall(found: Found, ideal: Sequence[int], k: int) -> float:
    return len(found) / len(ideal)


# Reported beside the others but never tuned for, since hiding every old document would win.
STALE = Measure("Stale", "An outdated document is in the top k.", lambda *_: 1.0, True)


class Metric(NamedTuple):
    """A measure and the depth that it looks to; a `k` of 0 is the whole list."""

    measure: Measure
    k: int

    def __str__(self) -> str:
        return self.measure.name + (f"@{self.k}" if self.k else "")

    @property
    def stale(self) -> "Metric":
        """The Stale@k shown beside this metric."""
        return Metric(STALE, self.k or DEFAULT_DEPTH)

    def score(self, graded: Iterable[tuple[int, int]], ideal: Sequence[int]) -> float:
        """One query's figure, from its documents' (rank, grade) and its relevant grades."""
        depth = self.k or math.inf
        if self.measure is STALE:
            found = [pair for pair in graded if pair[0] <= depth and pair[1] == OUTDATED]
        else:
            found = [pair for pair in graded if pair[0] <= depth and pair[1] > 0]
        return self.measure.formula(sorted(found), ideal, self.k) if found else 0.0


def parse_metric(name: str) -> Metric:
    """Read a name such as `nDCG@10` or `RR`, in any case."""
    if match := re.fullmatch(r"\s*(\w+)\s*(?:@\s*([1-9]\d{0,8})\s*)?", name):
        wanted = OTHER_NAMES.get(match[1].lower(), match[1].lower())
        for known in (*METRICS.values(), STALE):
            if known.name.lower() == wanted and (match[2] or not known.needs_depth):
                return Metric(known, int(match[2] or 0))
    names = ", ".join(m.name + ("@k" if m.needs_depth else "[@k]") for m in METRICS.values())
    raise FreshnessError(f"Metric {quoted(name)} is not one of {names}, as in nDCG@10", "metric")
