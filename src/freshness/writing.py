"""Rankings as CSV, Markdown, JSON and JSON Lines, all of which the reader takes back."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from freshness.csv_text import cell_text, csv_lines
from freshness.ranking import Ranking
from freshness.results import Results
from freshness.values.fields import picker

Rankings = Mapping[str, Ranking[int]]
Block = dict[str, Sequence[Any]]  # some rows of the output, by column

COMPUTED = ("rank", "original_rank", "pinned_rank", "factor", "adjusted", "rule", "outdated")

_BLOCK = 1000  # rows at a time: few enough to stay in the processor's cache
_MARKUP = re.compile(r"[\\`*\[\]<>|&~]|(?<!\w)_|_(?!\w)")


def blocks(
    results: Results, rankings: Rankings, top: int | None = None, pinned: Rankings | None = None
) -> Iterator[Block]:
    """The output's columns, a block of rows at a time, each query in its new order."""
    labels = {
        "doc_id": results.documents,
        "evergreen": results.evergreen,
        "relevance": results.grades,
    }
    for ranked in _ranked_blocks(rankings, top, pinned):
        queries, pick = ranked.pop("query"), picker(ranked.pop("row"))
        block: Block = {"query_id": queries} if any(results.queries) else {}
        if results.query_texts:
            block["query"] = [results.query_texts.get(query, "") for query in queries]
        block |= {"id": pick(results.ids), "title": pick(results.titles)}
        block |= {name: ranked.pop(name) for name in COMPUTED[:3] if name in ranked}
        block["score"] = pick(results.scores)
        block["age_days"] = [0.0 if age and age < 0 else age for age in pick(results.ages)]
        block |= ranked
        block |= {name: pick(cells) for name, cells in labels.items() if cells}
        for name, cells in results.extra.items():
            while name in block:
                name = f"input_{name}"
            block[name] = pick(cells)
        yield block


def _ranked_blocks(
    rankings: Rankings, top: int | None, pinned: Rankings | None
) -> Iterator[dict[str, list[Any]]]:
    """What the rankings add to the rows. Long queries are split, and short ones gathered."""
    block: dict[str, list[Any]] = {}
    for query, ranking in rankings.items():
        order, columns = ranking.order[:top], _columns(ranking, pinned[query] if pinned else None)
        for start in range(0, len(order), _BLOCK):
            places = order[start : start + _BLOCK]
            pick = picker(places)
            block.setdefault("query", []).extend([query] * len(places))
            block.setdefault("rank", []).extend(range(start + 1, start + len(places) + 1))
            for name, cells in columns.items():
                block.setdefault(name, []).extend(pick(cells))
            if len(block["row"]) >= _BLOCK:
                yield block
                block = {}
    if block:
        yield block


def _columns(ranking: Ranking[int], pinned: Ranking[int] | None) -> Block:
    """One ranking's columns, in input order."""
    rows = range(len(ranking.hits))
    columns: Block = {"row": ranking.hits, "original_rank": ranking.original_ranks}
    if pinned is not None:
        ranks = {row: rank for rank, row in enumerate(pinned.order, 1)}
        columns["pinned_rank"] = list(map(ranks.get, rows))
    columns |= {"factor": ranking.factors, "adjusted": ranking.adjusted}
    if ranking.setting is not ranking.decay:
        policy, rulings = ranking.policy, ranking.rulings
        if policy.rules:
            names: dict[int | None, str] = {n: str(r.match) for n, r in enumerate(policy.rules)}
            columns["rule"] = [names.get(rule, "") for rule in rulings.rules or [None] * len(rows)]
        if policy.versions or policy.outdated:
            columns["outdated"] = [row in rulings.outdated for row in rows]
    return columns


def write_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """CSV that is safe to open in a spreadsheet. None is a blank cell."""
    return csv_lines(zip(header, *rows, strict=True))


def csv_pieces(
    results: Results, rankings: Rankings, top: int | None = None, pinned: Rankings | None = None
) -> Iterator[str]:
    for place, block in enumerate(blocks(results, rankings, top, pinned)):
        if not place:
            yield write_table(list(block), [])
        yield csv_lines(block.values())


def _objects(results: Results, rankings: Rankings, top: int | None) -> Iterator[list[str]]:
    for block in blocks(results, rankings, top):
        rows = zip(*block.values(), strict=True)
        yield [json.dumps(dict(zip(block, row, strict=True))) for row in rows]


def jsonl_pieces(results: Results, rankings: Rankings, top: int | None = None) -> Iterator[str]:
    return ("\n".join(objects) + "\n" for objects in _objects(results, rankings, top))


def json_pieces(
    results: Results, rankings: Rankings, top: int | None = None, notices: Sequence[str] = ()
) -> Iterator[str]:
    yield '{"results": ['
    for place, objects in enumerate(_objects(results, rankings, top)):
        yield (",\n  " if place else "\n  ") + ",\n  ".join(objects)
    yield f'\n], "notices": {json.dumps(list(notices))}}}\n'


def to_csv(
    results: Results, rankings: Rankings, top: int | None = None, pinned: Rankings | None = None
) -> str:
    """`pinned` are the same queries under another setting, whose ranks go beside these."""
    return "".join(csv_pieces(results, rankings, top, pinned))


def to_markdown(
    results: Results, rankings: Rankings, top: int | None = None, pinned: Rankings | None = None
) -> str:
    """A table for people to read, so its figures are rounded."""
    lines: list[str] = []
    for block in blocks(results, rankings, top, pinned):
        if not lines:
            lines += [_markdown_line(block), _markdown_line(["---"] * len(block))]
        for name in ("score", "age_days", "factor", "adjusted"):
            block[name] = list(map(_figure, block[name]))
        lines += map(_markdown_line, zip(*block.values(), strict=True))
    return "".join(lines)


def _figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"


def _markdown_line(cells: Iterable[Any]) -> str:
    texts = (_MARKUP.sub(r"\\\g<0>", " ".join(cell_text(cell).split())) for cell in cells)
    return f"| {' | '.join(texts)} |\n"
