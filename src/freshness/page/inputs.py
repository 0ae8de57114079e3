"""The pastes and files that the user gave the page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from freshness.page.edits import Edit
from freshness.results import Layout


class Source(NamedTuple):
    """Something to read, and the user's choices on how to read it."""

    content: str | bytes = ""
    choices: tuple[tuple[str, str], ...] = ()
    # Set once the content has changed under the choices: they hold only for these fields.
    chosen_for: tuple[str, ...] | None = None
    labels: bool = False  # it holds grades, not results
    version_1: bool = False  # it is read as that version of a link or session was

    @property
    def blank(self) -> bool:
        return isinstance(self.content, str) and (not self.content or self.content.isspace())


@dataclass(frozen=True)
class Input:
    """One paste or file, with all that the user has added to it."""

    number: int = 1  # which stays with it when others come and go
    file: str = ""  # blank for a paste
    source: Source = field(default_factory=Source)
    last_good: Source | None = None  # shown while `source` cannot be read
    edits: tuple[Edit, ...] = ()
    periods: Mapping[str, str] = field(default_factory=dict)  # as typed, by query
    unnamed_query: int = 0  # for labels: the input whose unnamed query they grade
    layout: Layout | None = None  # for a link's documents: how the sender's index keeps them
    linked: bool = False  # the content is as a link brought it

    @property
    def name(self) -> str:
        return self.file or f"Paste {self.number}"


Inputs = tuple[Input, ...]


def find_input(inputs: Inputs, number: int) -> Input | None:
    return next((one for one in inputs if one.number == number), None)


def next_number(inputs: Inputs) -> int:
    return 1 + max((one.number for one in inputs), default=0)


def with_input(inputs: Inputs, new: Input) -> Inputs:
    """The list with `new` in place of the input that has its number, or else at the end."""
    if find_input(inputs, new.number) is None:
        return (*inputs, new)
    return tuple(new if one.number == new.number else one for one in inputs)


def without_input(inputs: Inputs, number: int) -> Inputs:
    """The list always keeps a place for results, which shows the example while it is blank."""
    rest = tuple(one for one in inputs if one.number != number)
    if any(not one.source.labels for one in rest):
        return rest
    return (Input(number), *rest) if rest else (Input(),)


def without_choice(one: Input, name: str) -> Input:
    choices = tuple(choice for choice in one.source.choices if choice[0] != name)
    return replace(one, source=one.source._replace(choices=choices))
