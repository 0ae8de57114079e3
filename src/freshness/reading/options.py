"""What the user can say about how to read their input, and how much of it we take."""

from dataclasses import dataclass
from typing import NamedTuple

from freshness.errors import FreshnessError
from freshness.options import declared, option
from freshness.values.scores import KIND_LABELS

MAX_DEPTH = 100
MAX_FIELDS = 10_000
TOO_DEEP = f"The input is nested more than {MAX_DEPTH} levels deep, which is over the limit"


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left blank is worked out from the input."""

    score_field: str | None = option("Score", "The field that holds the score.")
    score_kind: str | None = option("Score kind", f"One of {', '.join(KIND_LABELS)}.", KIND_LABELS)
    date_field: str | None = option("Date", "Fields, with commas; a row takes the first it has.")
    age_field: str | None = option("Age", "The field that holds an age, in place of a date.")
    query_field: str | None = option("Query", "The field that tells queries apart, or none.")
    doc_field: str | None = option("Document", "The field naming a chunk's document, or none.")
    id_field: str | None = option("Id", "The field that identifies a hit, or none.")
    title_field: str | None = option("Title", "The field to show for a hit, or none.")
    date_format: str | None = option(
        "Date format", "day-first, month-first, serial, seconds, milliseconds, or like %d.%m.%Y."
    )
    decimal: str | None = option("Decimal mark", "point or comma.")
    sheet: str | None = option("Sheet", "The sheet of a workbook that holds the results.")
    encoding: str | None = option("Encoding", "The file's encoding, such as cp1252.")
    now: str | None = option("Reference time", "When ages count from, if a row has no query_time.")
    evergreen: str | None = option(
        "Evergreen", "Rows that never decay: a field such as pinned, or doc_type=faq,policy."
    )


READ_OPTIONS = declared(ReadOptions)


class Limits(NamedTuple):
    rows: int
    bytes: int
    advice: str = "Split it into smaller parts."

    def check_size(self, n_bytes: int, what: str = "The input") -> None:
        if n_bytes > self.bytes:
            size = f"{self.bytes / 1e9:g} GB" if self.bytes >= 1e9 else f"{self.bytes / 1e6:g} MB"
            raise FreshnessError(f"{what} is over the limit of {size}. {self.advice}")

    def check_rows(self, rows: int) -> None:
        if rows > self.rows:
            raise FreshnessError(
                f"The input is over the limit of {self.rows:,} rows. {self.advice}"
            )

    def check_shape(self, rows: int, columns: int) -> None:
        """Blank cells cost memory too, so a small but sparse input can be too large."""
        if columns > MAX_FIELDS or rows * columns > self.rows * 50:
            raise FreshnessError(
                f"With {columns:,} fields, the input is over the limit of {MAX_FIELDS:,} fields "
                f"and {self.rows * 50:,} cells. Leave out the fields that ranking does not need."
            )


PAGE_LIMITS = Limits(250_000, 50 * 10**6, "The command `freshness rerank` takes more.")
COMMAND_LIMITS = Limits(2_000_000, 10**9)
