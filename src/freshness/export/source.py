"""Python source for values and calls. The user's text only ever enters it as a string literal."""

import json
from dataclasses import dataclass
from typing import Any

WIDTH = 100


@dataclass(frozen=True)
class Code:
    """Source text, such as a variable's name, and what stands for it in a JSON body."""

    text: str
    value: Any = None


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]


QUERY_VECTOR = Code("query_vector", "{{query_vector}}")


def call(function: str, /, *arguments: Any, **keywords: Any) -> Call:
    """A call, without those keywords that are None."""
    return Call(function, arguments, {k: v for k, v in keywords.items() if v is not None})


def assign(name: str, value: Any, suffix: str = "") -> str:
    return f"{name} = {source(value, 0, len(name + suffix) + 3)}{suffix}"


def source(value: Any, indent: int = 0, taken: float = 0) -> str:
    """A value on one line if it fits beside `taken` other characters, or else one item a line."""
    if isinstance(value, Code):
        return value.text
    if isinstance(value, str) and value.isprintable() and '"' not in value:
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, dict):
        start, items, end = "{", [(f"{source(k)}: ", v) for k, v in value.items()], "}"
    elif isinstance(value, list):
        start, items, end = "[", [("", item) for item in value], "]"
    elif isinstance(value, Call):
        items = [("", item) for item in value.arguments]
        items += [(f"{name}=", item) for name, item in value.keywords.items()]
        start, end = value.function + "(", ")"
    else:
        return repr(value)
    inner = ", ".join(label + source(item, 0, float("-inf")) for label, item in items)
    if indent + taken + len(start + inner + end) <= WIDTH:
        return start + inner + end
    margin = "\n" + " " * (indent + 4)
    lines = [f"{label}{source(item, indent + 4, len(label) + 1)}," for label, item in items]
    if indent + 4 + len(inner) <= WIDTH:
        lines = [inner]
    return start + margin + margin.join(lines) + margin[:-4] + end


def plain(value: Any) -> Any:
    """The same value as JSON data."""
    if isinstance(value, Code):
        return plain(value.value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return list(map(plain, value)) if isinstance(value, list) else value


def program(about: str, needs: str, imports: list[str], *lines: str) -> str:
    """A snippet: what it does, the variables it expects, its imports and its statements."""
    return "\n".join([f"# {about}", f"# Needs {needs}.", *imports, "", *lines, ""])
