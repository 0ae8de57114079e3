"""`freshness rerank`."""

import gc
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

from freshness import writing
from freshness.cli.input import input_options, read_input
from freshness.cli.setting import setting_from, setting_options
from freshness.cli.terminal import printable, tell
from freshness.errors import quoted
from freshness.policy import Policy, Setting
from freshness.results import Results
from freshness.values.durations import to_words

_TABLE_ROWS = 1000

EXAMPLES = """\b
Examples:
  freshness rerank results.csv --half-life 60d
  freshness rerank response.json --half-life 1y --floor 0.5 --top 5
  freshness rerank chroma.txt --half-life 60d --score-kind squared-l2
  freshness rerank docs.csv --cost 4% --versions page --rule doc_type=faq:none --periods
  freshness rerank chunks.csv --setting policy.json --one-per-document --top 5
  cat hits.jsonl | freshness rerank - --model step --cutoff 90d --format csv
"""


@click.command(epilog=EXAMPLES)
@setting_options
@input_options
@click.option("--top", type=click.IntRange(min=1), metavar="N", help="Keep each query's best N.")
@click.option("--one-per-document", is_flag=True, help="Keep only each document's best chunk.")
@click.option(
    "--format",
    type=click.Choice(["table", "csv", "json", "jsonl"]),
    default="table",
    show_default=True,
    help="A table is for reading; the others carry every column at full precision.",
)
def command(top: int | None, one_per_document: bool, format: str, **options: Any) -> None:
    """Re-rank search results by score and age.

    FILE is a table (CSV, TSV, xlsx, Markdown, psql) or a search response (JSON, JSON Lines, or
    what Python prints). Give - for standard input.
    """
    # Nothing here makes cycles, and looking through millions of cells for some takes a second.
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    setting = setting_from(options)
    reading = read_input(options)
    results = reading.results
    results.require_fields(setting)
    rankings = {
        query: results.rank(query, setting, one_per_document=one_per_document)
        for query in results.queries
    }
    notices = [*results.unmatched(setting), *_periods(rankings, setting), *_notices(rankings)]
    pieces = {
        "table": _table(results, rankings, top),
        "csv": writing.csv_pieces(results, rankings, top),
        "json": writing.json_pieces(results, rankings, top, reading.notices + notices),
        "jsonl": writing.jsonl_pieces(results, rankings, top),
    }[format]
    out = sys.stdout.buffer
    for piece in map(printable, pieces) if out.isatty() else pieces:
        out.write(piece.encode(errors="backslashreplace"))
    out.flush()
    for notice in notices:
        tell(f"Note: {notice}")


def _periods(rankings: writing.Rankings, setting: Setting) -> list[str]:
    periods = [ranking.period for ranking in rankings.values() if ranking.period]
    if not periods:
        return ["No query names a period."] if Policy.of(setting).periods else []
    read = f"{quoted(periods[0].words)} is read as {periods[0]}."
    if len(rankings) == 1:
        return [f"The query names a period: {read}"]
    return [f"A period is named in {len(periods):,} of {len(rankings):,} queries. {read}"]


def _notices(rankings: writing.Rankings) -> list[str]:
    """Each kind of notice once, however many queries it concerns."""
    if len(rankings) == 1:
        return [notice for ranking in rankings.values() for notice in ranking.notices]
    kinds: dict[str, dict[str, str]] = {}
    for query, ranking in rankings.items():
        for notice in ranking.notices:
            kinds.setdefault(notice.kind, {})[query] = notice
    return [
        f"In {len(found):,} of {len(rankings):,} queries, such as {quoted(query)}: {notice}"
        for found in kinds.values()
        for query, notice in islice(found.items(), 1)
    ]


def _table(results: Results, rankings: writing.Rankings, top: int | None) -> Iterator[str]:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def text(words: str, width: int) -> Text:
        line = Text(printable(" ".join(words[:500].split())))
        line.truncate(width, overflow="ellipsis")
        return line

    console = Console(width=None if sys.stdout.isatty() else 200, color_system=None)
    room = _TABLE_ROWS
    for query, ranking in rankings.items():
        table = Table(
            *(Column(name, justify="right", no_wrap=True) for name in ("Rank", "Was")),
            *(Column(name, overflow="fold") for name in ("Id", "Title")),
            *(
                Column(n, justify="right", no_wrap=True)
                for n in ("Score", "Age", "Factor", "Adjusted")
            ),
            box=box.SIMPLE_HEAD,
            show_edge=False,
            pad_edge=False,
            collapse_padding=True,
        )
        for hit in ranking[: min(top or room, room)]:
            age = "undated" if hit.age_days is None else to_words(hit.age_days)
            table.add_row(
                *map(str, (hit.rank, hit.original_rank)),
                text(results.ids[hit.item], 40),
                text(results.titles[hit.item], 60),
                f"{hit.score:.4g}",
                "evergreen" if hit.evergreen else age + (", outdated" if hit.outdated else ""),
                f"{hit.factor:.4g}",
                f"{hit.adjusted:.4g}",
            )
        with console.capture() as capture:
            if query:
                console.print(text(f"Query: {query} {results.query_texts.get(query, '')}", 200))
            if period := ranking.period:
                console.print(text(f"Period: {period}", 200))
            console.print(table)
        yield capture.get() if room == _TABLE_ROWS else "\n" + capture.get()
        if not (room := room - table.row_count):
            break
    if (total := sum(len(ranking.order[:top]) for ranking in rankings.values())) > _TABLE_ROWS:
        yield f"\nThe first {_TABLE_ROWS:,} of {total:,} rows. --format csv writes them all.\n"
