"""What an export must know of the user's index. The command's options and the form derive here."""

from dataclasses import dataclass

from freshness.options import declared, option
from freshness.values.dates import TICKS
from freshness.values.scores import KIND_LABELS

STORAGES = {"iso": "ISO date"} | {unit: f"Epoch {unit}" for unit in TICKS}


@dataclass(frozen=True)
class ExportOptions:
    """Each option as the user typed it. None or blank means as pasted, or else the default."""

    date_field: str | None = option("Date fields", "Comma-separated; a hit takes its first.")
    date_storage: str | None = option("Dates stored as", "How the index holds dates.", STORAGES)
    score_field: str | None = option("Score field", "For Python: where a hit keeps its score.")
    score_kind: str | None = option("Score kind", "What the search reports.", KIND_LABELS)
    depth: str | None = option("Depth", "How many hits to fetch and re-rank.")
    evergreen: str | None = option("Evergreen", "A field, such as pinned, or doc_type=faq,policy.")
    collection: str | None = option("Collection", "The collection, index or table to search.")
    vector_field: str | None = option("Vector field", "The field or column that holds vectors.")
    now: str | None = option("Pinned time", "For tests. Without it, each query reads the clock.")


EXPORT_OPTIONS = declared(ExportOptions)
