from freshness.page.actions import ACTIONS, Event
from freshness.page.state import State
from freshness.page.views import REGIONS


def opened(**options):
    state = State("https://example.org/freshness/", **options)
    state.refresh()
    return state


def act(state, name, value="", row=-1, files=()):
    """Do what the browser does for a control, and return the effect."""
    action, _, key = name.partition(".")
    effect = ACTIONS[action](state, Event(key, value, row, files))
    state.refresh()
    return effect


def drawn(state):
    state.refresh()
    if state.view == "tune":
        state.tuner.follow(state)
        state.tuner.work(60)
    return {name: view(state) for name, view in REGIONS.items()}


def ranked(state):
    state.refresh()
    return {state.results.ids[hit.item]: hit.adjusted for hit in state.ranking}
