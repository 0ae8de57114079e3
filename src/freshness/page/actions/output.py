"""What leaves the page: links, copies and downloads. None of it leaves while out of date."""

from freshness.page.actions.registry import Event, Outcome, action
from freshness.page.effects import Copy, CopyElement, Download, Reveal, Say
from freshness.page.form import without_refusal
from freshness.page.state import State
from freshness.policy import Policy
from freshness.ranking import Ranking


@action
def share(state: State, event: Event) -> Outcome:
    if event.key == "documents":
        state.go(share_documents=bool(event.value))
    elif event.key == "theme":
        state.go(theme=event.value)
    else:
        state.go(sharing=not state.place.sharing)
    return Reveal("content") if state.place.sharing and not event.key else None


@action
def copy(state: State, event: Event) -> Outcome:
    state.require_current("Not copied")
    return CopyElement(event.value)


@action
def save(state: State, event: Event) -> Outcome:
    from freshness.writing import to_csv, to_markdown

    state.require_current("Not copied" if event.key == "markdown" else "Not saved")
    results, pinned = state.results, state.entries.pinned
    if event.key == "setting":
        return Download("setting.json", state.policy.to_json())
    if event.key == "grades":
        from freshness.tuning import write_qrels

        if not state.collection.grades:
            return Say("There are no grades to save yet.")
        return Download("grades.qrels", write_qrels(state.collection.grades))

    def ranked(policy: Policy) -> dict[str, Ranking[int]]:
        queries = [state.query] if event.key == "markdown" else results.queries
        return {query: results.rank(query, policy) for query in queries}

    rankings, before = ranked(state.policy), ranked(without_refusal(pinned)) if pinned else None
    if event.key == "markdown":
        return Copy(to_markdown(results, rankings, pinned=before))
    # The byte-order mark is how Excel knows that this is UTF-8.
    return Download("reranked.csv", "\ufeff" + to_csv(results, rankings, pinned=before))
