"""Texts in version 1 links and sessions that a new paste would read in another way."""

import json
from urllib.parse import quote

import pytest

from freshness.page import session
from freshness.page.links import open_fragment, to_address
from tests.page.support import act, grades, opened, ranked, settled

RISING = "id,score,age\n" + "".join(f"d{n},0.{n},0\n" for n in range(1, 7))
TWO_RUNS = "{},id,score,age\nx,a,0.9,0\nx,b,0.8,0\ny,c,0.95,0\ny,d,0.7,0\n"


def restored(text, options=None, edits=(), qrels=None):
    part = {"name": "", "text": text, "options": options or {}, "edits": edits}
    labels = qrels and {"name": "labels.qrels", "text": qrels}
    state = opened()
    session.restore(state, None, json.dumps({"v": 1, "parts": [part], "qrels": labels}), "")
    return settled(state)


def test_rising_scores_stay_similarities_with_their_edits():
    state = restored(RISING, edits=[["score", 0, 0.99], ["remove", 1, None]])
    assert ranked(state) == {"d1": 0.99, "d6": 0.6, "d5": 0.5, "d4": 0.4, "d3": 0.3}


@pytest.mark.parametrize(
    "text",
    [
        RISING.replace("score", "distance"),
        json.dumps([{"id": n, "score": n / 10, "age_days": 0} for n in (1, 2, 3)]),
    ],
)
def test_a_question_that_was_left_open_is_still_asked(text):
    assert restored(text).intake.problems[1].option == "score_kind"


@pytest.mark.parametrize("column", ["topic", "prompt", "run"])
def test_another_column_does_not_become_the_query(column):
    state = restored(TWO_RUNS.format(column), edits=[["grade", 1, 2]])
    assert list(ranked(state)) == ["c", "a", "b", "d"]
    assert grades(state) == {"": {"b": 2}}


def test_ages_count_in_place_of_dates_under_a_reference_time():
    state = restored("id,score,age,date\na,0.8,60,2020-01-01", {"now": "2026-01-01"})
    assert ranked(state) == {"a": 0.4}


def test_labels_still_name_a_hit_with_a_blank_id_by_its_place():
    state = restored("query,id,score,age\nq,a,0.9,0\nq,,0.8,0", qrels="q 0 2 1")
    assert ranked(state) == {"a": 0.9, "2": 0.8}
    assert state.collection.grade("q", 1) == 1


def test_the_reading_lasts_through_a_correction_but_not_into_other_results():
    state = restored(TWO_RUNS.format("topic"))
    act(state, "paste", TWO_RUNS.format("topic") + "y,e,0.1,0")
    assert len(ranked(state)) == 5
    act(state, "paste", TWO_RUNS.format("run"))
    assert list(state.results.queries) == ["x", "y"]


def test_a_links_reading_lasts_through_a_bookmark_and_a_reload():
    state, bookmarked, reloaded = opened(), opened(), opened()
    open_fragment(state, f"v=1&documents={quote(RISING)}")
    open_fragment(bookmarked, to_address(settled(state)))
    visits, _ = session.restore(opened(), None, None, "")
    record = session.records(state, visits)[0]()
    session.restore(reloaded, record.view, session.dump_data(record.contents), "")
    for one in state, bookmarked, reloaded:
        assert list(ranked(one)) == ["d6", "d5", "d4", "d3", "d2", "d1"]
