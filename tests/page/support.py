from freshness.page.actions import Event, File, perform
from freshness.page.background import update
from freshness.page.state import State
from freshness.page.views import REGIONS


def opened(**options):
    return settled(State("https://example.org/freshness/", **options))


def settled(state):
    """With all background work done."""
    update(state)
    while state.jobs.next:
        state.jobs.next[1].work(60)
        update(state)
    return state


def act(state, name, value="", row=-1, files=(), run=False):
    """Do what the browser does for a control, and return the effects."""
    settled(state)
    effects = perform(state, name, Event("", value, row, [File(*one) for one in files], run))
    settled(state)
    return effects


def enter(state, name, text, row=-1):
    """Type in a field that acts on Enter, and press that."""
    act(state, f"typed.{name}", text, row, run=True)
    return act(state, f"entered.{name}", row=row, run=True)


def drawn(state):
    return {name: view(settled(state)) for name, view in REGIONS.items()}


def ranked(state):
    return {state.results.ids[hit.item]: hit.adjusted for hit in settled(state).ranking}


def grades(state):
    return settled(state).collection.grades
