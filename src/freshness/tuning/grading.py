"""Which hits are worth grading: those on which the contending settings disagree.

Choosing what to grade can bias a verdict, so three rules hold.

- Queries come in an order that has nothing to do with their hits. Taking first those that decay
  changes most would about double the gain that is measured.
- Every hit that the contenders place differently within the metric's depth is asked about, and a
  query counts only once they are all graded. The other hits add the same to every contender.
- The contenders run from no decay to a steep one, so that the harm of a steep setting is seen.
"""

import math
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from freshness.decay import GENTLE, NoDecay, Power
from freshness.policy import Policy, Setting
from freshness.results import Results
from freshness.tuning.advice import Advice
from freshness.tuning.metrics import parse_metric

GRADING_METRIC = "nDCG@5"  # half the depth of the usual metric, and so half the hits to grade
FIRM, STEEP = Power(0.08), Power(0.5)


class ToGrade(NamedTuple):
    """A query and its disputed documents, the most disputed first, each with its best row."""

    query: str
    rows: dict[str, int]

    def ungraded(self, grades: Mapping[str, int]) -> list[str]:
        return [document for document in self.rows if document not in grades]


def contenders(advice: Advice, current: Setting | None = None) -> list[Setting]:
    """No decay, the advice, the user's setting, and a range of costs under the advised rules."""
    policy, undated = advice.policy, advice.policy.decay.undated
    settings: list[Setting] = [NoDecay(undated=undated), advice.setting]
    if advice.versions:
        settings.append(policy.replace(versions=advice.versions.field))
    for decay in GENTLE, FIRM, STEEP:
        settings.append(policy.replace(decay=decay.replace(undated=undated)))
    if current:
        settings.append(current)
    return list(dict.fromkeys(Policy.of(setting).simplest for setting in settings))


def grading_order(results: Results) -> list[str]:
    """The queries, shuffled by their names alone."""
    return sorted(results.queries, key=lambda name: zlib.crc32(ascii(name).encode()))


def grading_queue(
    results: Results, settings: list[Setting], metric: str = GRADING_METRIC
) -> Iterator[ToGrade]:
    """Each query on which the settings disagree, in the order to grade them."""
    for query in grading_order(results):
        if (item := disputed(results, query, settings, metric)).rows:
            yield item


def disputed(results: Results, query: str, settings: list[Setting], metric: str) -> ToGrade:
    """A document is more disputed the more its weight in the metric varies among the settings."""
    documents, depth = results.documents or results.ids, parse_metric(metric).stale.k
    rows: dict[str, int] = {}
    weights = []
    for setting in settings:
        top = results.rank(query, setting, one_per_document=True).items[:depth]
        weights.append({documents[row]: 1 / math.log2(rank + 2) for rank, row in enumerate(top)})
        for row in top:
            rows.setdefault(documents[row], row)
    spreads = {}
    for document in rows:
        own = [weight.get(document, 0.0) for weight in weights]
        spreads[document] = max(own) - min(own)
    ordered = sorted(rows, key=spreads.__getitem__, reverse=True)
    return ToGrade(query, {document: rows[document] for document in ordered if spreads[document]})
