"""Dropping, once, the hits that no setting can make matter.

By the two laws, a hit stays behind any that precedes it (by score, then input order) and is no
older, whatever the setting.
"""

from bisect import insort
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from freshness.steps import BLOCK, Steps, blocks
from freshness.tuning.labels import Labelled, Query


class Heat(NamedTuple):
    """Hits to be ranked together, in order of score. A large query runs as several heats."""

    rows: list[int]
    marks: list[int]  # where the hits of the marked documents are in `rows`
    chunked: bool  # whether some document has several hits here


class Contest(NamedTuple):
    """What is left of a query. Only the ranks of marked documents, those graded not 0, matter."""

    query: Query
    contenders: Sequence[int]  # the rows that may reach the top k
    marked: list[str]
    ahead: int  # the documents that beat every marked one under every setting
    heats: list[Heat]  # the marked hits with each share of their rivals; if several, first alone


def contest(data: Labelled, query: Query, k: int) -> Steps[Contest]:
    """Reduce a query to what can affect its top `k` documents, or its whole list if `k` is 0."""
    scores, ages, documents = data.scores, data.ages, data.documents
    rows = yield from _contenders(data, query.rows, k or len(query.rows))
    marked: list[int] = []
    for block in blocks(rows):
        marked += [row for row in block if query.grades.get(documents[row])]
        yield 0
    if not marked:
        return Contest(query, rows, [], 0, [])
    marked = _sieve(data, marked, len(marked))
    best, worst = scores[marked[0]], scores[marked[-1]]
    youngest, oldest = min(ages[row] for row in marked), max(ages[row] for row in marked)

    ahead: set[str] = set()
    rivals: dict[str, list[int]] = {}
    for block in blocks(rows):
        for row in block:
            score, age, document = scores[row], ages[row], documents[row]
            if query.grades.get(document) or (score < worst and age >= oldest):
                continue
            if score > best and age <= youngest:
                ahead.add(document)
            else:
                rivals.setdefault(document, []).append(row)
        yield 0

    heats, share = [], list[int]()
    for document, hits in rivals.items():
        if len(share) >= BLOCK:
            heats.append(_heat(data, marked, share))
            share = []
            yield 0
        if document not in ahead:
            share += hits
    heats.append(_heat(data, marked, share))
    if len(heats) > 1:
        heats.insert(0, _heat(data, marked, []))
    names = list(dict.fromkeys(documents[row] for row in marked))
    return Contest(query, rows, names, len(ahead), heats)


def _heat(data: Labelled, marked: list[int], rivals: list[int]) -> Heat:
    rows, chosen = _by_score(data, marked + rivals), set(marked)
    marks = [place for place, row in enumerate(rows) if row in chosen]
    return Heat(rows, marks, len({data.documents[row] for row in rows}) < len(rows))


def _contenders(data: Labelled, rows: Sequence[int], k: int) -> Steps[list[int]]:
    """Sieve a block at a time, along with the survivors so far."""
    settled: list[int] = []
    survivors: list[int] = []
    for block in blocks(rows):
        if len(survivors) > BLOCK:
            settled += survivors
            survivors = []
        survivors = _sieve(data, [*survivors, *block], k)
        yield 0
    return settled + survivors


def _sieve(data: Labelled, rows: Iterable[int], k: int) -> list[int]:
    """In order of score, the rows not always behind `k` documents or another hit of their own."""
    ages, documents = data.ages, data.documents
    kept = []
    youngest: dict[str, float] = {}  # by document
    bar: list[float] = []  # the k lowest of those ages
    for row in _by_score(data, rows):
        age = ages[row]
        if len(bar) == k and bar[-1] <= age:
            continue
        if (own := youngest.get(documents[row])) is not None:
            if own <= age:
                continue
            if own <= bar[-1]:
                bar.remove(own)
        youngest[documents[row]] = age
        insort(bar, age)
        del bar[k:]
        kept.append(row)
    return kept


def _by_score(data: Labelled, rows: Iterable[int]) -> list[int]:
    return sorted(sorted(rows), key=data.scores.__getitem__, reverse=True)
