"""Grades in a file of their own: TREC's `query 0 document grade`, or the same without the 0."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.values.fields import name_words
from freshness.values.numbers import to_number

Qrels = Mapping[str, Mapping[str, int]]

UNNAMED = "(unnamed)"  # TREC needs an id even for a query that has none

_HEAD_SIZE, _HEAD_LINES = 2**16, 50
# What the columns of the query, the document and the grade are called, the surest names first.
_HEADINGS = (
    (r"(q|query|topic|question)(id|no)", r"q|query|topic|question", r".*(query|topic|question).*"),
    (r"(doc|document|corpus|passage|p|d)(id|no)", r"id", r"(doc|corpus|passage).*"),
    (r"rel|relevance|grade", r"(is)?relevan.*|label|judge?ment|rating", r"score"),
)
# A code fence, Excel's note of its separator, or the rule under a Markdown table's header.
_DECORATION = re.compile(r"(```+|~~~+)[\w-]*|sep=.?|[-=:+| ]{3,}")


class _Line(NamedTuple):
    number: int
    fields: list[str]

    def error(self, problem: str) -> FreshnessError:
        return FreshnessError(f"Line {self.number} of the qrels {problem}", "qrels")


class _Shape(NamedTuple):
    """Where a file's grades begin, and where a line has its query, document and grade."""

    first_line: int
    places: tuple[int, ...]
    width: int | None  # under a header, lines may have more or fewer remarks


def read_qrels(text: str) -> dict[str, dict[str, int]]:
    """Each query's grades by document.

    Tabs, spaces, commas, semicolons or bars may part the fields, and a header may give their order.
    """
    text = text.removeprefix("\ufeff")
    heads = {mark: _head(text, mark) for mark in "\t,;| "}
    separator = max(heads, key=lambda mark: _sense(heads[mark]))
    shape = _shape(heads[separator])
    qrels: dict[str, dict[str, int]] = {}
    note = None  # a line of text, which is a footnote unless grades follow it
    for line in _lines(text, separator):
        if line.number < shape.first_line:
            continue
        judgment = _judgment(line, shape)
        if isinstance(judgment, str):
            if _header(line.fields) or line.fields[0].startswith("#"):
                continue
            if not _is_prose(line.fields, shape.width):
                raise line.error(judgment)
            note = note or line.error(judgment)
            continue
        if note:
            raise note
        query, document, grade = judgment
        grades = qrels.setdefault("" if query == UNNAMED else query, {})
        if grades.setdefault(document, grade) != grade:
            raise line.error(f"gives {quoted(document)} a second grade for {quoted(query)}")
    if not qrels:
        raise note or FreshnessError("The qrels hold no grades", "qrels")
    return qrels


def write_qrels(qrels: Qrels) -> str:
    """TREC qrels text. Tabs part the fields if an id holds a space."""
    rows = [
        (q or UNNAMED, "0", d, str(grade))
        for q, grades in qrels.items()
        for d, grade in grades.items()
    ]
    if all(field.split() == [field] for row in rows for field in row):
        return "".join(" ".join(row) + "\n" for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def _head(text: str, separator: str) -> list[_Line]:
    try:
        return list(islice(_lines(text[:_HEAD_SIZE], separator), _HEAD_LINES))
    except FreshnessError:
        return []


def _sense(head: list[_Line]) -> tuple[bool, int, int]:
    """How well a separator suits: it frees a header, or failing that grades, or at least fields."""
    shaped = [line.fields for line in head if len(line.fields) in (3, 4)]
    graded = sum(_grade(fields[-1]) is not None for fields in shaped)
    return any(_header(line.fields) for line in head), graded, len(shaped)


def _shape(head: list[_Line]) -> _Shape:
    """Whatever is above a header is a title. Without a header, only prose is."""
    for line in head:
        if places := _header(line.fields):
            return _Shape(line.number + 1, places, None)
    widths = [len(line.fields) for line in head if _grade(line.fields[-1]) is not None]
    width = max((each for each in widths if each in (3, 4)), key=widths.count, default=4)
    places = (0, width - 2, width - 1)
    first = next((line.number for line in head if not _is_prose(line.fields, width)), 1)
    return _Shape(first, places, width)


def _judgment(line: _Line, shape: _Shape) -> tuple[str, str, int] | str:
    """A line's query, document and grade, or else what is wrong with it."""
    fields = line.fields
    fits = len(fields) == shape.width if shape.width else len(fields) > max(shape.places)
    if not fits or not fields[shape.places[1]]:
        return f"is not 'query 0 document grade': {quoted(' '.join(fields))}"
    query, document, cell = (fields[place] for place in shape.places)
    grade = _grade(cell)
    if grade is None:
        return f"has the grade {quoted(cell)}: use a whole number"
    return query, document, grade


def _is_prose(fields: list[str], width: int | None) -> bool:
    """Whether a line reads as a title or a note, and not as a judgment that has gone wrong."""
    if len(fields) == 1:
        return not re.search(r"[\s,;|]-?\d$", fields[0])  # a judgment with other separators
    if fields[0].lower() == "total" and "" in fields:
        return True
    has_ids = any(character.isdigit() for character in fields[0]) or fields[1] in ("0", "Q0")
    grade = _grade(fields[-1])
    is_graded = grade is not None and abs(grade) < 1000  # a title may end in a year
    is_cut_short = width != 4 and len(fields) in (2, 3) and fields[0].islower()
    return not has_ids and not is_graded and not is_cut_short


def _header(fields: list[str]) -> tuple[int, ...] | None:
    """Where the query, the document and the grade are, if this line names them."""
    names = ["".join(name_words(field)) for field in fields]
    places: list[int] = []
    for patterns in _HEADINGS:
        free = [place for place in range(len(names)) if place not in places]
        found = (n for pattern in patterns for n in free if re.fullmatch(pattern, names[n]))
        places.append(next(found, -1))
    is_header = -1 not in places and all(_grade(field) is None for field in fields)
    return tuple(places) if is_header else None


def _grade(cell: str) -> int | None:
    if cell.isascii() and cell.isdigit() and len(cell) < 10:
        return int(cell)
    try:
        number = to_number(cell, "comma" if "," in cell else "point")
    except ValueError:
        return None
    return int(number) if number.is_integer() and abs(number) < 1e9 else None


def _lines(text: str, separator: str) -> Iterator[_Line]:
    """Each line that holds something."""
    for number, row in _rows(text, separator):
        fields = [field.strip() for field in row]
        while fields and not fields[-1]:
            fields.pop()
        if separator == "|" and fields and not fields[0]:  # the edge of a Markdown table
            del fields[0]
        if fields and fields[0] != "#" and not _DECORATION.fullmatch("".join(fields)):
            yield _Line(number, fields)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline=None)
    if separator == " ":
        yield from enumerate(map(str.split, lines), 1)
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, row
    except csv.Error as error:
        raise _Line(reader.line_num, []).error(f"cannot be read: {error}") from None
