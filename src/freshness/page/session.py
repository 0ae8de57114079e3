"""What the full page keeps in `sessionStorage`, so that it survives a reload.

This is a stored format, in two records, so that moving a slider does not rewrite the data.
"""

import base64
import json
from collections.abc import Sequence
from typing import Any

from freshness.page.data import Data, Input, Part
from freshness.page.edits import Edit
from freshness.page.links import open_fragment, to_fragment
from freshness.page.state import State

VERSION = 1
VIEW_KEY, DATA_KEY = "freshness.view", "freshness.data"
ROOM = 5_300_000  # characters; no browser stores more, so larger data is not even serialised


def dump_view(state: State, addresses: Sequence[str]) -> str:
    """`addresses` are the fragments that the address bar has held lately."""
    entered = {"form": state.form, "query": state.query, "page": state.page}
    return json.dumps({"v": VERSION, "link": to_fragment(state), "addresses": addresses, **entered})


def dump_data(data: Data) -> str | None:
    """None if it is surely too large."""
    if sum(len(part.content) for part in data.parts) + len((data.qrels or ("", ""))[1]) > ROOM:
        return None
    parts = [
        _dump_input((part.name, part.content)) | {"options": part.options, "edits": part.edits}
        for part in data.parts
    ]
    record = {"v": VERSION, "parts": parts, "qrels": data.qrels and _dump_input(data.qrels)}
    return json.dumps(record, ensure_ascii=False)


def restore(
    state: State, view: str | None, data: str | None, fragment: str, reloaded: bool = False
) -> None:
    """Bring back a session. A fragment other than its own is a new link, which wins."""
    try:
        if data:
            record = _record(data)
            parts = tuple(
                Part(*_load_input(part), part["options"], tuple(Edit(*e) for e in part["edits"]))
                for part in record["parts"]
            )
            state.data = Data(parts, record["qrels"] and _load_input(record["qrels"]))
        if view:
            record = _record(view)
            state.query, state.page = record["query"], record["page"]
            # The address trails the last change by a moment, so a reload may bring an older one.
            if fragment in ("", record["link"]) or (reloaded and fragment in record["addresses"]):
                open_fragment(state, record["link"])
                state.form |= record["form"]
                return
    except (ValueError, KeyError, TypeError):
        state.warning = "What this tab held before the reload could not be read."
    open_fragment(state, fragment)


def _record(text: str) -> Any:
    record = json.loads(text)
    if record["v"] != VERSION:
        raise ValueError("unknown version")
    return record


def _dump_input(one: Input) -> dict[str, Any]:
    name, content = one
    if isinstance(content, str):
        return {"name": name, "text": content}
    return {"name": name, "base64": base64.b64encode(content).decode()}


def _load_input(record: dict[str, str]) -> Input:
    content = record["text"] if "text" in record else base64.b64decode(record["base64"])
    return record["name"], content
