"""Rows as a person types them: with a comma and a space between cells, or lined up with spaces."""

import re

from freshness.reading import vocabulary
from freshness.reading.formats import trec
from freshness.reading.formats.header import Row
from freshness.reading.formats.rows import Rows, from_rows
from freshness.reading.formats.ruled import is_rule
from freshness.reading.formats.text import count_lines, head_lines, lines
from freshness.reading.limits import Limits
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import ReadOptions
from freshness.steps import Steps
from freshness.values.date_forms import MONTHS

# Three cells or more with a space after each comma, so a comma between digits is in a number.
_TYPED = re.compile(r'(?:(?:[^,"]|,(?=\d))*+, ){2}[^"]*+$')
_NUMBER_COMMA = re.compile(r"\d,\d")
_DATE_COMMA = re.compile(rf"(?i)(, {MONTHS}[a-z]*\.? \d\d?),(?= \d{{4}}\b)")
_SEPARATOR = re.compile(r",(?!\d)")
_GAP = re.compile(r"\s{2,}")


def has_commas_within_values(head: list[str]) -> bool:
    """Whether typed lines hold the likes of `0,91` or `Jul 10, 2024`, which CSV would split."""
    within = any(_NUMBER_COMMA.search(line) or _DATE_COMMA.search(line) for line in head)
    return within and _has_commas(head)


def _has_commas(head: list[str]) -> bool:
    return all(map(_TYPED.match, filter(str.strip, head)))


def read_typed(text: str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    rows: Rows
    if _has_commas(head_lines(text)):
        rows = map(_SEPARATOR.split, lines(_DATE_COMMA.sub(r"\1", text)))
    else:
        rows = map(_spaced, lines(text))
    return from_rows("typed", rows, count_lines(text), options, limits)


def _spaced(line: str) -> Row | None:
    """Cells set apart by runs of spaces, or a title followed by two numbers."""
    line = line.strip()
    if is_rule(line):
        return None
    words = line.split()
    if trec.is_run(words):
        return words
    if len(cells := _GAP.split(line)) > 2:
        return cells
    return words if all(map(vocabulary.is_known, words)) else line.rsplit(None, 2)
