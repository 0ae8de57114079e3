"""This release's version, and the name of the library's wheel, which the site carries."""

VERSION = "0.2.0"
WHEEL = f"freshness_decay-{VERSION}-py3-none-any.whl"
