"""Options that users give as text. One declaration serves the command line and the page's form."""

from collections.abc import Mapping
from dataclasses import field, fields
from typing import Any, NamedTuple


class Option(NamedTuple):
    name: str
    label: str
    help: str
    choices: Mapping[str, str]  # each value's label; empty for free text


def option(label: str, help: str, choices: Mapping[str, str] | None = None) -> Any:
    """A field of an options dataclass. It is None until the user gives it."""
    return field(default=None, metadata={"label": label, "help": help, "choices": choices or {}})


def declared(options: type) -> tuple[Option, ...]:
    return tuple(Option(one.name, **one.metadata) for one in fields(options))
