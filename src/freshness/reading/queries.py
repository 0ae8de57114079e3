"""Which rows belong to which query."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple
from unicodedata import normalize

from freshness.errors import BadCell, BadCells, quoted
from freshness.reading import vocabulary
from freshness.reading.identifiers import ROUNDED, id_texts, is_rounded, texts
from freshness.reading.raw_table import RawTable
from freshness.reading.roles import Roles
from freshness.values.fields import take

Runs = dict[str, list[range]]  # each query's stretches of rows


class Queries(NamedTuple):
    rows: dict[str, Sequence[int]]
    wordings: dict[str, str]
    notices: list[str]


def group_by_query(table: RawTable, roles: Roles) -> Queries:
    if not roles.query:
        by_shape = {} if roles.one_query else dict(table.queries)
        return Queries(by_shape or {"": range(len(table.numbers))}, {}, [])
    typed_by_hand = not table.is_response and not table.is_ours
    runs: Runs = {}
    start, filled_down, above = 0, 0, ""
    is_wording = vocabulary.key(roles.query) in vocabulary.QUERY
    # People do search for `null`, though as an id it means that there is none.
    names = (texts if is_wording and not table.is_response else id_texts)(table, roles.query)
    for query, same in groupby(names):
        run = range(start, start + len(list(same)))
        if not query and above and typed_by_hand:  # as under a merged cell
            query, filled_down = above, filled_down + len(run)
        runs.setdefault(query, []).append(run)
        start, above = run.stop, query

    notices = []
    if filled_down:
        notices.append(f"{filled_down:,} rows name no query, and take the one above.")
    if typed_by_hand:
        if rounded := list(filter(is_rounded, runs)):
            raise BadCells([BadCell(runs[q][0].start, roles.query, q, ROUNDED) for q in rounded])
        if is_wording:  # ids are never respelled
            hits = texts(table, roles.id or roles.title or roles.score or roles.query)
            notices += _join_spellings(runs, hits)
    rows = {query: _joined(stretches) for query, stretches in runs.items()}
    return Queries(rows, _wordings(table, roles.wording, rows), notices)


def _joined(runs: list[range]) -> Sequence[int]:
    if all(first.stop == second.start for first, second in pairwise(runs)):
        return range(runs[0].start, runs[-1].stop)
    return [row for run in runs for row in run]


def _join_spellings(runs: Runs, hits: Sequence[str]) -> list[str]:
    """`Price` and `price.` are one query typed twice, unless they found the same hit."""
    firsts: dict[str, str] = {}
    notices = []
    for query in list(filter(_is_words, runs)):
        first = firsts.setdefault(normalize("NFKC", query).casefold().rstrip(".?"), query)
        if first == query:
            continue
        found = {hits[row] for run in runs[first] for row in run}
        if found.isdisjoint(hits[row] for run in runs[query] for row in run):
            runs[first] = sorted(runs[first] + runs.pop(query), key=lambda run: run.start)
            notices.append(f"The query {quoted(query)} is read as {quoted(first)}.")
    return notices


def _is_words(query: str) -> bool:
    """Whether it is in a case that people type. `aB3x` is a code, in which case counts."""
    return " " in query or query in (query.lower(), query.upper(), query.capitalize())


def _wordings(table: RawTable, field: str, queries: dict[str, Sequence[int]]) -> dict[str, str]:
    """Each query's text, from the first of its rows that has one."""
    if not field:
        return {}
    cells = texts(table, field)
    firsts = {query: next(filter(None, take(cells, rows)), "") for query, rows in queries.items()}
    return {query: wording for query, wording in firsts.items() if wording}
