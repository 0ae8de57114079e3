"""What an export must know of the user's index. The command's options and the form derive here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from freshness.scores import SCORE_KINDS

TICKS = {"seconds": 1, "milliseconds": 10**3, "microseconds": 10**6, "nanoseconds": 10**9}
STORAGES = {"iso": "ISO date"} | {unit: f"Epoch {unit}" for unit in TICKS}


class Option(NamedTuple):
    name: str
    label: str
    help: str
    choices: Mapping[str, str]  # each value's label; empty for free text


def _option(label: str, help: str, choices: Mapping[str, str] | None = None) -> Any:
    return field(default=None, metadata={"label": label, "help": help, "choices": choices or {}})


@dataclass(frozen=True)
class ExportOptions:
    """Each option as the user typed it. None or blank means as pasted, or else the default."""

    date_field: str | None = _option("Date fields", "Comma-separated; a hit takes its first.")
    date_storage: str | None = _option("Dates stored as", "How the index holds dates.", STORAGES)
    score_field: str | None = _option("Score field", "For Python: where a hit keeps its score.")
    score_kind: str | None = _option(
        "Score kind",
        "What the search reports.",
        {name: kind.label for name, kind in SCORE_KINDS.items()},
    )
    depth: str | None = _option("Depth", "How many hits to fetch and re-rank.")
    evergreen: str | None = _option("Evergreen", "A field, such as pinned, or doc_type=faq,policy.")
    collection: str | None = _option("Collection", "The collection, index or table to search.")
    vector_field: str | None = _option("Vector field", "The field or column that holds vectors.")
    now: str | None = _option("Pinned time", "For tests. Without it, each query reads the clock.")


EXPORT_OPTIONS = tuple(Option(one.name, **one.metadata) for one in fields(ExportOptions))
