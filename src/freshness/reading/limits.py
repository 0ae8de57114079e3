"""How much input the reader takes."""

from typing import NamedTuple

from freshness.errors import FreshnessError

MAX_DEPTH = 100
MAX_FIELDS = 10_000
_CELLS_A_ROW = 50


class Limits(NamedTuple):
    rows: int
    bytes: int
    advice: str = "Split it into smaller parts."

    def check_size(self, n_bytes: int, what: str = "The input") -> None:
        if n_bytes > self.bytes:
            size = f"{self.bytes / 1e9:g} GB" if self.bytes >= 1e9 else f"{self.bytes / 1e6:g} MB"
            raise FreshnessError(f"{what} is over the limit of {size}. {self.advice}")

    def check_rows(self, rows: int) -> None:
        if rows > self.rows:
            raise FreshnessError(
                f"The input is over the limit of {self.rows:,} rows. {self.advice}"
            )

    def check_shape(self, fields: int, cells: int) -> None:
        most = self.rows * _CELLS_A_ROW
        if fields > MAX_FIELDS or cells > most:
            raise FreshnessError(
                f"With {fields:,} fields, the input is over the limit of {MAX_FIELDS:,} fields "
                f"and {most:,} cells. Leave out the fields that ranking does not need."
            )


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise FreshnessError(
            f"The input is nested more than {MAX_DEPTH} levels deep, which is over the limit"
        )


PAGE_LIMITS = Limits(250_000, 50 * 10**6, "The command `freshness rerank` takes more.")
COMMAND_LIMITS = Limits(2_000_000, 10**9)
