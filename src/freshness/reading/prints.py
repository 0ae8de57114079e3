"""JSON, and what Python, Node and mongosh print, as a tree of dicts, lists and scalars.

Nothing is evaluated. `ast` would do for some prints, but many are not Python
(`<NodeRelationship.SOURCE: '1'>`), and it takes hundreds of bytes for each number of a vector.
"""

import json
import re
from contextlib import suppress
from itertools import accumulate
from typing import Any

from freshness.errors import FreshnessError, quoted
from freshness.reading.calls import called, from_angles, from_extended_json
from freshness.reading.options import MAX_DEPTH, TOO_DEEP

_SPACE = r"(?:\s++|//[^\n]*+|/\*(?s:.*?)\*/)*+"
_TOKEN = re.compile(
    _SPACE
    + r"""(?:(?P<mark>[\[\]{}(),:=>]|<Record\b)
    |(?P<block>\"\"\"(?s:.*?)\"\"\")
    |[bu]?(?P<string>'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+"|`(?:[^`\\]++|\\.)*+`)(?:\s*+\+)?
    |(?P<cut>(?:\.\.\.|…)(?:\ ?(?:and\ |\+)?\d++(?:\ \w+\ remaining|\ more(?:\ \w+)?)|\ \+\d++)?)
    |(?P<word>TzInfo\([^()]*+\)|\d{4}-\d\d-\d\dT[\d:.]++Z|-?[A-Za-z_$][\w.$]*+)
    |(?P<number>[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?)
    |(?P<angles><(?:[^<>\n]++|<[^<>\n]*+>)*+>)
    |(?P<other>(?s:.)|\Z))""",
    re.VERBOSE,
)
_NUMBERS = re.compile(r"[-\d.,e\s]{200,}+\]")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4}|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}
_WORDS: dict[str, Any] = {"True": True, "true": True, "False": False, "false": False}
_WORDS |= dict.fromkeys(["None", "null", "undefined", "nan", "NaN", "np.nan", "NaT"])
_CLOSERS = {"[": "]", "(": ")", "{": "}", "<Record": ">"}
_BRACE = re.compile(r" \{|\{\d++ total,")  # after a class's name, in Node's and Redis's prints
_PAIR = re.compile(r"[ \t]*+(\w++)=")
_LAST_NUMBER = re.compile(r"[ \t]++(-?\d++\.\d++(?:e-?\d++)?)[ \t\r]*+$", re.MULTILINE)
_NOT_BRACKETS = re.compile(r'(?:[^\[\]{}"]++|"(?:[^"\\\n]++|\\.)*+"?)++')
_UNFINISHED = re.compile(r"""(?:"[^"\n]*+|'[^'\n]*+)?\s*+""")
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}
_JSON = json.JSONDecoder(
    object_hook=from_extended_json, parse_constant=lambda word: _WORDS.get(word, word)
)


class Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.is_json = _is_shallow(text)  # and only until a value is not JSON
        self.cuts: list[str] = []  # the ellipses that stand for hits left out
        self.end = self.start = 0

    def document(self, start: int) -> tuple[Any, int]:
        """The value that begins at `start`, and where it ends."""
        if self.is_json:
            try:
                return _JSON.raw_decode(self.text, start)
            except (ValueError, RecursionError):
                self.is_json = False
        self.end = start
        pairs = {}  # pydantic prints its outermost object as `id=1 score=0.9`
        while pair := _PAIR.match(self.text, self.end):
            self.end = pair.end()
            pairs[pair[1]] = self._value(self._next(), 1)
        if not pairs:
            return self._value(self._next(), 0), self.end
        if score := _LAST_NUMBER.match(self.text, self.end):  # print(document, score)
            return [pairs, float(score[1])], score.end()
        return pairs, self.end

    def error(self, position: int) -> FreshnessError:
        line = self.text.count("\n", 0, position) + 1
        rest = self.text[position : position + 30].strip()
        cut = _UNFINISHED.fullmatch(self.text, position)
        problem = "is cut short" if cut else f"cannot be read from {quoted(rest)}"
        return FreshnessError(
            f"The response {problem} on line {line}. Paste the whole response as JSON, "
            "such as the output of print(json.dumps(hits, default=str))."
        )

    def _next(self) -> tuple[str, str]:
        match = _TOKEN.match(self.text, self.end)
        assert match and match.lastgroup  # `other` matches anything
        kind = match.lastgroup
        self.start, self.end = match.span(kind)[0], match.end()
        return kind, match[kind]

    def _value(self, token: tuple[str, str], depth: int) -> Any:
        kind, text = token
        if kind == "string":
            return _unescaped(text[1:-1])
        if kind == "number":
            whole = len(text) < 100 and text.lstrip("+-").isdecimal()
            return int(text) if whole else float(text)
        if kind == "word":
            if brace := _BRACE.match(self.text, self.end):
                self.end = brace.end()
                return self._value(("mark", "{"), depth)
            if not self.text.startswith("(", self.end):
                return _WORDS.get(text, text)
            self.end += 1
            return called(text, *self._items(")", depth + 1))
        if kind == "mark" and text in _CLOSERS:
            if text == "[" and (numbers := _NUMBERS.match(self.text, self.end)):
                with suppress(ValueError):  # a vector, at the speed of the JSON library
                    vector = json.loads("[" + numbers[0])
                    self.end = numbers.end()
                    return vector
            values, named = self._items(_CLOSERS[text], depth + 1)
            if named and values:
                raise self.error(self.start)
            if named or (text == "{" and not values):
                return from_extended_json(named)
            return values[0] if text == "(" and len(values) == 1 else values
        if kind == "block":
            return text[3:-3]
        if kind == "angles":
            return from_angles(text)
        raise self.error(self.start)

    def _items(self, closer: str, depth: int) -> tuple[list[Any], dict[str, Any]]:
        """What lies between brackets: plain values, and values with names."""
        if depth > MAX_DEPTH:
            raise FreshnessError(TOO_DEEP)
        values: list[Any] = []
        named: dict[str, Any] = {}
        token = self._next()
        while token[1] != closer:
            if token[0] == "cut":
                if "remaining" in token[1] or (values and isinstance(values[-1], dict)):
                    self.cuts.append(token[1])
                token = self._next()
            else:
                value, token = self._joined(token, depth)
                if token[1] in (":", "="):
                    named[str(value)], token = self._joined(self._next(), depth)
                else:
                    values.append(value)
            if token[1] == ",":
                token = self._next()
                continue
            # NumPy puts no commas between numbers, nor asyncpg between fields.
            spaced = closer == ">" or (closer == "]" and token[0] == "number")
            if not (token[1] == closer or token[0] == "cut" or spaced):
                raise self.error(self.start)
        return values, named

    def _joined(self, token: tuple[str, str], depth: int) -> tuple[Any, tuple[str, str]]:
        """A value and the token after it. pprint breaks a long string into several."""
        value, after = self._value(token, depth), self._next()
        if token[0] == after[0] == "string":
            pieces = [value]
            while after[0] == "string":
                pieces.append(self._value(after, depth))
                after = self._next()
            value = "".join(pieces)
        return value, after


def _is_shallow(text: str) -> bool:
    """In a browser, the JSON library meets deep nesting with a crash that cannot be caught."""
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return True
    steps = map(_STEPS.__getitem__, _NOT_BRACKETS.sub("", text))
    return max(accumulate(steps), default=0) <= MAX_DEPTH


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    text = _ESCAPE.sub(
        lambda m: chr(int(m[1][1:], 16)) if len(m[1]) > 1 else _ESCAPED.get(m[1], m[1]), text
    )
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def embedded(text: str) -> Any:
    """The tree in a string that is wholly JSON or a print, and otherwise the string."""
    with suppress(FreshnessError):
        value, end = Parser(text).document(0)
        if not text[end:].strip():
            return value
    return text
