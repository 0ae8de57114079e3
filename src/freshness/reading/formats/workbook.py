"""An xlsx workbook's results."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from typing import Any

from freshness.errors import FreshnessError, Question, quoted
from freshness.reading.formats.header import Row, has_header
from freshness.reading.formats.rows import from_rows
from freshness.reading.formats.text import HEAD_ROWS
from freshness.reading.limits import Limits
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import ReadOptions
from freshness.steps import Steps

_UNPACKED = 4  # times the limit on a file, since XML takes about that much more room than CSV


def read_workbook(data: bytes | str, options: ReadOptions, limits: Limits) -> Steps[RawTable]:
    file = io.BytesIO(data if isinstance(data, bytes) else b"")
    with _in_our_words():
        with zipfile.ZipFile(file) as archive:
            size = sum(part.file_size for part in archive.infolist())
        limits._replace(bytes=limits.bytes * _UNPACKED).check_size(size, "Unpacked, the workbook")
        sheet, expected = _sheet_of_results(file, options.sheet)
        table = yield from from_rows("xlsx", _rows(sheet), expected, options, limits)
    return replace(table, sheet=sheet.title)


@contextmanager
def _in_our_words() -> Iterator[None]:
    """A damaged workbook fails in zipfile, zlib, XML or openpyxl, in many ways."""
    try:
        yield
    except (FreshnessError, ImportError, MemoryError):
        raise
    except Exception:
        problem = "This is not a readable xlsx workbook. Save it as xlsx or CSV."
        raise FreshnessError(problem) from None


def _sheet_of_results(file: io.BytesIO, wanted: str | None) -> tuple[Any, int]:
    """The sheet to read, and how many rows it claims to have."""
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about styles and other things unread
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    claimed = {title: sheet.max_row or 2**20 for title, sheet in sheets.items()}
    heads = {title: list(islice(_rows(sheet), HEAD_ROWS)) for title, sheet in sheets.items()}
    filled = [title for title, head in heads.items() if any(map(any, head))]
    tables = [title for title in filled if has_header("\n".join(map("\t".join, heads[title])))]
    shown = [title for title in tables if sheets[title].sheet_state == "visible"]
    choices = {title: f"The sheet {quoted(title)}" for title in shown or tables or filled or sheets}
    title = wanted or next(iter(choices))
    if title not in sheets or (len(choices) > 1 and not wanted):
        raise Question("Which sheet of the workbook holds the results?", "sheet", choices)
    return sheets[title], claimed[title]


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record the wrong size, which would hide rows
    rows = sheet.iter_rows(values_only=True)
    while True:
        with warnings.catch_warnings(action="ignore"):  # not across a pause, where others run
            block = list(islice(rows, HEAD_ROWS))
        if not block:
            return
        for row in block:
            cells = list(map(_text, row))
            while cells and not cells[-1]:  # cells that have only a style
                cells.pop()
            yield cells


def _text(cell: Any) -> str:
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds()}s"
    return cell.isoformat() if isinstance(cell, date) else "" if cell is None else str(cell)
