"""HTML in which text is escaped by construction: only a literal template can add markup."""

from collections.abc import Iterable
from typing import LiteralString

from markupsafe import Markup, escape

NOTHING = Markup()
_SAFE = (Markup, int, float)


def html(template: LiteralString, **values: object) -> Markup:
    """Fill a `str.format` template. Text is escaped, and markup and numbers go in as they are.

    `Markup.format` does the same, but parses the template in Python, which a drag cannot afford.
    """
    for name, value in values.items():
        if not isinstance(value, _SAFE):
            values[name] = escape(value)
    return Markup(template.format_map(values))


def join(parts: Iterable[object], between: str = "") -> Markup:
    """Text among the parts is escaped."""
    return Markup(str(escape(between)).join([p if type(p) is Markup else escape(p) for p in parts]))


def attributes(**values: object) -> Markup:
    """`aria_label="x"` gives ` aria-label="x"`, and `class_` gives `class`.

    True gives the bare name, and False or None nothing; but ARIA's states are spelt out.
    """
    found = []
    for key, value in values.items():
        name = key.rstrip("_").replace("_", "-")
        if isinstance(value, bool) and name.startswith("aria-"):
            value = str(value).lower()
        if value is True:
            found.append(f" {name}")
        elif value is not None and value is not False:
            found.append(f' {name}="{escape(value)}"')
    return Markup("".join(found))


def bullets(notes: Iterable[object]) -> Markup:
    items = join(html("<li>{note}</li>", note=note) for note in notes)
    return html('<ul class="notes">{items}</ul>', items=items) if items else NOTHING
