"""What the full page keeps in `sessionStorage`, so that it survives a reload.

This is a stored format, in two records, so that moving a slider does not rewrite the data.
"""

import base64
import json
from typing import Any

from freshness.page.data import Data, Edit, Input
from freshness.page.links import open_fragment, to_fragment
from freshness.page.state import State

VERSION = 1
VIEW_KEY, DATA_KEY = "freshness.view", "freshness.data"
ROOM = 5_300_000  # characters; no browser stores more, so larger data is not even serialised


def dump_view(state: State) -> str:
    entered = {"form": state.form, "query": state.query, "page": state.page}
    return json.dumps({"v": VERSION, "link": to_fragment(state), **entered})


def dump_data(data: Data) -> str | None:
    """None if it is surely too large."""
    if sum(len(one[1]) for one in (*data.inputs, data.qrels) if one) > ROOM:
        return None
    record = {
        "v": VERSION,
        "kept": list(map(_dump_input, data.kept)),
        "paste": data.paste,
        "file": _dump_input(data.file),
        "options": data.options,
        "edits": data.edits,
        "qrels": _dump_input(data.qrels),
    }
    return json.dumps(record, ensure_ascii=False)


def restore(state: State, view: str | None, data: str | None, fragment: str) -> None:
    """Bring back a session. A fragment other than its own is a new link, which wins."""
    try:
        if data:
            record = _record(data)
            state.data = Data(
                tuple(map(_load_input, record["kept"])),
                record["paste"],
                record["file"] and _load_input(record["file"]),
                record["options"],
                tuple(Edit(*edit) for edit in record["edits"]),
                record["qrels"] and _load_input(record["qrels"]),
            )
        if view:
            record = _record(view)
            state.query, state.page = record["query"], record["page"]
            if fragment in ("", record["link"]):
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


def _dump_input(one: Input | None) -> dict[str, str] | None:
    if one is None:
        return None
    name, content = one
    if isinstance(content, str):
        return {"name": name, "text": content}
    return {"name": name, "base64": base64.b64encode(content).decode()}


def _load_input(record: dict[str, str]) -> Input:
    return record["name"], record["text"] if "text" in record else base64.b64decode(
        record["base64"]
    )
