"""Whether numbers rise or fall down a list. Hits come sorted, so this tells what a column is."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

EVIDENCE_ROWS = 5000  # enough to show the order of a few queries, however long the input is

Numbers = Sequence[float | None]


class Trend(NamedTuple):
    """How many steps from a row to the next go up, and how many go down."""

    rises: int
    falls: int

    @property
    def only_falls(self) -> bool:
        return self.falls > 0 and self.rises == 0

    @property
    def only_rises(self) -> bool:
        return self.rises > 0 and self.falls == 0

    @property
    def is_sorted(self) -> bool:
        return self.only_falls or self.only_rises


def trend(numbers: Numbers, lists: Iterable[Sequence[int]]) -> Trend:
    """The steps within each list of rows. Blanks, and rows past the end, are passed over."""
    rises = falls = 0
    for rows in lists:
        present = (numbers[row] for row in rows[: len(numbers)] if row < len(numbers))
        for first, second in pairwise(number for number in present if number is not None):
            if second > first:
                rises += 1
            elif second < first:
                falls += 1
    return Trend(rises, falls)
