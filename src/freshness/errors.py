"""The errors that bad input raises."""

from collections.abc import Mapping, Sequence


class FreshnessError(ValueError):
    """Input that cannot be used. `option` names the setting or option at fault, if one is."""

    fields: Sequence[str] = ()  # the input's fields, if reading got far enough to know them

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


class Question(FreshnessError):
    """Input that can be read in several ways. `choices` maps values of `option` to labels."""

    def __init__(self, message: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(message, option)
        self.choices = choices


def quoted(value: object) -> str:
    """A user's value as a message shows it: short, and with control codes escaped."""
    text = repr(value)
    return text if len(text) <= 60 else text[:59] + "…"
