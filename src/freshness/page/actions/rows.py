"""Editing, grading, adding and removing the table's rows."""

from dataclasses import replace

from freshness.errors import FreshnessError
from freshness.page.actions.registry import Event, Outcome, action
from freshness.page.cells import cell_text, read_cell
from freshness.page.collection import Home
from freshness.page.edits import Edit
from freshness.page.effects import Focus, Say
from freshness.page.inputs import find_input, with_input
from freshness.page.row_keys import RowKey
from freshness.page.state import PAGE_SIZE, State

_NEIGHBOURS = 10  # rows by which an added one finds its query again


def _add_edit(state: State, home: Home, edit: Edit) -> None:
    one = find_input(state.entries.inputs, home.piece.input.number)
    if not one or not state.editable:
        raise FreshnessError(f"These rows cannot be changed now: {state.obstacle}.")
    edits = (*(old for old in one.edits if old[:2] != edit[:2]), edit)
    state.enter(inputs=with_input(state.entries.inputs, replace(one, edits=edits)))


def _edit(state: State, row: int, what: str, value: object = None, column: str = "") -> None:
    _add_edit(state, state.home, Edit(what, state.home.key(row, column), value))


def set_grade(state: State, query: str, row: int, grade: int | None) -> None:
    """Grade the document of one of a query's rows. None withdraws its grade, from any source."""
    home = state.collection.homes[query]
    _add_edit(state, home, Edit("grade", home.key(row), grade))


def turn_to_row(state: State, row: int) -> None:
    state.refresh()
    if row in (rows := state.ranking.items):
        state.go(page=rows.index(row) // PAGE_SIZE)


@action
def cell(state: State, event: Event) -> None:
    # A cell shows a rounded value, so the same text again must not become the value.
    if event.value != cell_text(state.results, event.row, event.key):
        change = read_cell(event.key, event.value, state.results.reference_time(event.row))
        _edit(state, event.row, *change, event.key)


@action
def grade(state: State, event: Event) -> None:
    set_grade(state, state.query, event.row, int(event.value) if event.value else None)


@action
def evergreen(state: State, event: Event) -> None:
    marks = state.results.evergreen
    _edit(state, event.row, "evergreen", not (marks and marks[event.row]))


@action
def remove(state: State, event: Event) -> Outcome:
    rows = [state.ranking.hits[n] for n in state.shown]
    place = rows.index(event.row)
    beside = rows[place + 1 :] + rows[:place][::-1]
    _edit(state, event.row, "remove")
    state.go(opened=None)
    return [
        Focus(f"remove-{beside[0]}" if beside else "add-row", scroll=False),
        Say("Removed a row.", undo=True),
    ]


@action
def add_row(state: State, event: Event) -> Outcome:
    home = state.home
    finder, edits = home.piece.finder, home.piece.input.edits
    key = RowKey(min((edit.key.nth for edit in edits if edit.what == "add"), default=0) - 1)
    rows = finder.results.queries[home.query][:_NEIGHBOURS]
    _add_edit(state, home, Edit("add", key, tuple(finder.key(home.query, row) for row in rows)))
    state.refresh()
    row = state.home.row(key)
    assert row is not None
    turn_to_row(state, row)
    return Focus(f"title-{row}")


@action
def explain(state: State, event: Event) -> Outcome:
    row = state.place.opened
    if event.row == row:
        state.go(opened=None)
        return Focus(f"explain-{row}")
    state.go(opened=event.row)
    return Focus("explanation", scroll=False)


@action
def find_bad_cell(state: State, event: Event) -> Outcome:
    if not state.bad_cells:
        return None
    query, row, column = state.bad_cells[0]
    state.go(view="compare", query=query, input=state.collection.homes[query].piece.input.number)
    turn_to_row(state, row)
    return Focus(f"{column}-{row}")
