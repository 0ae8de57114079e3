"""What the user can say about how to read their input."""

from dataclasses import dataclass

from freshness.options import declared, option
from freshness.values.dates import Moment
from freshness.values.scores import KIND_LABELS

INPUT_FORMATS = {
    "csv": "CSV",
    "tsv": "TSV",
    "markdown": "a Markdown table",
    "psql": "a psql table",
    "box": "a boxed table",
    "typed": "typed rows",
    "xlsx": "an xlsx workbook",
    "json": "JSON",
    "jsonl": "JSON Lines",
    "print": "a print",
    "labelled": "labelled lines",
}


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left blank is worked out from the input. Stored sessions hold these names."""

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
    now: Moment | None = option(  # noqa: RUF009
        "Reference time", "When ages count from, if a row has no query time."
    )
    evergreen: str | None = option(
        "Evergreen", "Rows that never decay: a field such as pinned, or doc_type=faq,policy."
    )
    query_time_field: str | None = option(
        "Query time", "The field that holds when each query was asked, or none."
    )
    input_format: str | None = option(
        "Format", f"One of {', '.join(INPUT_FORMATS)}.", INPUT_FORMATS
    )


READ_OPTIONS = declared(ReadOptions)
