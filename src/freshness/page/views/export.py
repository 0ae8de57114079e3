"""The Export view."""

from html import escape

from freshness.errors import FreshnessError
from freshness.page.state import State
from freshness.page.views.markup import copyable, option_field, radios, stale_badge


def export(state: State) -> str:
    from freshness import export as exporting

    pieces, typed = state.loaded.pieces, state.export_options
    options = {one.name: typed.get(one.name) for one in exporting.EXPORT_OPTIONS}
    marked = any(
        any(edit.what == "evergreen" for edit in piece.part.edits)
        and piece.edited.results.evergreen != piece.given.evergreen
        for piece in pieces
    )
    used, error = {}, None
    try:
        made = exporting.export(
            state.target,
            state.decay,
            exporting.ExportOptions(**options),
            state.results if pieces[0].reading else None,
            marked_by_hand=marked,
        )
        notes = "".join(f'<p class="notice">{escape(note)}</p>' for note in made.notes)
        used, result = made.used, copyable("code", str(state.decay).capitalize(), made.text) + notes
    except FreshnessError as refusal:
        error, result = refusal, f'<p class="problem">{escape(str(refusal))}</p>'

    targets = {name: target.label for name, target in exporting.TARGETS.items()}
    return (
        f'<div class="stack"><div class="card stack"><h2>{stale_badge(state)}'
        "Take this ranking into your pipeline</h2>"
        f"{radios('export.target', 'Where it will run', targets, state.target)}{result}</div>"
        f'<div class="card stack"><h2>Your index</h2>{_options(typed, used, error)}</div></div>'
    )


def _options(typed: dict[str, str], used: dict[str, str], error: FreshnessError | None) -> str:
    from freshness.export import EXPORT_OPTIONS

    fields = []
    for option in EXPORT_OPTIONS:
        value, usual = typed.get(option.name, ""), used.get(option.name, "")
        message = str(error) if error and error.option == option.name else ""
        fields.append(option_field("export", option, value, usual, message))
    return f'<div class="fields">{"".join(fields)}</div>'
