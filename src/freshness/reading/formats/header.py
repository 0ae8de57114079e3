"""Which of a table's first rows is its header."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from freshness.errors import FreshnessError
from freshness.reading import vocabulary
from freshness.reading.cell_shapes import is_number, looks_like_date
from freshness.reading.formats import trec
from freshness.reading.formats.text import HEAD_ROWS

Row = list[str]
_CONVINCING = 3  # a row with this many known headings is a header, whatever else it holds


class Header(NamedTuple):
    headings: Row  # all blank if the table has none
    above: int  # how many rows come before the table
    first_row: int  # how many come before its data


def is_value(cell: str) -> bool:
    return is_number(cell) or looks_like_date(cell)


def count_headings(row: Sequence[str]) -> int:
    return sum(map(vocabulary.is_known, row))


def names_a_score(row: Sequence[str]) -> bool:
    return any(map(vocabulary.is_score, row))


def has_header(text: str) -> bool:
    """Whether some line names a score and another field, with any separator between."""
    lines = (line for line in text.splitlines()[:HEAD_ROWS] if not line.startswith(">>>"))
    rows = ([cell.strip(' "') for cell in re.split("[\t;|│┆,]", line)] for line in lines)
    return any(names_a_score(row) and count_headings(row) > 1 for row in rows)


def find_header(head: list[Row], score_field: str | None) -> Header:
    """The header by its words, or failing that by its place above the first row of numbers."""
    rows = {place: row for place, row in enumerate(head) if len(list(filter(None, row))) > 1}
    place = _by_words(rows, (score_field or "").lower())
    if place is not None:
        return Header(head[place], place, place + 1)

    data = [place for place, row in rows.items() if any(map(is_value, row))]
    if not data:
        raise FreshnessError(
            "No results found. Give a table, rows of title, age, score, or a search response."
        )
    trec.refuse_qrels([head[place] for place in data])
    if trec.is_run(head[data[0]]):
        return Header(trec.run_headings(head[data[0]]), data[0], data[0])
    ((width, _),) = Counter(sorted(len(head[place]) for place in data)).most_common(1)
    first = next(place for place in data if len(head[place]) >= min(width, 3))
    above = [p for p, row in rows.items() if p < first and len(row) >= width and p not in data]
    if above:
        return Header(head[above[-1]], above[-1], above[-1] + 1)
    return Header([""] * width, data[0], data[0])


def _by_words(rows: dict[int, Row], score_field: str) -> int | None:
    """Of the rows that name a score and read as a header, the first that is most convincing."""
    best, most = None, -1
    for place, row in rows.items():
        named_by_user = bool(score_field) and score_field in map(str.lower, row)
        if (named_by_user or names_a_score(row)) and _reads_as_header(row):
            known = min(count_headings(row), _CONVINCING)
            if known > most:
                best, most = place, known
    return best


def _reads_as_header(row: Row) -> bool:
    if {"0", "1", "2", "3"} <= set(row):  # as pandas heads the columns of a vector
        return True
    known, values = count_headings(row), sum(map(is_value, row))
    return values == 0 or known >= _CONVINCING or known > values + 1
