"""The grades that the page shows, shares and downloads."""

from freshness.errors import FreshnessError
from freshness.page.state import Qrels, State


def grades(state: State) -> Qrels:
    """Every label, from wherever it came, by query and document."""

    def gather() -> Qrels:
        from freshness.steps import finish
        from freshness.tuning.labels import label

        try:
            labelled = finish(label(state.results, state.qrels))
        except FreshnessError:  # there are none, or they don't fit: Tune says which
            return state.loaded.grades
        return {query.name: query.grades for query in labelled.queries}

    return state.memo("grades", (state.loaded, state.data.qrels), gather)


def grade_of(state: State, query: str, row: int) -> int | None:
    documents = state.results.documents or state.results.ids
    return grades(state).get(query, {}).get(documents[row])
