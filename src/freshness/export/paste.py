"""What an export learns from the previewed results."""

from collections.abc import Sequence
from functools import cached_property

from freshness.export.field_types import StoredField, as_expiry, pasted_field
from freshness.export.preview import Preview, preview_of
from freshness.export.stores import origin_of
from freshness.results import Layout, Results
from freshness.values.date_forms import TICKS
from freshness.values.dates import ORDERS, Notation, read_dates
from freshness.values.fields import Column, find_field
from freshness.values.matching import FieldMatch


class Paste:
    """Each fact takes a pass over the rows, and none depends on the decay, so they are kept.

    The page holds on to one of these while the slider moves.
    """

    def __init__(self, results: Results | None) -> None:
        self.results = results
        self.layout = results.layout if results else Layout()
        self.columns = results.fields if results else {}
        self.notation = results.notation if results else Notation()
        self.origin = origin_of(self.layout, self.columns)
        self._paths = [*(date.path for date in self.layout.dates), *self.columns]
        self._previews: dict[tuple[FieldMatch, ...], Preview] = {}
        self._fields: dict[tuple[str, bool], StoredField] = {}

    def path(self, name: str) -> str:
        """A field's whole path in the paste, or "" if it is not there."""
        return find_field(name, self._paths)

    def preview(self, matches: Sequence[FieldMatch]) -> Preview:
        if (key := tuple(matches)) not in self._previews:
            self._previews[key] = preview_of(self.results, matches)
        return self._previews[key]

    def field(self, name: str, outdates: bool = False) -> StoredField:
        """`outdates` is whether it is the field that makes hits outdated, which may hold dates."""
        if (name, outdates) not in self._fields:
            found = pasted_field(self.columns.get(self.path(name), ()))
            self._fields[name, outdates] = (
                as_expiry(found, name, self.notation) if outdates else found
            )
        return self._fields[name, outdates]

    @cached_property
    def date_format(self) -> str | None:
        """As stated, or as the paste proved it: the hits of one query may not."""
        stated = self.notation.date_format
        if stated and (stated in (*ORDERS, *TICKS, "serial") or "%" in stated):
            return stated
        dates = self.layout.dates
        columns = [Column(date.path, self.columns.get(date.path, ())) for date in dates]
        for date, column in zip(dates, columns, strict=True):
            if date.storage == "other" and column.cells:
                forms = read_dates(column, lambda _: 0.0, self.notation, columns).forms
                if orders := forms & ORDERS.keys():
                    return min(orders)
        return None
