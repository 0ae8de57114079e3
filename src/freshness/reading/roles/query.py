"""Which field tells queries apart."""

from collections.abc import Collection, Sequence
from typing import Any

from freshness.errors import Question, quoted
from freshness.reading import vocabulary
from freshness.reading.order import EVIDENCE_ROWS, trend
from freshness.reading.raw_table import SparseColumn
from freshness.reading.roles.rivals import Candidates

Lists = list[list[int]]

_BEYOND_CHANCE = 6  # this many steps in order are unlikely in rows that were never sorted


def find_wording(fields: Candidates) -> str:
    """The field that holds each query's text."""
    for name in fields.named(vocabulary.QUERY, stored=False):
        cells = list(map(str, fields.head(name)))
        # In a collection of FAQs, `question` belongs to the document and differs on every row.
        all_differ = 1 < len(cells) == len(set(cells) - {"", "None"})
        if "query" in vocabulary.key(name) or not all_differ:
            return name
    return ""


def named_query(fields: Candidates, wording: str) -> str | None:
    """The field that the user or its name makes the query. "" if the user says that none is."""
    given = fields.one_given("query_field")
    if given is not None:
        return given
    return fields.best_named(vocabulary.QUERY_ID, stored=False) or wording or None


def lists_of_hits(fields: Candidates, query: str | None) -> Sequence[Sequence[int]]:
    """The first rows, in the lists within which a search would have sorted them."""
    table = fields.table
    if table.leaders:
        return [table.leaders]
    if query:
        return _parted_by(fields.head(query))
    return list(table.queries.values())[:EVIDENCE_ROWS] or [range(len(table.numbers))]


def query_by_evidence(fields: Candidates, score: str, hit: str, taken: Collection[str]) -> str:
    """A field of any name that parts unsorted scores into sorted lists. `hit` is the hits' id."""
    table = fields.table
    if not score or table.is_ours or table.leaders or len(table.queries) > 1:
        return ""
    scores = fields.numbers(score)
    if not all(trend(scores, [range(len(scores))])) and not _has_repeats(fields, hit):
        return ""
    sure: dict[str, Lists] = {}
    doubtful = []
    for name in fields.names:
        if name in taken or not _could_be_query(fields, name):
            continue
        lists = _parted_by(fields.head(name))
        if not 1 < len(lists) < len(scores):
            continue
        order = trend(scores, lists)
        in_runs = all(len(rows) == rows[-1] - rows[0] + 1 for rows in lists)
        explains_repeats = _explains_repeats(fields, hit, lists)
        if vocabulary.hints_at_query(name):
            if explains_repeats or (order.is_sorted and in_runs):
                sure[name] = lists
        elif order.is_sorted and in_runs:
            full_lists = sum(order) > 1 and all(len(rows) > 1 for rows in lists[:-1])
            if explains_repeats or (full_lists and not vocabulary.describes_document(name)):
                sure[name] = lists
            elif sum(order) >= _BEYOND_CHANCE and full_lists:
                doubtful.append(name)
    return _settled(fields, sure, doubtful)


def _settled(fields: Candidates, sure: dict[str, Lists], doubtful: list[str]) -> str:
    best = list(filter(vocabulary.hints_at_query, sure)) or list(sure)
    if best and all(sure[name] == sure[best[0]] for name in best):
        fields.notices.append(
            f"{quoted(best[0])} is read as the query, since it parts the hits into separate lists."
        )
        return best[0]
    if rivals := best or doubtful:
        choices = {name: fields.label(name) for name in rivals}
        choices["none"] = "None: all the rows are one query's hits"
        message = "The scores start again down the list. Which field tells the queries apart?"
        raise Question(message, "query_field", choices)
    return ""


def _could_be_query(fields: Candidates, name: str) -> bool:
    if isinstance(fields.table.columns[name], SparseColumn) or vocabulary.stored_depth(name):
        return False
    if vocabulary.is_score(name) or vocabulary.key(name) in vocabulary.TITLE + vocabulary.RANK:
        return False
    first = fields.table.columns[name][:50]
    return len(set(map(str, first))) < len(first) or "" in first


def _parted_by(cells: Sequence[Any]) -> Lists:
    """The rows of each value. A blank takes the value above it, as under a merged cell."""
    lists: dict[str, list[int]] = {}
    value = ""
    for row, cell in enumerate(cells):
        value = value if cell is None or cell == "" else str(cell)
        lists.setdefault(value, []).append(row)
    return list(lists.values())


def _has_repeats(fields: Candidates, hit: str) -> bool:
    ids = [str(cell) for cell in fields.head(hit) if cell] if hit else []
    return len(set(ids)) < len(ids)


def _explains_repeats(fields: Candidates, hit: str, lists: Lists) -> bool:
    """A search returns no hit twice, so ids that repeat only across these lists speak for them."""
    if not _has_repeats(fields, hit):
        return False
    ids = list(map(str, fields.head(hit)))
    return all(len({ids[row] for row in rows}) == len(rows) for rows in lists)
