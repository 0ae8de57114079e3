"""Python source for values and calls. The user's text only ever enters it as a string literal."""

import json
import sys
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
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
    elif isinstance(value, list) and all(isinstance(item, str) for item in value):
        lines = filled(lines, WIDTH - indent - 4)
    return start + margin + margin.join(lines) + margin[:-4] + end


def plain(value: Any) -> Any:
    """The same value as JSON data."""
    if isinstance(value, Code):
        return plain(value.value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return list(map(plain, value)) if isinstance(value, list) else value


def filled(words: Iterable[str], width: int) -> list[str]:
    """As many words to a line as fit. Unlike `textwrap`, it never breaks one at a space."""
    lines: list[str] = []
    for word in words:
        if lines and len(lines[-1]) + 1 + len(word) <= width:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines


def comment(text: str, mark: str = "#") -> str:
    """Control codes are escaped, so that no name in the text can end the comment."""
    safe = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return "\n".join(f"{mark} {line}" for line in textwrap.wrap(safe, WIDTH - len(mark) - 1))


def indented(lines: Iterable[str]) -> str:
    return textwrap.indent("\n".join(lines), "    ")


def raising(message: str) -> str:
    """A `raise` statement, one level in."""
    return f"    raise {source(call('ValueError', message), 4, len('raise '))}"


def program(about: str, inputs: str, imports: Sequence[str], *lines: str) -> str:
    """A snippet: what it does, the variables it expects, its imports and its statements."""
    ordered = sorted(set(imports), key=lambda line: (_section(line), line[0] == "f", line))
    sections = ["\n".join(section) + "\n" for _, section in groupby(ordered, _section)]
    return "\n".join([comment(about), comment(f"Needs {inputs}."), *(sections or [""]), *lines, ""])


def _section(statement: str) -> int:
    """The standard library's imports come first, and ours last."""
    package = statement.split()[1].partition(".")[0]
    if package in sys.stdlib_module_names:
        return 0
    return 2 if package == "freshness" else 1
