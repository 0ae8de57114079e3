"""The export of what is on show. Only the Export view and its actions import this."""

from freshness.export import EXPORT_OPTIONS, Export, ExportOptions, Paste, export
from freshness.page.collection import EXAMPLE
from freshness.page.state import State

# These answer a question about one paste and one target, and would be wrong for another pair.
ANSWERS = ("stored_under", "engine_score", "pasted_scale")
_EDITS = {"age": "age", "date": "age", "score": "score"}


def target_of(state: State) -> str:
    return state.option("export.target", "python")


def paste_of(state: State) -> Paste:
    collection = state.collection
    results = None if collection.pieces[0].read is EXAMPLE else state.results
    return state.memo("export paste", collection, lambda: Paste(results))


def option_key(state: State, name: str) -> str:
    """Where the page keeps an option."""
    if name not in ANSWERS:
        return f"export.{name}"
    store = paste_of(state).origin.store
    origin = store.label.split()[0].lower() if store else "table"
    return f"export.{name}.{origin}.{target_of(state)}"


def typed_options(state: State) -> dict[str, str]:
    return {option.name: state.option(option_key(state, option.name)) for option in EXPORT_OPTIONS}


def current_export(state: State) -> Export:
    options = ExportOptions(**typed_options(state))
    return export(target_of(state), state.policy, options, paste_of(state), changed=_changed(state))


def _changed(state: State) -> set[str]:
    """What the user has changed in the preview that is in neither their hits nor their setting."""
    pieces = state.collection.pieces
    edits = (edit for p in pieces for edit in set(p.input.edits) - set(p.edited.set_aside))
    changed = {_EDITS[edit.what] for edit in edits if edit.what in _EDITS}
    pinned = any(piece.read.choices.get("now", state.entries.now) for piece in pieces)
    others = {
        "now": pinned and state.results.layout.dates,
        "evergreen": state.collection.marked_by_hand,
        "period": state.results.periods,
    }
    return changed | {name for name, happened in others.items() if happened}
