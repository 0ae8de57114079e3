"""Text for a terminal, in which the user's own words stay text."""

import re

import click

# Control codes, the marks that reverse the direction of text, and halves of surrogate pairs.
_LIVE = re.compile("(?!\r\n)[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text with whatever a terminal would obey spelled out. Tabs and newlines stay."""
    if text.replace("\n", "").isprintable():
        return text
    return _LIVE.sub(lambda match: ascii(match[0])[1:-1], text)


def flag(name: str) -> str:
    """How the command line spells an option or a parameter."""
    return "--" + name.replace("_", "-")


def tell(message: str) -> None:
    click.echo(printable(message), err=True)
