"""Grades in a file of their own: TREC's `query 0 document grade`, or the same without the 0."""

import csv
import io
import re
from collections.abc import Iterator, Mapping

from freshness.errors import FreshnessError, quoted

Qrels = Mapping[str, Mapping[str, int]]

UNNAMED = "(unnamed)"  # TREC needs an id even for a query that has none
_HEADINGS = (  # of the query, the document and the grade
    r"q|qid|query.*|topic.*|question.*",
    r"id|doc.*|corpus.*|pid|passage.*",
    r"rel.*|grade|score|label|judge?ment|rating",
)


class _BadLine(FreshnessError):
    """`progress` says how far reading got, so that the likeliest delimiter's fault is reported."""

    def __init__(self, line: int, problem: str, shaped: bool = True) -> None:
        super().__init__(f"Line {line} of the qrels {problem}", "qrels")
        self.progress = (line, shaped)


def read_qrels(text: str) -> dict[str, dict[str, int]]:
    """Each query's grades by document.

    Tabs, spaces, commas or semicolons may part the fields, and a header may give their order.
    """
    faults = []
    for delimiter in "\t,; ":
        try:
            if qrels := _read(text.removeprefix("\ufeff"), delimiter):
                return qrels
        except _BadLine as fault:
            faults.append(fault)
    empty = FreshnessError("The qrels hold no grades", "qrels")
    raise max(faults, key=lambda fault: fault.progress, default=empty)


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


def _read(text: str, delimiter: str) -> dict[str, dict[str, int]]:
    qrels: dict[str, dict[str, int]] = {}
    width, named = 0, None
    for line, fields in _lines(text, delimiter):
        if fields[0] == "#":
            continue
        if not qrels and (columns := _header(fields)):
            named = columns
            continue
        places = named or [0, -2, -1]
        shaped = (
            max(named) < len(fields) if named else len(fields) in ([width] if width else [3, 4])
        )
        query, document, cell = [fields[place] if shaped else "" for place in places]
        grade = _grade(cell)
        if grade is None and fields[0].startswith("#"):
            continue
        if not document:
            found = quoted(delimiter.join(fields))
            raise _BadLine(line, f"is not 'query 0 document grade': {found}", shaped=False)
        if grade is None:
            raise _BadLine(line, f"has the grade {quoted(cell)}: use a whole number")
        if (
            qrels.setdefault("" if query == UNNAMED else query, {}).setdefault(document, grade)
            != grade
        ):
            raise _BadLine(line, f"gives {quoted(document)} a second grade for {quoted(query)}")
        width = len(fields)
    return qrels


def _header(fields: list[str]) -> list[int] | None:
    """Where the query, document and grade are, if this line names them. An id beats a text."""
    by_merit = sorted(range(len(fields)), key=lambda n: not fields[n].lower().endswith("id"))
    found = [
        [n for n in by_merit if re.fullmatch(name, fields[n], re.IGNORECASE)] for name in _HEADINGS
    ]
    if not all(found) or any(_grade(field) is not None for field in fields):
        return None
    return [places[0] for places in found]


def _grade(cell: str) -> int | None:
    try:
        number = float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() and abs(number) < 1e9 else None


def _lines(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The number and fields of each line that is not blank."""
    lines = io.StringIO(text, newline=None)
    if delimiter == " ":
        yield from ((n, line.split()) for n, line in enumerate(lines, 1) if line.strip())
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            fields = [field.strip() for field in row]
            while fields and not fields[-1]:
                fields.pop()
            if fields:
                yield reader.line_num, fields
    except csv.Error as error:
        raise _BadLine(reader.line_num, f"cannot be read: {error}", shaped=False) from None
