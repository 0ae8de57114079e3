"""An xlsx workbook's results."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from typing import Any

from freshness.errors import FreshnessError, Question, quoted
from freshness.reading.grid import HEAD_ROWS, to_columns
from freshness.reading.options import Limits, ReadOptions
from freshness.reading.sheet import Sheet
from freshness.reading.tables import has_header

_UNPACKED = 4  # times the limit on a file, since XML takes about that much more room than CSV


def read_workbook(data: bytes, options: ReadOptions, limits: Limits) -> Sheet:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        limits._replace(bytes=limits.bytes * _UNPACKED).check_size(
            unpacked, "Unpacked, the workbook"
        )
        with warnings.catch_warnings(action="ignore"):  # about styles and other things unread
            return _read(data, options, limits)
    except (FreshnessError, ImportError, MemoryError):
        raise
    except Exception:  # a damaged workbook fails in zipfile, zlib, XML or openpyxl, in many ways
        raise FreshnessError(
            "This is not a readable xlsx workbook. Save it as xlsx or CSV."
        ) from None


def _read(data: bytes, options: ReadOptions, limits: Limits) -> Sheet:
    from openpyxl import load_workbook

    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    tabs = {tab.title: tab for tab in book.worksheets}
    heads = {title: list(islice(_rows(tab), HEAD_ROWS)) for title, tab in tabs.items()}
    filled = [title for title, head in heads.items() if any(map(any, head))]
    tables = [title for title in filled if has_header("\n".join(map("\t".join, heads[title])))]
    shown = [title for title in tables if tabs[title].sheet_state == "visible"]
    choices = {title: f"the sheet {quoted(title)}" for title in shown or tables or filled or tabs}
    title = options.sheet or next(iter(choices))
    if title not in tabs or (len(choices) > 1 and not options.sheet):
        raise Question("Which sheet of the workbook holds the results?", "sheet", choices)
    sheet = Sheet("an xlsx workbook", tab=title)
    return to_columns(sheet, _rows(tabs[title]), options, limits)


def _rows(tab: Any) -> Iterator[list[str]]:
    tab.reset_dimensions()  # some programs record the wrong size, which would hide rows
    for row in tab.iter_rows(values_only=True):
        cells = list(map(_text, row))
        while cells and not cells[-1]:  # cells that have only a style
            cells.pop()
        yield cells


def _text(cell: Any) -> str:
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds()}s"
    return cell.isoformat() if isinstance(cell, date) else "" if cell is None else str(cell)
