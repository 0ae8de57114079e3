"""Fields by name: columns out of the caller's dicts or objects, and the words in a name."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import repeat
from operator import attrgetter, is_not, itemgetter
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
Field = str | Callable[[Any], Any]
Fields = Mapping[str, Sequence[Any]]  # an input's columns, by dotted path

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")


class Column(NamedTuple):
    name: str
    cells: Sequence[Any]


def column(items: Sequence[Any], field: Field) -> list[Any]:
    """Each item's value, or None where it has none. A number in a path indexes a sequence."""
    if callable(field):
        return list(map(field, items))
    try:
        return _column_of_alike(items, field)
    except (TypeError, AttributeError, LookupError):
        return [_walk(item, field) for item in items]


def _column_of_alike(items: Sequence[Any], path: str) -> list[Any]:
    """The fast path: one C loop a level, for items shaped like the first. Otherwise it raises."""
    values: Any = items
    for key in path.split("."):
        kind: Any = type(values[0])
        if kind is dict:
            values = list(map(dict.get, values, repeat(key)))
        else:
            values = list(map(_getter(kind, key), values))
    return values  # type: ignore[no-any-return]


@lru_cache(maxsize=256)
def _getter(kind: type, key: str) -> Callable[[Any], Any]:
    if kind in (tuple, list) and key.isdecimal():
        return itemgetter(int(key))
    if issubclass(kind, Mapping) or hasattr(dict, key):  # `items` would find a dict's own method
        return partial(_walk, path=key)
    return attrgetter(key)


def _walk(value: Any, path: str) -> Any:
    while value is not None:
        key, _, rest = path.partition(".")
        if isinstance(value, dict | Mapping):
            if rest and path in value:  # a key with a dot in it
                return value[path]
            value = value.get(key)
        elif key.isdecimal() and isinstance(value, list | tuple):
            value = value[int(key)] if int(key) < len(value) else None
        else:
            value = getattr(value, key, None)
        if not rest:
            break
        path = rest
    return value


def has_values(cells: Sequence[Any]) -> bool:
    return cells[0] is not None or any(map(is_not, cells, repeat(None)))


class ItemFields(Mapping[str, Sequence[Any]]):
    """The caller's items as columns, each gathered when it is asked for.

    A name is a whole path, or one within `home`, the object that holds the items' dates.
    """

    def __init__(self, items: Sequence[Any], home: str = "") -> None:
        self._items, self._home = items, home
        self._homes: Sequence[Any] | None = None
        self.computed: dict[str, Sequence[Any]] = {}  # the columns that callables gave

    def get(self, name: str, default: Any = None) -> Any:
        if name in self.computed:
            return self.computed[name]
        if not self._items:
            return default
        items, key = self._items, name.partition(".")[0]
        at_top = not self._home or _may_have(items, key)
        if at_top and has_values(cells := column(items, name)):
            return cells
        if self._home:
            self._homes = self._homes or column(items, self._home)
            if has_values(self._homes):
                cells = column(self._homes, name)
            else:  # the items are flat, with dots in their keys
                cells = column(items, f"{self._home}.{name}")
            if has_values(cells):
                return cells
        return default

    def __getitem__(self, name: str) -> Sequence[Any]:
        if (cells := self.get(name)) is None:
            raise KeyError(name)
        return cells  # type: ignore[no-any-return]

    def __contains__(self, name: object) -> bool:
        """True also of a field that is there, but holds None in every item."""
        if self.get(str(name)) is not None:
            return True
        return not {name, f"{self._home}.{name}"}.isdisjoint(self)

    def __iter__(self) -> Iterator[str]:
        """The paths of the first few items."""
        return iter({path: None for item in self._items[:20] for path in _paths(item, 3)})

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _may_have(items: Sequence[Any], key: str) -> bool:
    """Rules out an attribute without asking each object, which costs pydantic a microsecond."""
    kind: Any = type(items[0])
    names = _attributes(kind)
    return names is None or key in names or key.startswith("_") or type(items[-1]) is not kind


@lru_cache(maxsize=64)
def _attributes(kind: Any) -> frozenset[str] | None:
    """All that a class's objects can have, if it is a pydantic model that allows no others."""
    if not hasattr(kind, "model_fields") or kind.model_config.get("extra") == "allow":
        return None
    return frozenset([*kind.model_fields, *dir(kind)])


def _paths(value: Any, depth: int) -> Iterator[str]:
    children: Mapping[Any, Any]
    if isinstance(value, Mapping):
        children = value
    elif isinstance(value, tuple):
        children = dict(zip(getattr(value, "_fields", range(4)), value, strict=False))
    elif isinstance(value, str):
        children = {}
    else:
        slots = {name: getattr(value, name, None) for name in getattr(value, "__slots__", ())}
        named = getattr(value, "__dict__", slots)
        children = {name: child for name, child in named.items() if not name.startswith("__")}
    for name, child in children.items():
        inner = list(_paths(child, depth - 1)) if depth > 1 else []
        yield from [f"{name}.{path}" for path in inner] or [str(name)]


def find_field(wanted: str, names: Collection[str]) -> str:
    """A field by its path, or by the end of its path in any case. "" if there is none."""
    if wanted in names:
        return wanted
    ending = "." + wanted.lower()
    return min((name for name in names if f".{name.lower()}".endswith(ending)), key=len, default="")


def find_column(wanted: str, fields: Fields) -> Sequence[Any] | None:
    if isinstance(fields, ItemFields):  # which cannot list its names quickly
        cells: Sequence[Any] | None = fields.get(wanted)
        return cells
    if name := find_field(wanted, fields):
        return fields[name]
    # A field that holds objects was spread over several columns. Any of them shows that it is set.
    inside = f".{wanted.lower()}."
    parts = [cells for name, cells in fields.items() if inside in f".{name.lower()}"]
    rows = zip(*parts, strict=True)
    return [[cell for cell in row if cell is not None] or None for row in rows] if parts else None


def listed(names: Iterable[str], most: int = 40) -> str:
    """Names or values for a message, with control codes escaped."""
    shown = [repr(name)[1:-1][:60] for name in names]
    return ", ".join(shown[:most]) + (", …" if len(shown) > most else "") or "none"


@lru_cache(maxsize=4096)
def name_words(path: str) -> tuple[str, ...]:
    """The words of a field's own name: `payload.updatedAt` has `updated` and `at`."""
    name = path.rstrip(". ").rpartition(".")[2]
    return tuple(word.lower() for word in _WORD.findall(name[:100]))


def each_distinct(read: Callable[[Any], T], cells: Sequence[Any]) -> list[T]:
    """`read` of each cell, called once a distinct value where cells can be told apart by a hash."""
    try:
        distinct = set(cells)
        if 0 not in distinct and 1 not in distinct:  # which a set would merge with False and True
            known = {cell: read(cell) for cell in distinct}
            return list(map(known.__getitem__, cells))
    except TypeError:
        pass
    return list(map(read, cells))


def take(values: Sequence[T], rows: Sequence[int]) -> Sequence[T]:
    """The entries of a column at some row numbers."""
    if isinstance(rows, range):
        return values[rows.start : rows.stop]
    return list(picker(rows)(values))


def picker(rows: Sequence[int]) -> Callable[[Sequence[T]], Sequence[T]]:
    """Takes these rows from any column, in one C loop: twice as fast as a comprehension."""
    if len(rows) < 2:
        return lambda values: [values[row] for row in rows]
    return itemgetter(*rows)
