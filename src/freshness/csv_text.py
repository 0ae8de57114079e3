"""Columns as CSV, in which text stays text when a spreadsheet opens it."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

_LIVE = r"'*+[=+\-@\s]"  # how a formula may start, after any apostrophes of the text's own
_NEEDS_GUARD = re.compile(rf"(?!-\d+(?:\.\d+)?(?:[eE][+-]?\d+)?\Z){_LIVE}")
_ANY_LIVE = re.compile("\0" + _LIVE)
_GUARDED = re.compile("'" + _LIVE)


def csv_lines(columns: Iterable[Sequence[Any]]) -> str:
    """A line for each row.

    Looking at a whole column at once, to find that none of it needs quotes, is twice as fast as
    `csv.writer`, which looks at each character of each cell.
    """
    rows = zip(*map(_cells, columns), strict=True)
    return "\n".join(map(",".join, rows)) + "\n"


def cell_text(cell: Any) -> str:
    if isinstance(cell, list | dict | bool):
        return json.dumps(cell, ensure_ascii=False)
    return "" if cell is None else str(cell)


def _cells(values: Sequence[Any]) -> Iterable[str]:
    kinds = set(map(type, values))
    if kinds <= {int, float}:
        return map(repr, values)
    cells = values if kinds == {str} else list(map(cell_text, values))
    joined = "\0" + "\0".join(cells)
    if _ANY_LIVE.search(joined):
        cells = ["'" + cell if _NEEDS_GUARD.match(cell) else cell for cell in cells]
    if _needs_quotes(joined):
        return ['"' + c.replace('"', '""') + '"' if _needs_quotes(c) else c for c in cells]
    return cells


def _needs_quotes(text: str) -> bool:
    return "," in text or '"' in text or "\n" in text or "\r" in text


def unguarded(cells: Sequence[str]) -> Sequence[str]:
    """The cells without the apostrophe that keeps a spreadsheet from running them as formulas."""
    if "\0'" not in "\0" + "\0".join(cells):
        return cells
    return [cell[1:] if _GUARDED.match(cell) else cell for cell in cells]
