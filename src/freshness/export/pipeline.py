"""What the user can say about their pipeline. The command's options and the form derive here."""

from dataclasses import dataclass

from freshness.errors import FreshnessError, quoted
from freshness.export.scales import ENGINE_SCORES, PASTED_SCALES
from freshness.options import declared, option
from freshness.values.date_forms import TICKS
from freshness.values.scores import KIND_LABELS

STORAGES = {"iso": "ISO date"} | {unit: f"Epoch {unit}" for unit in TICKS}
SEARCHES = {
    "own": "My own search",
    "hybrid": "My own hybrid search",
    "nearest": "A plain vector search, written for me",
}
PLACES = {"engine": "The engine, where that is exact", "python": "Python"}


@dataclass(frozen=True)
class ExportOptions:
    """Each option as the user typed it. None or blank means as pasted, or else the default."""

    search: str | None = option("Search", "The search whose hits are decayed.", SEARCHES)
    collection: str | None = option("Collection", "The collection, index or table to search.")
    vector_field: str | None = option("Vector field", "For a plain vector search.")
    depth: str | None = option("Depth", "How many hits to fetch and re-rank.")
    date_field: str | None = option("Date fields", "Comma-separated; a hit takes its first.")
    date_storage: str | None = option("Dates stored as", "How the index holds dates.", STORAGES)
    stored_under: str | None = option(
        "Fields stored under", "The key that holds a document's fields, such as meta, or none."
    )
    field_types: str | None = option(
        "Field types", "Of a policy's fields, such as pinned=bool, level=number, expires=iso."
    )
    evergreen: str | None = option("Evergreen", "A field, such as pinned, or doc_type=faq,policy.")
    score_field: str | None = option("Score field", "For code and SQL: where a hit has its score.")
    score_kind: str | None = option("Score kind", "What the search reports.", KIND_LABELS)
    engine_score: str | None = option(
        "Target's scores", "What the target reports, if the paste is from elsewhere.", ENGINE_SCORES
    )
    pasted_scale: str | None = option(
        "Pasted scores", "Their scale, if the target reports another.", PASTED_SCALES
    )
    rank_in: str | None = option("Rank in", "Where the decay is worked out.", PLACES)
    now: str | None = option("Pinned time", "For tests. Without it, each query reads the clock.")

    def given(self) -> dict[str, str]:
        """The options that are not blank, each checked against its choices."""
        given = {}
        for name, label, _, choices in EXPORT_OPTIONS:
            if value := (getattr(self, name) or "").strip():
                if choices and value not in choices:
                    known = ", ".join(choices)
                    raise FreshnessError(f"{label}: {quoted(value)} is not one of {known}", name)
                given[name] = value
        return given


EXPORT_OPTIONS = declared(ExportOptions)
