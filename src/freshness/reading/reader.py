"""`read`: a file or a paste, as results."""

from freshness.errors import FreshnessError, quoted
from freshness.reading.formats import to_table
from freshness.reading.limits import COMMAND_LIMITS, Limits
from freshness.reading.meaning import Meaning
from freshness.reading.read_options import ReadOptions
from freshness.reading.report import Reading
from freshness.reading.roles import Roles
from freshness.reading.sheet import Sheet
from freshness.steps import Steps, finish, within
from freshness.values.dates import reference_time, to_iso

_DEFAULTS = ReadOptions()


def read(
    data: bytes | str, options: ReadOptions = _DEFAULTS, limits: Limits = COMMAND_LIMITS
) -> Reading:
    """Read a file's bytes or pasted text, or raise `FreshnessError` or its `Question`."""
    return finish(read_steps(data, options, limits))


def read_steps(
    data: bytes | str, options: ReadOptions = _DEFAULTS, limits: Limits = COMMAND_LIMITS
) -> Steps[Reading]:
    """`read` as a generator that yields the share done, so that a page can show it and cancel."""
    limits.check_size(len(data))
    now = _now(str(options.now or ""))
    table = yield from within(0, 0.9, to_table(data, options, limits))
    sheet = Sheet(
        table.format,
        dict(table.columns),
        table.numbers,
        table.is_response,
        list(table.leaders),
        dict(table.queries),
        table.encoding,
        table.sheet,
        dict(table.skipped),
        list(table.notices),
        [(number, f" {problem}") for number, problem in table.bad_rows],
    )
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
