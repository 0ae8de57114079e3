"""JSON, and what Python, Node and mongosh print, as a tree of dicts, lists and scalars.

Nothing is evaluated. `ast` would do for some prints, but many are not Python
(`<NodeRelationship.SOURCE: '1'>`), and it takes hundreds of bytes for each number of a vector.
The parser keeps its own stack of open brackets, so that it can pause anywhere.
"""

import json
import re
from contextlib import suppress
from typing import Any

from freshness.errors import FreshnessError, quoted
from freshness.reading.formats import tokens
from freshness.reading.formats.printed_objects import from_call, from_object
from freshness.reading.limits import MAX_DEPTH, check_depth
from freshness.steps import Steps, finish

_STEP = 20_000  # characters between pauses
_LONGEST_JSON = 500_000  # the most that the JSON library gets at once
_NOTHING: Any = object()
_NUMBERS = re.compile(r"[-\d.,e\s]{200,500000}+\]")
_PAIR = re.compile(r"[ \t]*+(\w++)=")
_LAST_NUMBER = re.compile(r"[ \t]++(-?\d++\.\d++(?:e-?\d++)?)[ \t\r]*+$", re.MULTILINE)
_UNFINISHED = re.compile(r"""(?:"[^"\n]*+|'[^'\n]*+)?\s*+""")
_JSON = json.JSONDecoder(
    object_hook=from_object, parse_constant=lambda word: tokens.WORDS.get(word, word)
)


class _Bracket:
    """A list, object or call that is still open."""

    __slots__ = ("call", "closer", "item", "key", "named", "start", "values")

    def __init__(self, closer: str, start: int, call: str = "") -> None:
        self.closer, self.start, self.call = closer, start, call
        self.values: list[Any] = []
        self.named: dict[str, Any] = {}
        self.key: str | None = None
        self.item = _NOTHING  # the latest value: the next mark shows whether it is a key

    def keep_item(self) -> None:
        if self.key is None:
            self.values.append(self.item)
        else:
            self.named[self.key] = self.item
        self.key, self.item = None, _NOTHING

    def value(self) -> Any:
        if self.call:
            return from_call(self.call, self.values, self.named)
        if self.named or (self.closer == "}" and not self.values):
            return from_object(self.named)
        in_parentheses = self.closer == ")" and len(self.values) == 1
        return self.values[0] if in_parentheses else self.values


class Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.is_json = True  # until a token shows otherwise
        self.cuts: list[str] = []  # the ellipses that stand for hits left out
        self._open: list[_Bracket] = []
        self._sizes: dict[int, int] = {}  # of the latest list or object at each depth
        self._paused_at = 0

    def document(self, start: int) -> Steps[Any]:
        """The value that begins at `start`. Afterwards, `position` is where it ends."""
        self.position = start
        pairs = {}  # pydantic prints its outermost object as `id=1 score=0.9`
        while pair := _PAIR.match(self.text, self.position):
            self.position, self.is_json = pair.end(), False
            pairs[pair[1]] = yield from self._value()
        if not pairs:
            return (yield from self._value())
        if score := _LAST_NUMBER.match(self.text, self.position):  # print(document, score)
            self.position = score.end()
            return [pairs, float(score[1])]
        return pairs

    def unfinished(self) -> list[Any]:
        """What each open bracket held when parsing stopped."""
        return [bracket.named or bracket.values for bracket in self._open]

    def error(self, position: int) -> FreshnessError:
        line = self.text.count("\n", 0, position) + 1
        rest = self.text[position : position + 30].strip()
        cut = _UNFINISHED.fullmatch(self.text, position)
        problem = "is cut short" if cut else f"cannot be read from {quoted(rest)}"
        return FreshnessError(
            f"The response {problem} on line {line}. Paste the whole response as JSON, "
            "such as the output of print(json.dumps(hits, default=str))."
        )

    def _value(self) -> Steps[Any]:
        text, stack, scalars = self.text, self._open, tokens.SCALARS
        previous = ""
        while True:
            if self.position > self._paused_at + _STEP:
                self._paused_at = self.position
                yield self.position / len(text)
            match = tokens.TOKEN.match(text, self.position)
            assert match and match.lastgroup  # `other` matches anything
            kind = match.lastgroup
            token, start, self.position = match[kind], match.start(kind), match.end()
            self.is_json = self.is_json and tokens.is_json(kind, token)

            if kind == "mark" and stack:
                self._mark(token, start, after_cut=previous == "cut")
                value = _NOTHING
            elif kind == "close" and stack:
                value = self._close(token, start)
            elif kind == "cut" and stack:
                self._cut(token)
                value = _NOTHING
            elif kind == previous == "string":
                value = self._whole_string(stack[-1].item, start)
            else:
                if stack and stack[-1].item is not _NOTHING:
                    self._without_comma(kind, start)
                value = scalars[kind](token) if kind in scalars else self._begin(kind, token, start)
            previous = kind
            if value is not _NOTHING:
                if not stack:
                    return value
                stack[-1].item = value

    def _mark(self, mark: str, start: int, after_cut: bool) -> None:
        bracket = self._open[-1]
        if bracket.item is _NOTHING:
            if not after_cut:
                raise self.error(start)
        elif mark == ",":
            bracket.keep_item()
        elif bracket.key is None:
            bracket.key, bracket.item = str(bracket.item), _NOTHING
        else:
            raise self.error(start)

    def _without_comma(self, kind: str, start: int) -> None:
        """NumPy puts no commas between numbers, nor asyncpg between fields."""
        bracket = self._open[-1]
        if not (bracket.closer == ">" or (bracket.closer == "]" and kind == "number")):
            raise self.error(start)
        bracket.keep_item()

    def _whole_string(self, first: str, start: int) -> str:
        """pprint breaks a long string into several. This joins the rest to the first."""
        pieces, self.is_json = [first], False
        while (match := tokens.TOKEN.match(self.text, start)) and match.lastgroup == "string":
            pieces.append(tokens.SCALARS["string"](match["string"]))
            start = self.position = match.end()
        return "".join(pieces)

    def _cut(self, token: str) -> None:
        bracket = self._open[-1]
        if bracket.item is not _NOTHING:
            bracket.keep_item()
        if "remaining" in token or (bracket.values and isinstance(bracket.values[-1], dict)):
            self.cuts.append(token)

    def _begin(self, kind: str, token: str, start: int) -> Any:
        """Open a bracket, unless the JSON library can give all that it holds at once."""
        if kind == "open":
            if (value := self._by_library(token, start)) is not _NOTHING:
                return value
            bracket = _Bracket(tokens.CLOSERS[token], start)
        elif kind == "call":
            bracket = _Bracket(")", start, call=token)
        elif kind == "instance":
            bracket = _Bracket("}", start)
        else:
            raise self.error(start)
        self._open.append(bracket)
        check_depth(len(self._open))
        return _NOTHING

    def _by_library(self, opener: str, start: int) -> Any:
        """The JSON library is ten times as fast, but cannot pause, and in a browser deep nesting
        crashes it. So it sees only a short stretch with few brackets, which is enough for a value
        that is about as long as the one before it."""
        depth = len(self._open)
        if opener == "[" and (numbers := _NUMBERS.match(self.text, self.position)):
            stretch = self.text[start : numbers.end()]  # a vector, even in a print
        elif self.is_json:
            length = min(3 * self._sizes.get(depth, 0) + 200, _LONGEST_JSON)
            stretch = self.text[start : start + length]
        else:
            return _NOTHING
        if depth + stretch.count("[") + stretch.count("{") > MAX_DEPTH:
            return _NOTHING
        try:
            value, size = _JSON.raw_decode(stretch)
        except ValueError:
            return _NOTHING
        self._sizes[depth], self.position = size, start + size
        return value

    def _close(self, closer: str, start: int) -> Any:
        bracket = self._open[-1]
        if bracket.item is not _NOTHING:
            bracket.keep_item()
        mixed = bracket.named and bracket.values and not bracket.call
        if closer != bracket.closer or bracket.key is not None or mixed:
            raise self.error(start)
        self._open.pop()
        self._sizes[len(self._open)] = start - bracket.start
        return bracket.value()


def embedded(text: str) -> Any:
    """The tree in a string that is wholly JSON or a print, and otherwise the string."""
    parser = Parser(text)
    with suppress(FreshnessError):
        value = finish(parser.document(0))
        if not text[parser.position :].strip():
            return value
    return text
