"""Finding the hits in a tree by their shape, and spreading their fields into columns."""

from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.reading import names
from freshness.reading.options import MAX_DEPTH, TOO_DEEP, Limits
from freshness.reading.prints import embedded
from freshness.reading.sheet import Sheet, unused

_CONTEXT = names.QUERY_ID + names.QUERY + names.QUERY_TIME + names.EXPECTED
_LEFT_OUT = frozenset(names.NOISE + names.VECTOR)


class Group(NamedTuple):
    """One query's hits, with what the objects around them say about the query."""

    name: str
    hits: list[Any]
    context: dict[str, Any]
    leaders: list[int] | None = None  # where each document's chunks begin, if grouped by document


def is_hit(node: Any, score: str) -> bool:
    """An object with a score, a (document, score) pair, or a database row."""
    if isinstance(node, dict):
        return _has_score(node, score, 2) and (
            "adjusted" in node or not (_holds_hits(node, score) or _is_by_id(node, score))
        )
    if not isinstance(node, list) or not any(isinstance(cell, float | int) for cell in node):
        return False
    return any(isinstance(cell, dict | str) for cell in node) and not any(
        isinstance(cell, dict) and _has_score(cell, score, 1) for cell in node[len(node) == 2 :]
    )


def _has_score(node: dict[str, Any], score: str, levels: int) -> bool:
    return any(
        levels > 1 and _has_score(value, score, levels - 1)
        if isinstance(value, dict)
        else not isinstance(value, list) and (name == score or names.is_score(name))
        for name, value in node.items()
    )


def _holds_hits(node: dict[str, Any], score: str) -> bool:
    """Vespa's root has a relevance of its own, but it is the children that are hits."""
    inner = (v for k, v in node.items() if isinstance(v, dict) and names.key(k) in names.HITS)
    return any(
        isinstance(value, list)
        and names.key(name) in names.HITS
        and any(isinstance(one, dict) and _has_score(one, score, 2) for one in value)
        for each in (node, *inner)
        for name, value in each.items()
    )


def _is_by_id(node: dict[str, Any], score: str) -> bool:
    """Hits keyed by their ids, as code that fuses rankings keeps them."""
    return len(node) > 1 and all(
        isinstance(value, dict)
        and names.key(key) not in names.PAYLOAD
        and " " not in key
        and str(value.get("id", key)) == key
        and _has_score(value, score, 1)
        and not _holds_hits(value, score)
        for key, value in node.items()
    )


def find_groups(node: Any, name: str, score: str, depth: int = 0) -> list[Group]:
    if depth > MAX_DEPTH:
        raise FreshnessError(TOO_DEEP)
    if isinstance(node, dict):
        return _in_object(node, name, score, depth)
    if not isinstance(node, list):
        return []
    if node and isinstance(node[0], str):  # older Milvus clients print hits within strings
        node = [_unquoted(each) for each in node]
    if len(node) > 1 and isinstance(node[0], list) and _is_header(node[0]):
        return [Group(name, _records(node[0], node[1:]), {})]
    if not node or any(is_hit(each, score) for each in node):
        return [Group(name, node, {})]
    nested = (each for each in node if isinstance(each, dict | list))
    return [
        group
        for each in nested
        # A search that failed keeps its place in a batch, or later queries would be renumbered.
        for group in find_groups(each, name, score, depth + 1)
        or [Group(name, [], {})] * ("error" in each)
    ]


def _unquoted(node: Any) -> Any:
    if isinstance(node, str) and node.startswith(("id: ", "[{", "['id: ", '["id: ')):
        return embedded(node if node[0] == "[" else f"{{{node}}}")
    return node


def _is_header(row: list[Any]) -> bool:
    return all(isinstance(cell, str) for cell in row) and any(map(names.is_score, row))


def _records(header: list[Any], rows: list[Any]) -> list[Any]:
    if any(not isinstance(row, list) or len(row) != len(header) for row in rows):
        raise FreshnessError(f"Not every row has the {len(header)} cells that the header names")
    return [dict(zip(header, row, strict=True)) for row in rows]


def _in_object(node: dict[str, Any], name: str, score: str, depth: int) -> list[Group]:
    if _is_by_id(node, score):
        return [Group(name, [{"id": key} | hit for key, hit in node.items()], {})]
    groups = _from_columns(node, name)
    if not groups:
        keyed = all(isinstance(value, list) for value in node.values())
        keyed = keyed and not any(names.key(key) in names.HITS for key in node)
        found = {
            key: inner
            for key, value in node.items()
            if names.key(key) not in _LEFT_OUT or keyed
            if (inner := find_groups(value, "", score, depth + 1))
        }
        full = {key: inner for key, inner in found.items() if any(g.hits for g in inner)}
        if not keyed:
            found = full or {k: v for k, v in found.items() if names.key(k) in names.HITS}
        if "groups" in found:  # one query's hits by document, perhaps beside the same in one list
            by_document = found.pop("groups")
            found = found or {"groups": [_merged(by_document)]}
        for key, inner in found.items():
            label = key if len(found) > 1 or " " in key else ""
            for group in inner:
                path = " / ".join(filter(None, (name, label, group.name)))
                groups.append(group._replace(name=path))
    context = {
        key: value
        for key, value in node.items()
        if names.key(key) in _CONTEXT
        and (not isinstance(value, dict | list) or names.key(key) in names.EXPECTED)
    }
    return [group._replace(context=context | group.context) for group in groups]


