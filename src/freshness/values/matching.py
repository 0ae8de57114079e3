"""Picking rows by a field: `pinned`, or `doc_type=faq,policy`."""

import csv
import re
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from freshness.errors import FreshnessError, quoted
from freshness.values.blanks import is_blank, is_set, plain
from freshness.values.fields import each_distinct

# An item of an array that was saved as text: ['a', 'b'], ["a"], ['a' 'b'] or {a,b}.
_ITEM = r"""'([^']*)'|"([^"]*)"|([^\s,'"][^,]*)"""


class FieldMatch(NamedTuple):
    """Picks the rows where a field is set or, given values, where it holds one of them."""

    field: str
    values: tuple[str, ...] = ()

    @staticmethod
    @lru_cache(maxsize=256)
    def parse(text: str, option: str = "evergreen") -> "FieldMatch":
        """A value with a comma in it goes in double quotes."""
        field, equals, rest = text.partition("=")
        [cells] = csv.reader([" ".join(rest.splitlines())], skipinitialspace=True)
        values = tuple(filter(None, map(str.strip, cells)))
        if not field.strip() or (equals and not values):
            raise FreshnessError(
                f"{quoted(text)} is neither a field, such as pinned, "
                "nor values, such as doc_type=faq,policy",
                option,
            )
        return FieldMatch(field.strip(), values)

    def matches(self, value: object) -> bool:
        if not self.values:
            return is_set(value)
        if type(value) is str and not value.startswith(("[", "{")):  # its only label is itself
            return spelling(value) in _spellings(self.values)
        return not _spellings(self.values).isdisjoint(map(spelling, labels(value)))

    def mask(self, cells: Sequence[Any]) -> list[bool]:
        return each_distinct(self.matches, cells)

    def __str__(self) -> str:
        if not self.values:
            return self.field
        return f"{self.field}={','.join(map(_in_quotes, self.values))}"


def _in_quotes(value: str) -> str:
    return '"' + value.replace('"', '""') + '"' if "," in value or '"' in value else value


@lru_cache(maxsize=256)
def _spellings(values: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(spelling, values))


def spelling(text: str) -> str:
    """What two values must share to match: case, outer spaces and a final `.0` do not count."""
    text = text.strip().casefold()
    return text[:-2] if text.endswith(".0") and text[:-2].lstrip("-").isdecimal() else text


def labels(value: Any) -> Iterator[str]:
    """The texts that a value goes by: each of an array's tags, or an enum's value and name."""
    if isinstance(value, Enum):
        yield value.name
    value = plain(value)
    if isinstance(value, str):
        yield value
        if value[:1] + value[-1:] in ("[]", "{}"):
            yield from ("".join(item) for item in re.findall(_ITEM, value[1:-1]))
    elif isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from labels(item)
    elif not is_blank(value):
        yield str(value)
