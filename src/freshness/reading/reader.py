"""`read`: a file or a paste, as results."""

from freshness.errors import FreshnessError, quoted
from freshness.ranking import reference_time
from freshness.reading.meaning import Meaning
from freshness.reading.options import COMMAND_LIMITS, Limits, ReadOptions
from freshness.reading.report import Reading
from freshness.reading.roles import Roles
from freshness.reading.sources import to_sheet
from freshness.values.dates import to_iso

_DEFAULTS = ReadOptions()


def read(
    data: bytes | str, options: ReadOptions = _DEFAULTS, limits: Limits = COMMAND_LIMITS
) -> Reading:
    """Read a file's bytes or pasted text, or raise `FreshnessError` or its `Question`."""
    limits.check_size(len(data))
    now = _now(options.now)
    sheet = to_sheet(data, options, limits)
    limits.check_rows(len(sheet.numbers))
    try:
        return Meaning(Roles(sheet, options), now).reading()
    except FreshnessError as error:
        error.fields = list(sheet.columns)
        raise


def _now(text: str | None) -> float:
    if not text:
        return reference_time(None) // 1
    try:
        to_iso(seconds := reference_time(text))
    except (ValueError, OverflowError, OSError):
        message = f"The reference time {quoted(text)} is not a date such as 2026-01-31T09:00Z"
        raise FreshnessError(message, "now") from None
    if text.strip().isdecimal() and seconds < 1e8:  # a year or a compact date, not an epoch
        return _now(f"{text[:4]}-{text[4:6] or '01'}-{text[6:] or '01'}")
    return seconds
