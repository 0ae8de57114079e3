"""Which format the input is in, told from its first lines."""

import re

from freshness.errors import FreshnessError
from freshness.reading import engines, vocabulary
from freshness.reading.formats import delimited, labelled, ruled, typed
from freshness.reading.formats.header import has_header
from freshness.reading.formats.responses import OPENER
from freshness.reading.formats.text import HEAD_SIZE, head_lines

_FENCE = re.compile(r"^ {0,3}(?:```+|~~~+)[\w-]*+[ \t]*+(?=\r?$)", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")
_INDEXED = re.compile(r"\d+  ")


def is_workbook(data: bytes | str) -> bool:
    return isinstance(data, bytes) and data.startswith(b"PK\x03\x04")


def undecorated(text: str) -> str:
    """The text without a code fence or a terminal's colours. Row numbers stay as they were."""
    for decoration in (_COLOUR, _FENCE):
        found = decoration.search(text, 0, HEAD_SIZE)
        if found and not has_header(text[: found.start()]):  # below one, it is part of some cell
            text = decoration.sub("", text)
    return text


def detect(text: str) -> str:
    """The name of the text's format. A print that has lost data is refused, with advice."""
    head, lines = text[:HEAD_SIZE], head_lines(text)
    opener = OPENER.search(head)
    before_brackets = head[: opener.start()] if opener else head
    if not has_header(before_brackets):  # below a header, anything may be part of a cell
        for sign, advice in engines.LOSSY_PRINTS:
            if re.search(sign, head):
                raise FreshnessError(advice)
        if _is_dataframe(lines):
            raise FreshnessError(engines.PANDAS_ADVICE)
        if labelled.is_labelled(before_brackets):
            return "labelled"
        if opener:
            return "print"  # its reader finds out whether it is JSON
    return _table_format(lines)


def _table_format(lines: list[str]) -> str:
    separator = delimited.best_separator(lines, "\t;|,")
    rule = next(filter(ruled.is_rule, lines), "").strip()
    if rule and any(line.lstrip().startswith("│") for line in lines):
        return "box"
    if rule and separator == "|":
        return "psql" if rule.startswith("-") and "-+-" in rule else "markdown"
    if separator is None or (separator == "," and typed.has_commas_within_values(lines)):
        return "typed"
    return "tsv" if separator == "\t" else "csv"


def _is_dataframe(lines: list[str]) -> bool:
    """pandas prints rows of one width, each led by an index that has no heading above it."""
    header, *rows = [line for line in lines if line.strip() and not line.startswith(">>>")] or [""]
    if not rows or re.search(r"[,;|\t{\[]", header):
        return False
    if not any(map(vocabulary.is_score, header.split())):
        return False
    if header.startswith(" "):
        return len(rows[-1]) == len(header) and not any(row.startswith(" ") for row in rows)
    # Pasting often trims the spaces before the header. The index is then a cell too many.
    one_more = len(rows[0].split()) > len(header.split())
    lined_up = len(set(map(len, rows))) == 1 and len(rows[0]) > len(header)
    return one_more and lined_up and all(map(_INDEXED.match, rows))
