"""Which fields say what a hit is: its id, its document and its title."""

from collections.abc import Collection

from freshness.reading import engines, vocabulary
from freshness.reading.cell_shapes import is_number, is_yes_or_no
from freshness.reading.raw_table import INDEX
from freshness.reading.roles.rivals import Candidates


def find_id(fields: Candidates, taken: Collection[str]) -> str:
    if (given := fields.one_given("id_field")) is not None:
        return given
    ids = sorted(fields.named(vocabulary.ID), key=vocabulary.stored_depth)
    if own := [name for name in ids if not vocabulary.owner(name)]:
        return own[0]
    if document := fields.best_named(vocabulary.DOCUMENT):
        return document
    if len({vocabulary.owner(name) for name in ids}) > 1:
        raise fields.ask("the id", "id_field", ids)
    numbered = [name for name in fields.unnamed[:1] if name in fields.unnamed_numbers]
    index = [INDEX] if INDEX in fields.names and fields.table.is_response else []
    return next((name for name in ids + numbered + index if name not in taken), "")


def find_document(fields: Candidates) -> str:
    if (given := fields.one_given("doc_field")) is not None:
        return given
    if named := fields.best_named(vocabulary.DOCUMENT):
        return named
    if not fields.table.is_response:
        return ""
    # Frameworks record a chunk's file or address. A `source` such as "wiki" is not that.
    for name in fields.named(vocabulary.LOCATION):
        if all("/" in str(cell) or "." in str(cell) for cell in fields.samples[name]):
            return name
    return next((name for name in fields.names if name.endswith(engines.SOURCE_NODE)), "")


def find_title(fields: Candidates, taken: Collection[str]) -> str:
    """A field named like a title, or else the table's column with the most text."""
    if (given := fields.one_given("title_field")) is not None:
        return given
    named = fields.named((*vocabulary.TITLE, "question", "prompt"))
    if title := next((name for name in named if name not in taken or _is_title(name)), ""):
        return title

    def length(name: str) -> int:
        texts = (cell for cell in fields.samples[name] if isinstance(cell, str))
        words = [text for text in texts if not is_number(text) and not is_yes_or_no(text)]
        is_category = len(words) >= 5 * len(set(words))
        is_remark = 2 * len(words) < min(len(fields.table.numbers), 50)  # most rows have none
        return 0 if is_category or is_remark else sum(map(len, words))

    pool = fields.unnamed if fields.table.is_response else fields.names
    return max((n for n in pool if n not in taken and length(n)), key=length, default="")


def _is_title(name: str) -> bool:
    """Such a field stays the title even if it is also the id."""
    return vocabulary.key(name) in vocabulary.TITLE
