"""Fields that act on Enter or on being left. Here an event's key is the field's own action."""

from freshness.errors import FreshnessError
from freshness.page.actions.registry import Event, Outcome, action, call
from freshness.page.actions.rows import turn_to_row
from freshness.page.entries import Draft
from freshness.page.state import NO_ROW, State

ENDINGS = ("entered.", "left.", "reverted.")
STAGES = ("typed.", *ENDINGS)


def _put(state: State, draft: Draft, keep: bool) -> None:
    others = tuple(one for one in state.entries.drafts if one[:3] != draft[:3])
    state.enter(drafts=(*others, draft) if keep else others)


@action
def typed(state: State, event: Event) -> None:
    _put(state, state.new_draft(event.key, event.row, event.value), keep=True)
    state.go(typing=(event.key, event.row))


@action
def reverted(state: State, event: Event) -> None:
    _put(state, state.new_draft(event.key, event.row, ""), keep=False)
    state.go(typing=None)


@action
def left(state: State, event: Event) -> Outcome:
    """The caret has gone elsewhere. The rows keep their places, since it may be in another."""
    if event.row != NO_ROW:
        state.go(held=tuple(state.ranking.hits[n] for n in state.shown))
    return _take(state, event)


@action
def entered(state: State, event: Event) -> Outcome:
    outcome = _take(state, event)
    if event.row != NO_ROW:
        turn_to_row(state, event.row)
    return outcome


@action
def settle(state: State, event: Event) -> None:
    """The user has left the table, so its rows may move."""
    state.go(held=())


def _take(state: State, event: Event) -> Outcome:
    state.go(typing=None)
    if not (draft := state.draft(event.key, event.row)):
        return None
    try:
        outcome = call(state, event.key, event._replace(value=draft.text.strip()))
    except FreshnessError as error:
        _put(state, draft._replace(error=str(error)), keep=True)
        return None
    _put(state, draft, keep=False)
    return outcome
