"""Each hit's id, document and title as text. Two hits never become one by accident."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from freshness.errors import quoted
from freshness.reading import vocabulary
from freshness.reading.raw_table import RawTable
from freshness.reading.roles import Roles
from freshness.values.ids import NO_ID, id_text

ROUNDED = "is a long number that a spreadsheet has rounded: save the column as text"

_WHOLE = re.compile(r"\d+\.0")
_PADDED = re.compile(r"\d{15}00+")
_ROUNDED = re.compile(r"\d(?:[.,]\d{1,14})?[eE]\+\d\d")


class Identifiers(NamedTuple):
    ids: Sequence[str]
    documents: Sequence[str] | None
    titles: Sequence[str]
    notices: list[str]


def identify(table: RawTable, roles: Roles) -> Identifiers:
    notices: list[str] = []
    if roles.id:
        given, notices = _without_rounded(table, roles.id)
        ids = _with_blanks_named(given, table)
    else:
        ids = list(map(str, range(1, len(table.numbers) + 1)))
    documents = None
    if roles.document and roles.document != roles.id:
        given, more = _without_rounded(table, roles.document)
        notices += more
        # A hit without a document is one of its own, under a name that no other document has.
        # Only a parent's id is meant to be shared, with its children.
        is_parent = roles.id and vocabulary.key(roles.document) == "parentid"
        taken = set() if is_parent else set(given)
        documents = [
            document or _unlike(id, taken) for document, id in zip(given, ids, strict=True)
        ]
    return Identifiers(ids, documents, texts(table, roles.title) if roles.title else ids, notices)


def texts(table: RawTable, field: str) -> Sequence[str]:
    cells = table.columns[field]
    if not table.is_response and type(cells[0]) is str and set(map(type, cells)) == {str}:
        return cells  # the format has already trimmed them
    found = ["" if cell is None or cell != cell else str(cell) for cell in cells]
    return found if table.is_ours else list(map(str.strip, found))


def id_texts(table: RawTable, field: str) -> Sequence[str]:
    """A field's ids, with "" where there is none."""
    if table.is_ours:
        return texts(table, field)
    if table.is_response:
        return [id_text(cell).strip() for cell in table.columns[field]]
    ids = texts(table, field)
    if not NO_ID.isdisjoint(ids):
        ids = list(map(id_text, ids))
    if all(_WHOLE.fullmatch(id) for id in ids if id):  # a file that pandas wrote from floats
        return [id.removesuffix(".0") for id in ids]
    return ids


def is_rounded(id: str) -> bool:
    return bool(_ROUNDED.fullmatch(id))


def _without_rounded(table: RawTable, field: str) -> tuple[Sequence[str], list[str]]:
    """A field's ids. Those that have lost digits may have been different, so they are kept so."""
    ids = id_texts(table, field)
    rounded = set() if table.is_ours else _rounded(ids)
    if not rounded:
        return ids, []
    notice = (
        f"In {quoted(field)}, {quoted(min(rounded))} {ROUNDED}. "
        "Until then each such row counts as a document of its own, and matches no label."
    )
    numbered = zip(ids, table.numbers, strict=True)
    return [f"{id} (row {number})" if id in rounded else id for id, number in numbered], [notice]


def _rounded(ids: Sequence[str]) -> set[str]:
    """A spreadsheet shows a long number as `4.51235E+17`, or keeps 15 digits and adds zeros."""
    if len(ids) > 1 and all(_PADDED.fullmatch(id) for id in ids if id):
        return set(filter(None, ids))
    return set(filter(is_rounded, ids)) if "+" in "".join(ids) else set()


def _with_blanks_named(ids: Sequence[str], table: RawTable) -> Sequence[str]:
    """A blank id becomes the likes of `row 7`. A bare 7 could be another hit's id, or a label's."""
    if all(ids):
        return ids
    taken = set(ids)
    numbered = zip(ids, table.numbers, strict=True)
    return [id or _unlike(f"row {number}", taken) for id, number in numbered]


def _unlike(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "*"
    return name
