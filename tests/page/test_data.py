"""Nothing that the user entered is lost, or applied to input that it was not meant for."""

from tests.page.support import act, drawn, enter, grades, opened, ranked

DISTANCES = "id,distance,age\nA,0.1,0\nB,0.4,0"


def type_out(state, text, start=0):
    for end in range(start + 1, len(text) + 1):
        act(state, "paste", text[:end], run=True)


def with_work():
    state = opened()
    act(state, "paste", DISTANCES)
    act(state, "read.score_kind", "cosine-distance")
    enter(state, "cell.age", "60d", 0)
    act(state, "grade", "1", 1)
    return state


def test_typing_another_row_keeps_answers_edits_and_grades():
    state = with_work()
    act(state, "add_row")
    type_out(state, DISTANCES + "\nC,0.25,0", len(DISTANCES))
    assert list(ranked(state)) == ["C", "B", "4", "A"]
    assert ranked(state)["A"] == 0.45
    assert grades(state) == {"": {"B": 1}}


def test_edits_do_not_land_on_rows_that_have_shifted():
    state = with_work()
    act(state, "paste", DISTANCES.replace("A,0.1,0\n", ""))
    assert ranked(state) == {"B": 0.6}
    assert "1 edit or grade set aside" in drawn(state)["reading"]
    assert grades(state) == {"": {"B": 1}}
    act(state, "undo")
    assert ranked(state) == {"B": 0.6, "A": 0.45}


def test_each_query_keeps_its_own_answer_edits_and_grades():
    state = with_work()
    act(state, "add_query")
    type_out(state, "id,distance,age\nC,1,0")
    assert state.intake.problems[2].option == "score_kind"
    act(state, "read.score_kind", "l2")
    act(state, "add_row")
    enter(state, "cell.score", "0.1", 3)
    enter(state, "cell.age", "0", 3)
    act(state, "grade", "2", 2)
    assert ranked(state) == {"C": 0.5, "2": 0.1}
    assert grades(state) == {"Paste 1": {"B": 1}, "Paste 2": {"C": 2}}
    act(state, "paste", "score,age,title\n0.3,0,Something else entirely")
    act(state, "query", "0")
    assert ranked(state) == {"B": 0.6, "A": 0.45}
    assert grades(state) == {"Paste 1": {"B": 1}}


def test_parts_of_different_formats_keep_their_queries_and_labels():
    state = opened()
    labelled = b"query,id,score,age,relevance,url\nq,A,0.9,60,1,x\nr,B,0.8,0,0,y"
    act(state, "files", files=[("a.csv", labelled), ("b.csv", labelled), ("c", b"Old,60,0.6")])
    assert list(state.results.queries) == ["q", "r", "q (2)", "r (2)", "c"]
    assert ranked(state) == {"1": 0.3}
    assert grades(state) == {"q": {"A": 1}, "r": {"B": 0}, "q (2)": {"A": 1}, "r (2)": {"B": 0}}
    assert act(state, "save.csv")[0].text.count("\n") == 6


def test_the_row_limit_holds_for_all_parts_together():
    state, half = opened(), "score,age\n" + "0.5,1\n" * 125_001
    act(state, "files", files=[("a", half), ("b", half)])
    assert "limit of 250,000 rows" in str(state.intake.problems[2])


def test_a_paste_of_almost_the_same_length_can_be_undone():
    state, first = opened(), "id,score,age\nfirst,0.9,0\nsecond,0.8,0\nthird,0.7,0"
    act(state, "paste", first)
    act(
        state,
        "paste",
        "id,score,age\nuno,0.1,0\ndos,0.2,0\ntres,0.3,0\nx,1,0".ljust(len(first) + 1),
    )
    act(state, "undo")
    assert list(ranked(state)) == ["first", "second", "third"]


def test_a_stray_space_leaves_a_large_file_loaded():
    state = opened()
    act(state, "files", files=[("run.csv", b"id,score,age,text\nA,0.9,0," + b"x" * 600_000)])
    act(state, "paste", " ")
    assert ranked(state) == {"A": 0.9}


def test_labels_loaded_first_wait_for_their_results():
    state = opened()
    act(state, "files", files=[("a.qrels", b"(unnamed) 0 1 1")])
    act(state, "paste", "Old,60,0.9")
    assert grades(state) == {"": {"1": 1}}


def test_an_age_can_be_typed_as_a_date():
    state = opened()
    act(state, "paste", "id,score,date\nA,0.8,2020-01-01")
    act(state, "read.now", "2026-01-01")
    enter(state, "cell.age", "2025-11-02", 0)
    assert ranked(state) == {"A": 0.4}


def test_a_typed_date_counts_from_its_rows_query_time():
    state = opened()
    act(state, "paste", "id,score,date,query_time\nA,0.8,2020-01-01,2026-01-01")
    enter(state, "cell.age", "2025-11-02", 0)
    assert ranked(state) == {"A": 0.4}
