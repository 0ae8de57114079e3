"""Search results as people have them, read in stages with plain data between them.

1. `formats` turns a file or a paste into a `RawTable`: named columns of cells, not yet understood.
2. `roles` decides which field is the score, the date, the query and so on.
3. `assembly` hands the columns with a role to the constructor of `Results`.

No stage changes what an earlier one gave. What is known of particular engines is in `engines`.
"""

from freshness.reading.account import Reading
from freshness.reading.date_fields import DateRange
from freshness.reading.formats.text import decode
from freshness.reading.formats.trec import is_qrels
from freshness.reading.limits import COMMAND_LIMITS, PAGE_LIMITS, Limits
from freshness.reading.raw_table import Skipped
from freshness.reading.read_options import READ_OPTIONS, ReadOptions
from freshness.reading.reader import load, read, read_steps

__all__ = [
    "COMMAND_LIMITS",
    "PAGE_LIMITS",
    "READ_OPTIONS",
    "DateRange",
    "Limits",
    "ReadOptions",
    "Reading",
    "Skipped",
    "decode",
    "is_qrels",
    "load",
    "read",
    "read_steps",
]
