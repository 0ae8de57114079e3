"""The two files of TREC, which need no header: runs hold results, and qrels hold grades."""

from collections.abc import Sequence

from freshness.errors import FreshnessError
from freshness.reading import vocabulary
from freshness.reading.cell_shapes import is_number, looks_like_date
from freshness.reading.formats.text import decode_head, head_lines
from freshness.values.numbers import to_number

QRELS_ADVICE = "It looks like a file of grades (qrels), which goes beside a file of results."

_RUN = ["query_id", "iteration", "doc_id", "rank", "score", "run"]


def is_run(row: Sequence[str]) -> bool:
    """Whether a row is `query Q0 document rank score name`."""
    if len(row) < len(_RUN):
        return False
    return row[1] in ("Q0", "0") and row[3].isdecimal() and is_number(row[4])


def run_headings(row: Sequence[str]) -> list[str]:
    """The headings of a run. Anything added after its six columns has none."""
    return _RUN + [""] * (len(row) - len(_RUN))


def refuse_qrels(rows: Sequence[list[str]]) -> None:
    """Without this, the 0 of `query 0 document grade` would pass for an age."""
    if all(len(row) == 4 and row[1] in ("0", "Q0") and _is_grade(row[3]) for row in rows):
        raise FreshnessError(f"These are not results. {QRELS_ADVICE}")


def is_qrels(content: bytes | str) -> bool:
    """Whether a file holds grades and not results, judged by its first lines."""
    if isinstance(content, bytes):
        content = decode_head(content)
    rows = [_cells(line) for line in head_lines(content) if not line.startswith("#")]
    rows = [row for row in rows if len(row) >= 3]
    if any(looks_like_date(cell) or cell[:1] in ("{", "[") for row in rows for cell in row):
        return False
    for place, row in enumerate(rows, 1):
        if not any(map(is_number, row)) and sum(map(vocabulary.is_known, row)) > 1:
            return _heads_qrels(row, rows[place:])
    graded = [row for row in rows if any(map(is_number, row[1:]))]
    if graded[1:] and not _is_judgment(graded[0]):  # a title with a number in it
        graded = graded[1:]
    if not graded or not all(map(_is_judgment, graded)):
        return False
    # `Pricing, 540, 1` is a typed row. In qrels, the first column repeats or is a number too.
    queries = [row[0] for row in graded]
    could_be_typed = all(len(row) == 3 and is_number(row[1]) for row in graded)
    return not could_be_typed or len(set(queries)) < len(queries) or is_number(queries[0])


def _cells(line: str) -> list[str]:
    separator = next((mark for mark in "\t|;," if mark in line), None)
    return list(filter(None, (cell.strip(' "') for cell in line.split(separator))))


def _heads_qrels(row: list[str], below: list[list[str]]) -> bool:
    keys = set(map(vocabulary.key, row))
    has_query = not keys.isdisjoint([*vocabulary.QUERY_ID, *vocabulary.QUERY, "topic"])
    score_is_grade = "score" in keys and all(_is_grade(cells[-1]) for cells in below[:5])
    has_grade = score_is_grade or not keys.isdisjoint([*vocabulary.GRADE, "rating"])
    has_time = any(vocabulary.is_age(cell) or vocabulary.is_timely(cell) for cell in row)
    return has_query and has_grade and not has_time and keys.isdisjoint(vocabulary.RANK)


def _is_judgment(row: list[str]) -> bool:
    """`query 0 document grade`, with or without the 0."""
    shaped = len(row) == 3 or (len(row) == 4 and (row[1] == "Q0" or _is_grade(row[1])))
    return shaped and _is_grade(row[-1])


def _is_grade(cell: str) -> bool:
    try:
        return to_number(cell) in range(-9, 10)
    except ValueError:
        return False
