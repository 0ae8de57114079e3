"""Rankings as CSV, Markdown, JSON and JSON Lines, all of which the reader takes back."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from types import SimpleNamespace
from typing import Any

from freshness.ranking import Ranking
from freshness.results import Results

Rankings = Mapping[str, Ranking[int]]
Block = dict[str, Sequence[Any]]

_BLOCK = 1000  # rows at a time: few enough to stay in the processor's cache
_MARKUP = re.compile(r"[\\`*\[\]<>|&~]|(?<!\w)_|_(?!\w)")
_LIVE = r"'*+[=+\-@\s]"  # how a formula may start, after any apostrophes of the text's own
_NEEDS_GUARD = re.compile(rf"(?!-\d+(?:\.\d+)?(?:[eE][+-]?\d+)?\Z){_LIVE}")
_ANY_LIVE = re.compile("\0" + _LIVE)
_GUARDED = re.compile("'" + _LIVE)


def blocks(results: Results, rankings: Rankings, top: int | None = None) -> Iterator[Block]:
    """The output's columns, a block of rows at a time, each query in its new order."""
    named = any(results.queries)
    for queries, ranks, rows, originals, factors, adjusted in _placed(rankings, top):
        pick = _picker(rows)
        block: Block = {"query_id": queries} if named else {}
        if results.query_texts:
            block["query"] = [results.query_texts.get(query, "") for query in queries]
        block |= {
            "id": pick(results.ids),
            "title": pick(results.titles),
            "rank": ranks,
            "original_rank": originals,
            "score": pick(results.scores),
            "age_days": [0.0 if age and age < 0 else age for age in pick(results.ages)],
            "factor": factors,
            "adjusted": adjusted,
        }
        labels = results.documents, results.evergreen, results.grades
        for name, cells in zip(("doc_id", "evergreen", "relevance"), labels, strict=True):
            if cells:
                block[name] = pick(cells)
        for name, cells in results.extra.items():
            while name in block:
                name = f"input_{name}"
            block[name] = pick(cells)
        yield block


def _picker(rows: Sequence[int]) -> Callable[[Sequence[Any]], Sequence[Any]]:
    """Picks rows from any column. In one C loop the cache misses overlap, which halves the time."""
    return itemgetter(*rows) if len(rows) > 1 else itemgetter(slice(rows[0], rows[0] + 1))


def _placed(rankings: Rankings, top: int | None) -> Iterator[list[list[Any]]]:
    """What the rankings add to the rows. Long queries are split, and short ones gathered."""
    columns: list[list[Any]] = [[] for _ in range(6)]
    for query, ranking in rankings.items():
        order = ranking.order[:top]
        sources: list[Sequence[Any]] = [ranking.hits, ranking.original_ranks]
        sources += ranking.factors, ranking.adjusted
        for start in range(0, len(order), _BLOCK):
            places = order[start : start + _BLOCK]
            pick = _picker(places)
            columns[0] += [query] * len(places)
            columns[1] += range(start + 1, start + len(places) + 1)
            for column, source in zip(columns[2:], sources, strict=True):
                column += pick(source)
            if len(columns[0]) >= _BLOCK:
                yield columns
                columns = [[] for _ in columns]
    if columns[0]:
        yield columns


def _text(cell: Any) -> str:
    if isinstance(cell, list | dict | bool):
        return json.dumps(cell, ensure_ascii=False)
    return "" if cell is None else str(cell)


def _guarded(cells: Sequence[Any]) -> Sequence[Any]:
    """With an apostrophe before any text that a spreadsheet would run as a formula."""
    kinds = set(map(type, cells))
    if kinds <= {int, float, type(None)}:
        return cells
    cells = cells if kinds == {str} else list(map(_text, cells))
    if not _ANY_LIVE.search("\0" + "\0".join(cells)):
        return cells
    return ["'" + cell if _NEEDS_GUARD.match(cell) else cell for cell in cells]


def unguarded(cells: Sequence[str]) -> Sequence[str]:
    """The cells as they were before `_guarded`."""
    if "\0'" not in "\0" + "\0".join(cells):
        return cells
    return [cell[1:] if _GUARDED.match(cell) else cell for cell in cells]


def _csv(columns: Iterable[Sequence[Any]]) -> str:
    lines: list[str] = []
    # Before Python 3.13 the writer quotes a carriage return only if its own lines end with one.
    writer = csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n")
    writer.writerows(zip(*map(_guarded, columns), strict=True))
    return "\n".join([line[:-2] for line in lines]) + "\n"


def write_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """CSV that is safe to open in a spreadsheet. None is a blank cell."""
    return _csv(zip(header, *rows, strict=True))


def csv_pieces(results: Results, rankings: Rankings, top: int | None = None) -> Iterator[str]:
    for place, block in enumerate(blocks(results, rankings, top)):
        if not place:
            yield write_table(list(block), [])
        yield _csv(block.values())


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
        yield "," * bool(place) + "\n  " + ",\n  ".join(objects)
    yield f'\n], "notices": {json.dumps(list(notices))}}}\n'


def to_csv(results: Results, rankings: Rankings, top: int | None = None) -> str:
    return "".join(csv_pieces(results, rankings, top))


def to_markdown(results: Results, rankings: Rankings, top: int | None = None) -> str:
    def line(cells: Iterable[Any]) -> str:
        texts = (_MARKUP.sub(r"\\\g<0>", " ".join(_text(cell).split())) for cell in cells)
        return f"| {' | '.join(texts)} |\n"

    lines: list[str] = []
    for block in blocks(results, rankings, top):
        lines += [] if lines else [line(block), line(["---"] * len(block))]
        lines += map(line, zip(*map(_guarded, block.values()), strict=True))
    return "".join(lines)
