"""The apostrophe that keeps a spreadsheet from running text as a formula: on, and off again."""

import re
from collections.abc import Sequence

_LIVE = r"'*+[=+\-@\s]"  # how a formula may start, after any apostrophes of the text's own
_NEEDS_GUARD = re.compile(rf"(?!-\d+(?:\.\d+)?(?:[eE][+-]?\d+)?\Z){_LIVE}")
_ANY_LIVE = re.compile("\0" + _LIVE)
_GUARDED = re.compile("'" + _LIVE)


def guarded(cells: Sequence[str]) -> Sequence[str]:
    if not _ANY_LIVE.search("\0" + "\0".join(cells)):
        return cells
    return ["'" + cell if _NEEDS_GUARD.match(cell) else cell for cell in cells]


def unguarded(cells: Sequence[str]) -> Sequence[str]:
    if "\0'" not in "\0" + "\0".join(cells):
        return cells
    return [cell[1:] if _GUARDED.match(cell) else cell for cell in cells]
