"""The words, numbers, strings and marks of JSON and of what Python, Node and mongosh print."""

import re
from typing import Any

from freshness.reading.formats.printed_objects import from_angles

TOKEN = re.compile(
    r"""(?:\s++|//[^\n]*+|/\*(?s:.*?)\*/)*+(?:
     (?P<block>\"\"\"(?s:.*?)\"\"\")
    |[bu]?(?P<string>'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+"|`(?:[^`\\]++|\\.)*+`)(?:\s*+\+)?
    |(?P<close>[\]})>])
    |(?P<open>[\[{(]|<Record\b)
    |(?P<stamp>TzInfo\([^()]*+\)|\d{4}-\d\d-\d\dT[\d:.]++Z)
    |(?P<number>[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?)
    |(?P<call>[A-Za-z_$][\w.$]*+)(?:\[[\w., \[\]]{1,200}\])?\(
    |(?P<instance>[A-Za-z_$][\w.$]*+)(?:\ \{|\{\d++\ total,)
    |(?P<word>-?[A-Za-z_$][\w.$]*+)
    |(?P<cut>(?:\.\.\.|…)(?:\ ?(?:and\ |\+)?\d++(?:\ \w+\ remaining|\ more(?:\ \w+)?)|\ \+\d++)?)
    |(?P<mark>[,:=])
    |(?P<angles><(?:[^<>\n]++|<[^<>\n]*+>)*+>)
    |(?P<other>(?s:.)|\Z))""",
    re.VERBOSE,
)
CLOSERS = {"[": "]", "(": ")", "{": "}", "<Record": ">"}
WORDS: dict[str, Any] = {"True": True, "true": True, "False": False, "false": False}
WORDS |= dict.fromkeys(["None", "null", "undefined", "nan", "NaN", "np.nan", "NaT"])

_JSON_STARTS = tuple('"[]{},:')
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4}|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


def _string(token: str) -> str:
    text = token[1:-1]
    if "\\" not in text:
        return text
    text = _ESCAPE.sub(
        lambda m: chr(int(m[1][1:], 16)) if len(m[1]) > 1 else _ESCAPED.get(m[1], m[1]), text
    )
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _number(token: str) -> float:
    whole = len(token) < 100 and token.lstrip("+-").isdecimal()
    return int(token) if whole else float(token)


# The kinds of token that are a whole value, and how to read each.
SCALARS: dict[str, Any] = {
    "string": _string,
    "number": _number,
    "word": lambda token: WORDS.get(token, token),
    "block": lambda token: token[3:-3],
    "stamp": str,
    "angles": from_angles,
}


def is_json(kind: str, token: str) -> bool:
    """Whether JSON has such a token."""
    if kind == "word":
        return token in ("true", "false", "null", "NaN", "Infinity", "-Infinity")
    return kind == "number" or (kind != "block" and token.startswith(_JSON_STARTS))
