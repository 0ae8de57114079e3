"""Findings as the lists, dicts and numbers that JSON can hold."""

import math
from typing import Any


def to_plain(value: Any) -> Any:
    """A setting becomes what `Policy.from_dict` reads, and a named tuple a dict."""
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: to_plain(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(to_plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
