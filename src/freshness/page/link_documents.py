"""The table in which a link carries documents, and the layout that goes with it."""

from collections.abc import Callable, Collection
from dataclasses import asdict, replace
from typing import Any

from freshness.results import DateField, Layout, Results
from freshness.values.dates import to_iso
from freshness.values.fields import find_column

HEADER = "query_id,query,id,doc_id,title,score,age_days,evergreen,relevance"
_OWN = [*HEADER.split(","), "query_time"]
_MOVED = "input_"  # leads the name of a field that one of our own columns has taken


def write_documents(
    results: Results,
    title: Callable[[str, int], str],
    grade: Callable[[str, int], int | None],
    wanted: Collection[str],
) -> str:
    """Only what ranking and tuning use, which includes the `wanted` fields."""
    from freshness.writing import write_table

    times = results.query_times
    carried = {name: cells for name in wanted if (cells := find_column(name, results.fields))}
    header = [*_OWN, *(_MOVED + name if name in _OWN else name for name in carried)]
    rows = [
        (
            query,
            results.query_texts.get(query),
            results.ids[row],
            results.documents and results.documents[row],
            title(query, row),
            results.scores[row],
            results.ages[row],
            "true" if results.evergreen and results.evergreen[row] else None,
            grade(query, row),
            to_iso(results.reference_time(row)) if times else None,
            *(cells[row] for cells in carried.values()),
        )
        for query, rows in results.queries.items()
        for row in rows
    ]
    return write_table(header, rows)


def as_sent(results: Results, layout: Layout) -> Results:
    """Results that were read from that table, with the sender's layout and fields."""
    given = results.fields
    moved = {name: given[_MOVED + name] for name in _OWN if _MOVED + name in given}
    return replace(results, layout=layout, fields={**given, **moved})


def dump_layout(layout: Layout) -> dict[str, Any]:
    """The fields that are not at their defaults, as JSON data."""
    usual = asdict(Layout())
    return {name: value for name, value in asdict(layout).items() if value != usual[name]}


def load_layout(record: dict[str, Any]) -> Layout:
    """Raises TypeError or ValueError if the record is not one that `dump_layout` gives."""
    record, values = dict(record), asdict(Layout())
    for name, usual in values.items():
        value = record.get(name, usual)
        if name == "dates":
            value = [DateField(str(path), storage) for path, storage in value]
        values[name] = tuple(value) if isinstance(value, list) else value
        if not isinstance(values[name], object if usual is None else type(usual)):
            raise TypeError(name)
    return Layout(**values)
