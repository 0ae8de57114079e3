"""Tables drawn with lines: Markdown, psql, and the boxes that DuckDB, polars and others print."""

import re
from itertools import pairwise, zip_longest

from freshness.errors import FreshnessError
from freshness.reading import engines
from freshness.reading.formats.header import Row, is_value
from freshness.reading.formats.rows import Rows, from_rows
from freshness.reading.formats.text import count_lines, head_lines, lines
from freshness.reading.limits import Limits
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import ReadOptions
from freshness.steps import Steps

_RULE = re.compile(r"(?=.*[-─━═])[-─━═=:+|│┆┼┌┐└┘├┤┬┴╞╪╡╭╮╰╯┏┳┓┡╇┩ ]+")
_BAR = re.compile(r"(?<!\\)\|")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_BOX_BAR = re.compile("[│┆┃]")
_SHAPE = re.compile(r"shape: \(([\d_]+), \d+\)")
_ROW_COUNT = re.compile(r"\d+ rows?\b.*")


def is_rule(line: str) -> bool:
    line = line.strip()
    return len(line) > 2 and bool(_RULE.fullmatch(line))


def read_markdown(text: str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    header = next((line for line in head_lines(text) if "|" in line and not is_rule(line)), "")
    rows = (_markdown(line, has_edges=header.lstrip().startswith("|")) for line in lines(text))
    return from_rows("markdown", rows, count_lines(text), options, limits)


def read_psql(text: str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    return from_rows("psql", _psql(text), count_lines(text), options, limits)


def read_box(text: str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    return from_rows("box", _box(text), count_lines(text), options, limits)


def _between_edges(cells: Row) -> Row:
    return cells[1:-1] if len(cells) > 2 and not cells[0] and not cells[-1] else cells


def _markdown(line: str, has_edges: bool) -> Row | None:
    if is_rule(line):
        return None
    cells = list(map(_unmarked, _BAR.split(line.strip())))
    return cells[1:] if has_edges and not cells[0] and cells[-1] else _between_edges(cells)


def _unmarked(cell: str) -> str:
    cell = cell.strip()
    for mark in ("**", "`"):
        if len(cell) > 2 * len(mark) and cell.startswith(mark) and cell.endswith(mark):
            cell = cell[len(mark) : -len(mark)]
    return _ESCAPE.sub(r"\1", cell) if "\\" in cell else cell


def _psql(text: str) -> Rows:
    """psql does not escape a bar in the text, but its columns line up under the rule's crosses."""
    cuts: list[int] = []
    pieces: list[Row] = []
    for line in lines(text):
        line = line.rstrip("\r\n")
        if not cuts and is_rule(line):
            cuts = [-1, *(place for place, mark in enumerate(line) if mark == "+")]
            yield None
            continue
        cells = line.split("|")
        if len(cells) > len(cuts) > 1 and all(line[cut : cut + 1] == "|" for cut in cuts[1:]):
            cells = [line[start + 1 : stop] for start, stop in pairwise([*cuts, len(line)])]
        # A cell of several lines has a plus in place of its last space.
        if any(cell.endswith("+") for cell in cells):
            pieces.append([cell.removesuffix("+") for cell in cells])
            yield None
        else:
            parts = zip_longest(*pieces, cells, fillvalue="")
            yield ["\n".join(map(str.strip, part)) for part in parts]
            pieces = []
    yield from pieces


def _box(text: str) -> Rows:
    """The rows in a box, without the types under its headings. One that lost data is refused."""
    stated_rows, body_rows = None, 0
    has_heading = in_body = False
    for line in map(str.strip, lines(text)):
        cells = [cell.strip() for cell in _between_edges(_BOX_BAR.split(line))]
        if shape := _SHAPE.fullmatch(line):
            stated_rows = int(shape[1])
            yield None
        elif is_rule(line):
            in_body = in_body or (has_heading and not _BOX_BAR.match(line))
            yield None
        elif len(cells) == 1:
            yield None if _ROW_COUNT.fullmatch(cells[0]) else cells
        elif set(cells) == {"·"} or any(cell.endswith("…") for cell in cells):
            raise FreshnessError(engines.CUT_BOX_ADVICE)
        elif not has_heading:
            has_heading = True
            yield cells
        elif in_body or any(map(is_value, cells)):
            in_body = True
            body_rows += 1
            yield ["" if cell in ("null", "NULL") else cell for cell in cells]
        else:
            yield None
    if stated_rows not in (None, body_rows):
        raise FreshnessError(engines.CUT_BOX_ADVICE)
