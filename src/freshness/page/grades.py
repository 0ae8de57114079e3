"""Grades from files of labels and from the page, laid over those in the results."""

from dataclasses import replace

from freshness.page.sources import Qrels
from freshness.results import Results

Overrides = dict[str, dict[str, int | None]]  # by query and document; None withdraws a grade


def overruled(results: Results, overrides: Overrides) -> Results:
    """The results with the overriding grades in their rows, so that a download has them too."""
    if not overrides:
        return results
    documents = results.documents or results.ids
    column = list(results.grades or [None] * len(documents))
    for query, grades in overrides.items():
        for row in results.queries.get(query, ()):
            column[row] = grades.get(documents[row], column[row])
    expected = {
        query: kept
        for query, named in results.expected.items()
        if (kept := [document for document in named if document not in overrides.get(query, {})])
    }
    graded = any(grade is not None for grade in column)
    return replace(results, grades=column if graded else None, expected=expected)


def given_qrels(overrides: Overrides) -> Qrels:
    """Without the withdrawn grades. Unlike a column, this also covers documents with no row."""
    return {
        query: given
        for query, grades in overrides.items()
        if (given := {document: grade for document, grade in grades.items() if grade is not None})
    }


def all_grades(results: Results, qrels: Qrels) -> Qrels:
    from freshness.tuning import grades_in

    own = grades_in(results)
    return {query: own.get(query, {}) | qrels.get(query, {}) for query in own | qrels}
