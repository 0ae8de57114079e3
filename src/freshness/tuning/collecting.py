"""From the caller's own hits to the `Results` that evaluating and tuning take."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from freshness.columns import require_a_date
from freshness.errors import FreshnessError
from freshness.hits import as_items, gather
from freshness.results import Results
from freshness.values.fields import Field, column


def results_from(
    hits: Mapping[str, Iterable[Any]] | Iterable[Any],
    *,
    document: Field = "id",
    query: Field | None = None,
    query_texts: Mapping[str, str] | None = None,
    **fields: Any,
) -> Results:
    """Collect each query's hits. `fields` are those of `rerank`: `score`, `date` and so on.

    Give the hits by query, or as one list or DataFrame with the field `query`. Periods are read
    from each query's name, or from its wording in `query_texts`.
    """
    items: list[Any] = []
    queries: dict[str, Sequence[int]] = {}
    for name, found in _by_query(hits, query).items():
        start = len(items)
        items += as_items(found)
        queries[str(name)] = range(start, len(items))
    results = gather(items, queries, document=document, **fields)
    require_a_date(results, results.evergreen)
    for row, name in enumerate(results.ids, 1):
        if name.startswith("\0"):
            raise FreshnessError(f"Row {row} has no document id")
    wordings = {str(name): text for name, text in (query_texts or {}).items()}
    return replace(results, query_texts=wordings)


def _by_query(hits: Any, query: Field | None) -> Mapping[Any, Any]:
    if isinstance(hits, Mapping):
        return hits
    if query is None:
        raise FreshnessError("Give the hits in a dict by query, or name their field query=")
    items = as_items(hits)
    grouped: dict[Any, list[Any]] = {}
    for row, (name, item) in enumerate(zip(column(items, query), items, strict=True), 1):
        if name is None:
            raise FreshnessError(f"Row {row} has no query")
        grouped.setdefault(name, []).append(item)
    return grouped
