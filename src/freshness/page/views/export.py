"""The Export view."""

from markupsafe import Markup

from freshness.errors import FreshnessError
from freshness.markup import html, join
from freshness.page.collection import EXAMPLE
from freshness.page.state import State
from freshness.page.views.controls import copyable, option_field, problem, radios, stale_badge


def export(state: State) -> Markup:
    from freshness import export as exporting

    target, collection = state.option("export.target", "python"), state.collection
    typed = {one.name: state.option(f"export.{one.name}") for one in exporting.EXPORT_OPTIONS}
    used, error = {}, None
    try:
        made = exporting.export(
            target,
            state.decay,
            exporting.ExportOptions(**typed),
            None if collection.pieces[0].read is EXAMPLE else state.results,
            marked_by_hand=collection.marked_by_hand,
        )
        notes = join(html('<p class="notice">{note}</p>', note=note) for note in made.notes)
        used, result = made.used, copyable("code", str(state.decay).capitalize(), made.text) + notes
    except FreshnessError as refusal:
        error, result = refusal, problem(refusal)

    targets = {name: target.label for name, target in exporting.TARGETS.items()}
    fields = (
        option_field(
            "export",
            option,
            typed[option.name],
            used.get(option.name, ""),
            str(error) if error and error.option == option.name else "",
        )
        for option in exporting.EXPORT_OPTIONS
    )
    return html(
        '<div class="stack"><div class="card stack"><h2>{stale}Take this ranking into your pipeline'
        '</h2>{targets}{result}</div><div class="card stack"><h2>Your index</h2>'
        '<div class="fields">{fields}</div></div></div>',
        stale=stale_badge(state),
        targets=radios("export.target", "Where it will run", targets, target),
        result=result,
        fields=join(fields),
    )
