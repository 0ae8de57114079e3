"""`read`: a file or a paste, as results."""

import os
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from freshness.errors import FreshnessError, quoted
from freshness.reading.account import Reading
from freshness.reading.assembly import assemble
from freshness.reading.formats import to_table
from freshness.reading.formats.trec import QRELS_ADVICE, is_qrels
from freshness.reading.limits import COMMAND_LIMITS, Limits
from freshness.reading.read_options import ReadOptions
from freshness.reading.roles import assign_roles
from freshness.steps import Steps, finish, within
from freshness.values.dates import reference_time

Input = bytes | str | os.PathLike[str]  # a file's content, pasted text, or a file's path

_DEFAULTS = ReadOptions()
_PIECE = 2**20


def read(data: Input, options: ReadOptions = _DEFAULTS, limits: Limits = COMMAND_LIMITS) -> Reading:
    """Read results, or raise `FreshnessError` or its `Question`."""
    return finish(read_steps(data, options, limits))


def read_steps(
    data: Input, options: ReadOptions = _DEFAULTS, limits: Limits = COMMAND_LIMITS
) -> Steps[Reading]:
    """`read` as a generator that yields the share done, so that a page can show it and cancel."""
    now = _now(options)
    content = _content(data, limits)
    fields: list[str] = []
    try:
        table = yield from within(0, 0.8, to_table(content, options, limits))
        fields = list(table.columns)
        roles = assign_roles(table, options)
        return (yield from within(0.8, 1, assemble(table, roles, options, now)))
    except FreshnessError as error:
        if error.option in ("score_field", "date_field") and is_qrels(content):
            error.args = (f"{str(error).rstrip('.')}. {QRELS_ADVICE}",)
        error.fields = fields
        raise


def load(file: BinaryIO, what: str = "The input", limits: Limits = COMMAND_LIMITS) -> bytes:
    """An open file's bytes, or a quick refusal if it is over the limit."""
    with suppress(OSError):  # a stream has no size until it is read
        limits.check_size(os.fstat(file.fileno()).st_size, what)
    # In pieces, because asking for as much as the limit would reserve that much memory.
    content = BytesIO()
    while piece := file.read(_PIECE):
        content.write(piece)
        limits.check_size(content.tell(), what)
    return content.getvalue()


def _content(data: Input, limits: Limits) -> bytes | str:
    if isinstance(data, os.PathLike):
        try:
            with Path(data).open("rb") as file:
                return load(file, limits=limits)
        except OSError as error:
            raise FreshnessError(f"{os.fspath(data)} cannot be read: {error.strerror}") from None
    if not isinstance(data, bytes | str):
        raise FreshnessError(
            f"Give text, bytes or a Path, not {quoted(data)}. For hits, use rerank."
        )
    limits.check_size(len(data))
    return data


def _now(options: ReadOptions) -> float:
    if options.now is None or options.now == "":
        return reference_time(None) // 1  # whole seconds, so that it can be shown and passed back
    return reference_time(options.now, options.date_format)
