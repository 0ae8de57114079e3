"""Columns out of the caller's dicts or objects, named by dotted path or callable."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any, NamedTuple

from freshness.errors import FreshnessError

Field = str | Callable[[Any], Any]

FALSE_WORDS = ("", "0", "0.0", "f", "false", "n", "nan", "no", "none", "null")  # not evergreen


def column(items: Sequence[Any], field: Field) -> list[Any]:
    """Each item's value, or None where it has none. A number in a path indexes a sequence."""
    if callable(field):
        return list(map(field, items))
    with suppress(TypeError):  # the short way serves plain dicts all the way down
        values: list[Any] = items  # type: ignore[assignment]
        for key in field.split("."):
            values = list(map(dict.get, values, repeat(key)))
        if values and values[0] is not None:
            return values
    return [_walk(item, field) for item in items]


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


def missing(what: str, wanted: Sequence[Field], items: Sequence[Any]) -> FreshnessError:
    """The error for fields that no item has, naming those that the items do have."""
    names = " or ".join(repr(f) if isinstance(f, str) else "the given function" for f in wanted)
    found = list(dict.fromkeys(path for item in items[:20] for path in _paths(item, 3)))
    return FreshnessError(
        f"No row has {what} in {names}. Fields found: {', '.join(found[:40]) or 'none'}"
    )


def _paths(value: Any, depth: int) -> Iterator[str]:
    children: Mapping[Any, Any]
    if isinstance(value, Mapping):
        children = value
    elif isinstance(value, tuple):
        children = dict(zip(getattr(value, "_fields", range(4)), value, strict=False))
    else:
        slots = {name: getattr(value, name, None) for name in getattr(value, "__slots__", ())}
        named = getattr(value, "__dict__", slots)
        children = {name: child for name, child in named.items() if not name.startswith("__")}
    for name, child in children.items():
        inner = list(_paths(child, depth - 1)) if depth > 1 else []
        yield from [f"{name}.{path}" for path in inner] or [str(name)]


class EvergreenRule(NamedTuple):
    """`pinned` picks rows where that field is true; `doc_type=faq,policy` picks by value."""

    field: str
    values: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "EvergreenRule":
        field, equals, listed = text.partition("=")
        values = tuple(filter(None, map(str.strip, listed.split(","))))
        if not field.strip() or (equals and not values):
            raise FreshnessError(
                "Evergreen is a field, such as pinned, or values, such as doc_type=faq,policy",
                "evergreen",
            )
        return cls(field.strip(), values)

    def matches(self, value: object) -> bool:
        if isinstance(value, list | tuple | set):
            return any(map(self.matches, value))
        if not self.values:
            return str(value).strip().lower() not in FALSE_WORDS
        if isinstance(value, bool):
            return str(value).lower() in map(str.lower, self.values)
        return value is not None and str(value) in self.values

    def __str__(self) -> str:
        return self.field + ("=" + ",".join(self.values) if self.values else "")
