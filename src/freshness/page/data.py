"""What the user gave the page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from freshness.page.edits import Edit

Input = tuple[str, str | bytes]  # a file's name and content
KEYSTROKES = 20  # the most characters that a change may touch and still count as typing


@dataclass(frozen=True)
class Part:
    """One paste or file, with the user's own answers on how to read it, and edits to its rows."""

    name: str = ""  # blank for what is in the paste box
    content: str | bytes = ""
    options: Mapping[str, str] = field(default_factory=dict)
    edits: tuple[Edit, ...] = ()

    @property
    def blank(self) -> bool:
        return not self.name and (not self.content or self.content.isspace())

    @property
    def paste(self) -> str:
        return self.content if isinstance(self.content, str) and not self.name else ""

    def successor(self, name: str = "", content: str | bytes = "") -> "Part":
        """Other input in its place. A score kind left over from this one would misread it."""
        return Part(name, content, {n: text for n, text in self.options.items() if n == "now"})

    def retyped(self, text: str) -> "Part | None":
        """The same part with this text, if that was typed or added, and not pasted over it."""
        old = self.paste
        if not old or not text:
            return None
        low, high = 0, min(len(old), len(text))
        while low < high:  # bisects for the length of the common start
            middle = (low + high + 1) // 2
            low, high = (middle, high) if old[:middle] == text[:middle] else (low, middle - 1)
        if abs(len(old) - len(text)) <= KEYSTROKES and old.endswith(text[low + KEYSTROKES :]):
            in_place = old.count("\n") == text.count("\n") or low == min(len(old), len(text))
            return replace(self, content=text, edits=self.edits if in_place else ())
        return replace(self.successor("", text), edits=self.edits) if low == len(old) else None


@dataclass(frozen=True)
class Data:
    """Immutable, so that undo is a list of these. One blank part stands for the example."""

    parts: tuple[Part, ...] = (Part(),)  # each holds its own queries; the last is the latest
    qrels: Input | None = None

    @property
    def latest(self) -> Part:
        return self.parts[-1]

    @property
    def filled(self) -> tuple[Part, ...]:
        """The parts that hold results."""
        return self.parts[:-1] if self.latest.blank and len(self.parts) > 1 else self.parts

    def name_of(self, place: int) -> str:
        return self.parts[place].name or f"Paste {place + 1}"

    def with_part(self, place: int, part: Part) -> "Data":
        parts = list(self.parts)
        parts[place] = part
        return replace(self, parts=tuple(parts))

    def replacing(self, *inputs: Input) -> "Data":
        """With these in place of the latest part. Labels go with the results that they were for."""
        parts = (*self.parts[:-1], *(self.latest.successor(*one) for one in inputs))
        return Data(parts, self.qrels if len(self.parts) > 1 or self.latest.blank else None)
