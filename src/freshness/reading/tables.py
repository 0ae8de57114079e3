"""Tables in text: delimited, ruled like Markdown and psql, or lined up with spaces."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, pairwise, zip_longest
from typing import Literal

from freshness.reading import names
from freshness.reading.cells import is_number
from freshness.reading.grid import HEAD_ROWS, to_columns
from freshness.reading.moments import MONTHS
from freshness.reading.options import Limits, ReadOptions
from freshness.reading.sheet import Sheet

HEAD_SIZE = 2**16
_SEPARATORS = {"\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars", ",": "CSV"}
_RULE = re.compile(r"(?=.*[-─═])[-─═=:+|│┼┌┐└┘├┤┬┴╞╪╡╭╮╰╯ ]+")
_BAR = re.compile(r"(?<!\\)[|│]")
# Typed with a space after each separator, so that a comma between digits is part of a number.
_TYPED = re.compile(r'(?:(?:[^,"]|,(?=\d))*+, ){2}[^"]*+$')
_INNER_COMMA = re.compile(r"\d,\d")
_DATE_COMMA = re.compile(rf"(?i)(, {MONTHS}[a-z]*\.? \d\d?),(?= \d{{4}}\b)")
_COMMA = re.compile(r",(?!\d)")
_GAP = re.compile(r"\s{2,}")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def read_table(text: str, options: ReadOptions, limits: Limits) -> Sheet:
    head = list(islice(_lines(text[:HEAD_SIZE]), HEAD_ROWS))
    csv.field_size_limit(2**31 - 1)
    separator = max(_SEPARATORS, key=lambda each: _sense(list(_line_by_line(head, each))))
    rule = next(filter(_is_rule, map(str.strip, head)), "")
    if rule.startswith("-") and "-+-" in rule and separator == "|":
        return to_columns(Sheet("a psql table"), _psql(text), options, limits)
    if rule and (separator == "|" or "│" in "".join(head)):
        return to_columns(Sheet("a Markdown table"), _ruled(text), options, limits)
    if not any(_sense(list(_line_by_line(head, separator)))):
        return to_columns(Sheet("typed rows"), map(_spaced, _lines(text)), options, limits)
    if (
        separator == ","
        and all(map(_TYPED.match, filter(str.strip, head)))
        and any(_INNER_COMMA.search(line) or _DATE_COMMA.search(line) for line in head)
    ):
        lines = _lines(_DATE_COMMA.sub(r"\1", text))
        return to_columns(Sheet("typed rows"), map(_COMMA.split, lines), options, limits)
    name = _SEPARATORS[separator]
    try:
        rows = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
        return to_columns(Sheet(name), rows, options, limits)
    except csv.Error:  # a stray quote, which must not swallow the rows after it
        return to_columns(Sheet(name), _line_by_line(_lines(text), separator), options, limits)


def has_header(lines: str) -> bool:
    """Whether some line names a score and another field, as a table's header does."""
    head = (line for line in lines.splitlines()[:HEAD_ROWS] if not line.startswith(">>>"))
    rows = ([cell.strip(' "') for cell in re.split("[\t;|│,]", line)] for line in head)
    return any(any(map(names.is_score, row)) and sum(map(names.is_known, row)) > 1 for row in rows)


def _lines(text: str) -> Iterator[str]:
    """Lines with their endings. In pieces, because StringIO takes four bytes a character."""
    start = 0
    while start < len(text):
        stop = text.find("\n", start + HEAD_SIZE) + 1 or len(text)
        yield from io.StringIO(text[start:stop], newline="")
        start = stop


def _line_by_line(lines: Iterator[str] | list[str], separator: str) -> Iterator[list[str]]:
    quoting: Literal[0, 3] = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    for line in lines:
        line = line.rstrip("\r\n")
        yield from csv.reader([line], delimiter=separator, skipinitialspace=True, quoting=quoting)


def _sense(rows: list[list[str]]) -> tuple[int, int]:
    """How much sense a way of splitting makes: the headings and the numbers that it frees."""
    rows = [[cell.strip(' "') for cell in row[:100]] for row in rows if len(row) > 1]
    headers = (row for row in rows if any(map(names.is_score, row)))
    headings = max((sum(map(names.is_known, row)) for row in headers), default=0)
    return headings * (headings > 1), sum(is_number(cell) for row in rows for cell in row)


def _ruled(text: str) -> Iterator[list[str] | None]:
    """Rows of cells, with None for each line that is only decoration."""
    for line in map(str.strip, _lines(text)):
        cells = _BAR.split(line)
        if len(cells) > 2 and not cells[0] and not cells[-1]:
            cells = cells[1:-1]
        yield None if _is_rule(line) else list(map(_unmarked, cells))


def _psql(text: str) -> Iterator[list[str] | None]:
    """psql does not escape a bar in the text, but its columns line up under the rule's crosses."""
    cuts: list[int] = []
    pieces: list[list[str]] = []
    for line in _lines(text):
        line = line.rstrip("\r\n")
        if not cuts and _is_rule(line.strip()):
            cuts = [-1, *(place for place, mark in enumerate(line) if mark == "+")]
            yield None
            continue
        cells = line.split("|")
        if len(cells) > len(cuts) > 1 and all(line[cut : cut + 1] == "|" for cut in cuts[1:]):
            cells = [line[start + 1 : stop] for start, stop in pairwise([*cuts, len(line)])]
        # A cell of several lines has a plus in place of its last space.
        more = any(cell.endswith("+") for cell in cells)
        pieces.append([cell.removesuffix("+").strip() for cell in cells] if more else cells)
        if more:
            yield None
        else:
            parts = zip_longest(*pieces, fillvalue="")
            yield ["\n".join(map(str.strip, part)) for part in parts]
            pieces = []
    yield from pieces


def _is_rule(line: str) -> bool:
    return len(line) > 2 and bool(_RULE.fullmatch(line))


def _unmarked(cell: str) -> str:
    cell = cell.strip()
    for mark in ("**", "`"):
        if len(cell) > 2 * len(mark) and cell.startswith(mark) and cell.endswith(mark):
            cell = cell[len(mark) : -len(mark)]
    return _ESCAPE.sub(r"\1", cell)


def _spaced(line: str) -> list[str] | None:
    """Cells set apart by runs of spaces, or a title followed by two numbers."""
    line = line.strip()
    if _is_rule(line):
        return None
    if len(cells := _GAP.split(line)) > 2:
        return cells
    words = line.split()
    return words if all(map(names.is_known, words)) else line.rsplit(None, 2)
