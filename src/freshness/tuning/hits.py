"""From the caller's own hits to the `Results` that evaluating and tuning take."""

from collections.abc import Iterable, Mapping
from typing import Any

from freshness.decay import NoDecay
from freshness.errors import FreshnessError
from freshness.ranking import rerank
from freshness.results import Results
from freshness.values.fields import Field, column, missing


def results_from(
    hits: Mapping[str, Iterable[Any]], *, document: Field = "id", **fields: Any
) -> Results:
    """Collect each query's hits. `fields` are those of `rerank`: `score`, `date` and so on."""
    items: list[Any] = []
    queries = {}
    for query, found in hits.items():
        start = len(items)
        items += found
        queries[str(query)] = range(start, len(items))
    ranking = rerank(items, NoDecay(), **fields)
    values = column(items, document)
    if values and values.count(None) == len(values):
        raise missing("a document id", [document], items)
    if None in values:
        raise FreshnessError(f"Row {values.index(None) + 1} has no document id")
    ids = list(map(str, values))
    evergreen = list(map(bool, ranking.evergreen)) if ranking.evergreen else None
    return Results(ids, ids, ranking.scores, ranking.ages, dict(queries), evergreen)