def _merged(groups: list[Group]) -> Group:
    hits: list[Any] = []
    leaders = []
    for group in groups:
        leaders += [len(hits)] * bool(group.hits)
        hits += group.hits
    return Group("", hits, {}, leaders)


def _from_columns(node: dict[str, Any], name: str) -> list[Group]:
    """Hits given field by field, as Chroma and pandas do, perhaps with a list for each query."""
    header, rows = node.get("columns"), node.get("data")
    if isinstance(header, list) and isinstance(rows, list) and _is_header(header):
        return [Group(name, _records(header, rows), {})]
    if not any(names.is_score(names.PLURALS.get(key, key)) for key in node):
        return []
    columns = {
        names.PLURALS.get(key, key): list(value.values()) if isinstance(value, dict) else value
        for key, value in node.items()
        if (isinstance(value, list) and key != "included" and names.key(key) not in _LEFT_OUT)
        or (isinstance(value, dict) and all(map(str.isdecimal, value)))
    }
    scores = next((cells for key, cells in columns.items() if names.is_score(key)), None)
    if not scores or isinstance(scores[0], dict) or is_hit(scores[0], ""):
        return []
    columns = {key: cells for key, cells in columns.items() if cells}
    if not isinstance(scores[0], list):
        return [Group(name, _across(columns), {})]
    return [Group(name, _across(batch), {}) for batch in _across(columns)]


def _across(columns: dict[str, Any]) -> list[dict[str, Any]]:
    columns = {key: cells for key, cells in columns.items() if isinstance(cells, list)}
    if len(set(map(len, columns.values()))) > 1:
        lengths = ", ".join(f"{quoted(key)} has {len(cells)}" for key, cells in columns.items())
        raise FreshnessError(f"The response's lists differ in length: {lengths[:200]}")
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def to_fields(sheet: Sheet, groups: list[Group], limits: Limits) -> Sheet:
    hits: list[Any] = []
    sheet.queries = {}
    empty = []
    for number, group in enumerate(groups, 1):
        name = unused(group.name or str(number) * (len(groups) > 1), sheet.queries)
        if not group.hits:
            empty.append(name)
            continue
        sheet.queries[name] = range(len(hits), len(hits) + len(group.hits))
        records = (dict(_positions(hit)) if isinstance(hit, list) else hit for hit in group.hits)
        hits += [group.context | hit if isinstance(hit, dict) else {} for hit in records]
        limits.check_rows(len(hits))
    if empty:
        sheet.notices.append(f"Queries without hits are left out: {quoted(', '.join(empty))}.")
    sheet.leaders = groups[0].leaders if len(groups) == 1 else None
    sheet.numbers = range(1, len(hits) + 1)
    spread(sheet, "", hits, limits)
    return sheet


def _positions(cells: list[Any]) -> Iterator[tuple[str, Any]]:
    return ((str(place), cell) for place, cell in enumerate(cells))


def spread(sheet: Sheet, path: str, cells: Sequence[Any], limits: Limits, depth: int = 0) -> None:
    """Add a column to the sheet or, where its cells are objects, a column for each field."""
    if depth > MAX_DEPTH:
        raise FreshnessError(TOO_DEEP)
    if names.key(path) in names.PAYLOAD:  # stores often keep these as a string of JSON
        cells = [embedded(c) if isinstance(c, str) and c.startswith("{") else c for c in cells]
    kinds = set(map(type, cells))
    if list in kinds:
        cells = list(map(_tidy, cells))
    if dict not in kinds:
        sheet.columns[unused(path, sheet.columns)] = cells
        return
    if kinds - {dict, type(None)}:
        rest = [None if isinstance(cell, dict) or cell == "" else cell for cell in cells]
        if any(cell is not None for cell in rest):
            sheet.columns[path] = rest
    records = cells if kinds == {dict} else [c if isinstance(c, dict) else {} for c in cells]
    keys = dict.fromkeys(key for record in records for key in record)
    limits.check_shape(len(cells), len(sheet.columns) + len(keys))
    for key in keys:
        inner = list(map(dict.get, records, repeat(key)))
        if key == "relationships":  # LlamaIndex: of all the related nodes, just the source's id
            key, inner = "relationships.source", list(map(_source_id, inner))
        empty = key != "age_days" and all(cell is None or cell == [] for cell in inner)
        if names.key(key) not in _LEFT_OUT and not empty:
            spread(sheet, f"{path}.{key}" if path else key, inner, limits, depth + 1)


def _source_id(related: Any) -> Any:
    source = related.get("source", related.get("1")) if isinstance(related, dict) else None
    return source.get("node_id") if isinstance(source, dict) else related or None


def _tidy(cell: Any) -> Any:
    """Elasticsearch's `fields` puts each single value in a list."""
    if isinstance(cell, list) and len(cell) == 1 and not isinstance(cell[0], dict | list):
        return cell[0]
    return None if cell == [] else cell
