"""Where each engine and framework keeps a hit's score and a document's fields.

The same facts say where a paste came from, and what its fields are called in the target.
"""

from collections.abc import Collection
from typing import NamedTuple

from freshness.errors import Question
from freshness.results import Layout
from freshness.values.scores import SCORE_KINDS


class Store(NamedTuple):
    label: str
    score: str = ""  # where its hits keep the score, if that is fixed...
    wrapper: str = ""  # ...and the document's fields
    kinds: tuple[str, ...] = tuple(SCORE_KINDS)  # the score kinds that it can report
    cosine: str = ""  # the scale on which it reports a cosine search, if that is fixed


CODE = Store("your code")  # hits of any shape
QDRANT = Store("Qdrant", "score", "payload.", ("similarity", "l2", "distance"), "cosine")
LUCENE = Store("OpenSearch or Elasticsearch", "_score", "_source.", ("similarity",), "shifted")
MILVUS = Store("Milvus", "distance", "entity.", ("similarity", "squared-l2", "distance"), "cosine")
POSTGRES = Store("PostgreSQL")
WEAVIATE = Store("Weaviate", wrapper="properties.")
LANGCHAIN = Store("LangChain", "1", "0.metadata.")
LLAMAINDEX = Store("LlamaIndex", "score", "node.metadata.")
HAYSTACK = Store("Haystack", "score", "meta.")

# What comes before a metadata field when a framework writes it to an engine.
METADATA = {
    LANGCHAIN: {QDRANT: "metadata.", LUCENE: "metadata.", POSTGRES: "cmetadata.", MILVUS: ""},
    LLAMAINDEX: {QDRANT: "", LUCENE: "metadata.", POSTGRES: "metadata_.", MILVUS: ""},
    HAYSTACK: {QDRANT: "meta.", LUCENE: "", POSTGRES: "meta.", MILVUS: ""},
}
_PREFIXES = sorted({prefix for row in METADATA.values() for prefix in row.values() if prefix})


class Origin(NamedTuple):
    """What a paste shows of its source."""

    store: Store | None = None
    wrapper: str = ""  # what comes before a document's fields in the paste


def origin_of(layout: Layout, fields: Collection[str]) -> Origin:
    paths = [date.path for date in layout.dates] or list(fields)

    def wrapped(wrapper: str) -> bool:
        return any(path.startswith(wrapper) for path in paths)

    for store in (QDRANT, LUCENE, MILVUS, WEAVIATE, *METADATA):
        if wrapped(store.wrapper):
            return Origin(store, store.wrapper)
    if "page_content" in fields and wrapped("metadata."):  # documents, not pairs with a score
        return Origin(LANGCHAIN, "metadata.")
    if "sparse_embedding" in fields:  # Document.to_dict() lifts the metadata to the top
        return Origin(HAYSTACK)
    if layout.score == LUCENE.score:
        return Origin(LUCENE)
    return Origin(None, next(filter(wrapped, _PREFIXES), ""))


def stored_path(path: str, origin: Origin, target: Store, under: str | None) -> str:
    """What the target calls a pasted field. `under` is the user's word on where fields are kept."""
    if target is CODE:
        return path
    if origin.wrapper and not path.startswith(origin.wrapper):
        return path  # no field of the document, so nothing is known of it
    name = path.removeprefix(origin.wrapper)
    if target in METADATA:  # an adapter's paths start inside the metadata
        return name.removeprefix(METADATA[target].get(origin.store or CODE, ""))
    return _prefix(origin, target, under) + name


def typed_path(path: str, target: Store, under: str | None) -> str:
    """What the target calls a field that the user named, and that no paste shows."""
    name = path.removeprefix(target.wrapper)
    if under is None or target is CODE or target in METADATA:
        return name
    return _as_prefix(under) + name.removeprefix(_as_prefix(under))


def _prefix(origin: Origin, engine: Store, under: str | None) -> str:
    if under is not None:
        return _as_prefix(under)
    if origin.store in METADATA:
        return METADATA[origin.store][engine]
    if origin.store or not origin.wrapper:
        return ""
    if engine is POSTGRES:  # rows with a JSON column look like this
        return origin.wrapper
    raise Question(
        f"The paste has its fields under {origin.wrapper[:-1]}, which may be only how they were "
        f"printed. Where does {engine.label} store them?",
        "stored_under",
        {prefix[:-1] or "none": _place(prefix, engine) for prefix in _places(origin, engine)},
    )


def _places(origin: Origin, engine: Store) -> list[str]:
    return sorted({"", origin.wrapper, *(row[engine] for row in METADATA.values())})


def _place(prefix: str, engine: Store) -> str:
    place = f"Under {prefix[:-1]}" if prefix else "At the top level"
    users = [framework.label for framework, row in METADATA.items() if row[engine] == prefix]
    return f"{place}, as in {' and '.join(users)}" if users else place


def _as_prefix(under: str) -> str:
    return "" if under == "none" else under.removesuffix(".") + "."
