from dataclasses import replace

import pytest

from freshness import FreshnessError, NoDecay
from freshness.results import Results
from freshness.tuning import evaluate, grades_in, results_from

IDS = ["a1", "a2", "b1", "c1", "z1"]
CHUNKS = Results(
    IDS,
    IDS,
    scores=[0.9, 0.8, 0.7, 0.6, 0.5],
    ages=[1, 1, 2, 3, 4],
    queries={"q": range(4), "other": [4]},
    documents=list("aabcz"),
)


def rr(qrels=None, **labels):
    return evaluate(replace(CHUNKS, **labels), NoDecay(), ["RR"], qrels)


def test_a_document_counts_once_at_its_best_hit():
    assert rr({"q": {"b": 1}}).metrics == {"RR": 0.5}
    assert rr(expected={"q": ["c"]}).metrics == {"RR": 1 / 3}


def test_a_grade_on_any_chunk_belongs_to_the_document():
    assert rr(grades=[0, 1, None, None, None]).metrics == {"RR": 1}
    assert rr(grades=[0, -1, 1, None, None]).metrics == {"RR": 0.5, "Stale@10": 1}


def test_the_results_own_grades_are_by_document():
    assert grades_in(CHUNKS) == {}
    both = replace(CHUNKS, grades=[0, -1, None, None, None], expected={"other": ["z"]})
    assert grades_in(both) == {"q": {"a": -1}, "other": {"z": 1}}


def test_qrels_are_laid_over_the_column():
    assert rr({"q": {"a": 0}}, grades=[1, 1, 0, 1, None]).metrics == {"RR": 1 / 3}


def test_notes_say_what_the_labels_leave_out():
    assert rr({"q": {"b": 0}, "gone": {"a": 1}}).notes == [
        "Queries left out for having no labels: 1.",
        "Queries in the qrels left out for having no results: 1.",
        "Labelled queries with no relevant hit at all, which no ranking can mend: 1.",
        "The labels cover only retrieved documents, so a relevant one that the search missed "
        "lowers no figure.",
        "Unjudged results in the top 10, which count as not relevant: 2 of 3.",
    ]
    assert rr({"q": {"missed": 1, "a": 1}}, grades=[1, 1, 0, 0, 1]).notes == []


def test_undated_and_future_rows_are_counted_unless_evergreen():
    ages, evergreen = [None, None, -1, 0, 4], [True, False, False, False, False]
    assert rr(grades=[1] * 5, ages=ages, evergreen=evergreen).notes[1:] == [
        "Rows with no date, scored as oldest: 1.",
        "Rows with a future date, scored as age 0: 1.",
    ]


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ({}, "no labels"),
        ({"qrels": {"Q": {"a": 1}}}, "No query in the qrels .* 'Q', .* 'q', 'other'"),
        ({"qrels": {"q": {"a1": 1}}}, "No document in the qrels .* 'a1', .* 'a'"),
        ({"expected": {"q": ["A"]}}, "No document in the expected column"),
    ],
)
def test_labels_that_match_nothing_are_an_error(labels, words):
    with pytest.raises(FreshnessError, match=words):
        rr(**labels)


def test_own_hits_may_have_numbers_for_ids():
    hits = {7: [{"id": 1, "score": 0.9, "age": 5}, {"id": 2, "score": 0.8, "age": 1}], 8: []}
    found = evaluate(results_from(hits, age="age"), NoDecay(), ["RR"], {7: {2: 1}, 8: {1: 1}})
    assert found.per_query == {"7": {"RR": 0.5}, "8": {"RR": 0}}
    with pytest.raises(FreshnessError, match="Fields found: id, score, age"):
        results_from(hits, document="url", age="age")
