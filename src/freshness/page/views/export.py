"""The Export view."""

from html import escape

from freshness.errors import FreshnessError
from freshness.page.state import State
from freshness.page.views.markup import copyable, radios, select_field, stale_badge, text_field


def export(state: State) -> str:
    from freshness import export as exporting

    typed = state.export_options
    given = {one.name: typed.get(one.name) or None for one in exporting.EXPORT_OPTIONS}
    by_hand = (
        any(edit.what == "evergreen" for edit in state.data.edits)
        and state.results.evergreen != state.given.evergreen
    )
    used: dict[str, str] = {}
    errors: dict[str | None, str] = {}
    try:
        made = exporting.export(
            state.target,
            state.decay,
            exporting.ExportOptions(**given),
            state.results if state.reading else None,
            marked_by_hand=by_hand,
        )
        used = made.used
        notes = "".join(f'<p class="notice">{escape(note)}</p>' for note in made.notes)
        result = copyable("code", str(state.decay).capitalize(), made.text) + notes
    except FreshnessError as error:
        errors[error.option] = str(error)
        result = f'<p class="problem">{escape(str(error))}</p>'

    fields = [
        select_field(
            f"export.{name}",
            label,
            {
                "": choices.get(used.get(name, ""), "As pasted")
                if not given[name]
                else "As pasted",
                **choices,
            },
            typed.get(name, ""),
            hint,
            errors.get(name, ""),
        )
        if choices
        else text_field(
            f"export.{name}",
            label,
            typed.get(name, ""),
            hint,
            errors.get(name, ""),
            used.get(name, ""),
        )
        for name, label, hint, choices in exporting.EXPORT_OPTIONS
    ]
    targets = {name: target.label for name, target in exporting.TARGETS.items()}
    return (
        f'<div class="stack"><div class="card stack"><h2>{stale_badge(state)}'
        "Take this ranking into your pipeline</h2>"
        f"{radios('export.target', 'Where it will run', targets, state.target)}{result}</div>"
        f'<div class="card stack"><h2>Your index</h2>'
        f'<div class="fields">{"".join(fields)}</div></div></div>'
    )
