"""What the page has to say: warnings above the results, and the toast."""

from markupsafe import Markup

from freshness.markup import NOTHING, html, join
from freshness.page.effects import Say
from freshness.page.state import State
from freshness.page.views.controls import button, problem


def toast(said: Say) -> Markup:
    return join([said.text, button("undo", "Undo that") if said.undo else NOTHING])


def warnings(state: State) -> Markup:
    found = [problem(state.warning)] if state.warning else []
    if state.embedded and state.errors:  # an embed hides most of the fields
        found += map(problem, state.errors.values())
    if cells := state.bad_cells:
        query, row, _ = cells[0]
        shown = (state.ranking.hits[n] for n in state.shown)
        if state.place.view != "compare" or query != state.query or row not in shown:
            found.append(
                html(
                    '<p class="notice">A cell that is out of sight holds text that has not been '
                    "applied. {find}</p>",
                    find=button("find_bad_cell", "Go to it"),
                )
            )
    return join(found)
