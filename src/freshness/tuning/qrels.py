"""Grades in a file of their own: TREC's `query 0 document grade`, or the same without the 0."""

import csv
import io
import re
from collections.abc import Iterator, Mapping

from freshness.errors import FreshnessError, quoted

Qrels = Mapping[str, Mapping[str, int]]

_GRADE = re.compile(r"([+-]?\d{1,9})(?:[.,]0*)?")
_HEADING = re.compile(r"rel\w*|grade|score|label|judge?ment|rating", re.IGNORECASE)


class _BadLine(FreshnessError):
    """`progress` says how far reading got, so that the likeliest delimiter's fault is reported."""

    def __init__(self, line: int, problem: str, shaped: bool = True) -> None:
        super().__init__(f"Line {line} of the qrels {problem}", "qrels")
        self.progress = (line, shaped)


def read_qrels(text: str) -> dict[str, dict[str, int]]:
    """Each query's grades by document. Tabs, spaces, commas or semicolons may part the fields."""
    faults = []
    for delimiter in "\t ,;":
        try:
            if qrels := _read(text.removeprefix("\ufeff"), delimiter):
                return qrels
        except _BadLine as fault:
            faults.append(fault)
    empty = FreshnessError("The qrels hold no grades", "qrels")
    raise max(faults, key=lambda fault: fault.progress, default=empty)


def write_qrels(qrels: Qrels) -> str:
    """TREC qrels text. Tabs part the fields if an id is empty or holds a space."""
    rows = [(q, "0", d, str(grade)) for q, grades in qrels.items() for d, grade in grades.items()]
    if all(field.split() == [field] for row in rows for field in row):
        return "".join(" ".join(row) + "\n" for row in rows)
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def _read(text: str, delimiter: str) -> dict[str, dict[str, int]]:
    qrels: dict[str, dict[str, int]] = {}
    width = 0
    for line, fields in _lines(text, delimiter):
        shaped = len(fields) in ((width,) if width else (3, 4))
        match = _GRADE.fullmatch(fields[-1].replace("−", "-"))
        if not (shaped and match) or fields[0] == "#":
            if fields[0].startswith("#") or (shaped and _HEADING.fullmatch(fields[-1])):
                continue
            if shaped:
                raise _BadLine(line, f"has the grade {quoted(fields[-1])}: use a whole number")
            found = quoted(delimiter.join(fields))
            raise _BadLine(line, f"is not 'query 0 document grade': {found}", shaped=False)
        width, query, document, grade = len(fields), fields[0], fields[-2], int(match[1])
        if qrels.setdefault(query, {}).setdefault(document, grade) != grade:
            raise _BadLine(line, f"gives {quoted(document)} a second grade for {quoted(query)}")
    return qrels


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
