"""Hits as columns: a column for each field, named by its dotted path."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from freshness.errors import quoted
from freshness.reading import engines, vocabulary
from freshness.reading.formats.hit_shapes import Group, is_left_out
from freshness.reading.formats.parser import embedded
from freshness.reading.limits import Limits, check_depth
from freshness.reading.raw_table import RawTable, SparseColumn, distinct_name
from freshness.steps import Steps, blocks

_FEW_FIELDS = 200  # up to this many, every field gets a full column
_RARE = 0.01  # beyond that, a field on a smaller share of the rows than this gets a sparse one


class _Field(NamedTuple):
    """A field's cells, and the rows that they are on."""

    rows: Sequence[int]
    cells: Sequence[Any]


def from_groups(
    format: str, groups: list[Group], limits: Limits, notices: Sequence[str] = ()
) -> Steps[RawTable]:
    """One table of all the queries' hits."""
    hits: list[dict[str, Any]] = []
    queries: dict[str, Sequence[int]] = {}
    empty = []
    for number, group in enumerate(groups, 1):
        unnamed = str(number) if len(groups) > 1 else ""
        name = distinct_name(group.name or unnamed, queries)
        if not group.hits:
            empty.append(name)
            continue
        queries[name] = range(len(hits), len(hits) + len(group.hits))
        limits.check_rows(queries[name][-1] + 1)
        for block in blocks(group.hits):
            records = map(_as_record, block)
            hits += [group.context | record for record in records] if group.context else records
            yield 1.0
    if empty:
        notices = [*notices, f"Queries without hits are left out: {quoted(', '.join(empty))}."]
    return RawTable(
        format,
        (yield from _flattened({"": hits}, limits)),
        range(1, len(hits) + 1),
        is_response=True,
        queries=queries,
        leaders=groups[0].leaders if len(groups) == 1 else (),
        notices=notices,
    )


def open_json_columns(
    columns: Mapping[str, Sequence[str]], limits: Limits
) -> Steps[dict[str, Sequence[Any]]]:
    """A table's columns, with the likes of a `metadata` column of JSON opened into its fields."""
    packed = {
        name: cells
        for name, cells in columns.items()
        if _is_stored(name) and any(cell.startswith("{") for cell in cells)
    }
    opened: dict[str, Sequence[Any]] = {n: c for n, c in columns.items() if n not in packed}
    for name, cells in (yield from _flattened(packed, limits)).items():
        opened[distinct_name(name, opened)] = cells
    return opened


def _as_record(hit: Any) -> dict[str, Any]:
    """A hit as an object. The cells of a pair or a database row are named by their place."""
    if isinstance(hit, list):
        return {str(place): cell for place, cell in enumerate(hit)}
    return hit if isinstance(hit, dict) else {}


def _is_stored(path: str) -> bool:
    return vocabulary.key(path) in engines.STORED


def _flattened(
    columns: Mapping[str, Sequence[Any]], limits: Limits
) -> Steps[dict[str, Sequence[Any]]]:
    fields: dict[str, _Field] = {}
    length = 0
    for name, cells in columns.items():
        length = len(cells)
        for leaf in _leaves(name, _Field(range(length), cells), 0):
            if leaf:
                fields[distinct_name(leaf[0], fields)] = leaf[1]
                limits.check_shape(len(fields), 0)
            yield 1.0
    fewest = length * _RARE if len(fields) > _FEW_FIELDS else 0
    full = sum(len(field.rows) >= fewest for field in fields.values())
    limits.check_shape(len(fields), full * length)
    return {path: _column(field, length, fewest) for path, field in fields.items()}


def _column(field: _Field, length: int, fewest: float) -> Sequence[Any]:
    if len(field.rows) == length:
        return field.cells
    sparse = SparseColumn(dict(zip(*field, strict=True)), length)
    return sparse if len(field.rows) < fewest else list(sparse)


def _leaves(path: str, field: _Field, depth: int) -> Iterator[tuple[str, _Field] | None]:
    """The field itself or, where it holds objects, each field within. None is just a pause."""
    check_depth(depth)
    rows, cells = field
    if _is_stored(path) and str in map(type, cells):  # often kept as a string of JSON
        parsed: list[Any] = []
        for block in blocks(cells):
            parsed += map(_unpacked, block)
            yield None
        cells = parsed
    kinds = set(map(type, cells))
    if list in kinds:
        cells = list(map(_unboxed, cells))
    if dict not in kinds:
        yield path, _Field(rows, cells)
        return
    if kinds != {dict}:
        others = [None if isinstance(cell, dict) or cell == "" else cell for cell in cells]
        if any(cell is not None for cell in others):
            yield path, _Field(rows, others)
        cells = [cell if isinstance(cell, dict) else {} for cell in cells]
    for key, inner in _members(rows, cells):
        if key == engines.RELATED_NODES:
            key = engines.SOURCE_NODE
            inner = _Field(inner.rows, list(map(engines.source_node_id, inner.cells)))
        if key in engines.TELLTALE_KEYS or (_is_filled(inner) and not is_left_out(key)):
            yield from _leaves(f"{path}.{key}" if path else key, inner, depth + 1)


def _is_filled(field: _Field) -> bool:
    return any(cell is not None and cell != [] for cell in field.cells)


def _members(rows: Sequence[int], records: Sequence[Any]) -> Iterator[tuple[str, _Field]]:
    """Each key of some objects, with its cells."""
    keys = dict.fromkeys(chain.from_iterable(records))
    if len(keys) * len(records) <= 2 * sum(map(len, records)):  # most have most keys
        for key in keys:
            yield key, _Field(rows, list(map(dict.get, records, repeat(key))))
        return
    # Asking every object for every key would take quadratic time where each has keys of its own.
    found: dict[str, dict[int, Any]] = {key: {} for key in keys}
    for row, record in zip(rows, records, strict=True):
        for key, cell in record.items():
            found[key][row] = cell
    for key, cells in found.items():
        yield key, _Field(list(cells), list(cells.values()))


def _unpacked(cell: Any) -> Any:
    return embedded(cell) if isinstance(cell, str) and cell.startswith("{") else cell


def _unboxed(cell: Any) -> Any:
    """A list of one value is that value, and an empty list is a blank."""
    if isinstance(cell, list) and len(cell) == 1 and not isinstance(cell[0], dict | list):
        return cell[0]
    return None if cell == [] else cell
