"""No row or id is merged with another, or lost."""

import pandas
import pytest

from tests.reading.support import reading, refusal, results


def test_a_blank_id_collides_with_no_other():
    assert results("id,score,age\n2,.9,1\n,.8,1\nrow 3,.7,1").ids == ["2", "row 3*", "row 3"]


def test_a_programs_word_for_nothing_is_no_id():
    found = results("id,score,age\nNA,.9,1\nNULL,.8,1\nNULL,.7,1\na,.6,1")
    assert found.ids == ["NA", "row 3", "row 4", "a"]


def test_a_chunk_without_a_document_joins_no_other():
    assert len(set(results("id,doc_id,score,age\n1,2,.9,1\n2,,.8,1").documents)) == 2
    assert results("id,parent_id,score,age\n1,2,.9,1\n2,,.8,1").documents == ["2", "2"]


def test_ids_that_a_spreadsheet_rounded_stay_apart():
    found = reading("id,score,age\n4.51235E+17,.9,1\n4.51235E+17,.8,1\n12e45,.7,1")
    assert found.results.ids == ["4.51235E+17 (row 2)", "4.51235E+17 (row 3)", "12e45"]
    assert "rounded" in found.notices[0]
    assert len(set(results("id,score,age" + "\n451235123451234000,.9,1" * 2).ids)) == 2
    assert "Row 2, qid: '4.51235E+17'" in str(refusal("qid,score,age\n4.51235E+17,.9,1"))


@pytest.mark.parametrize(
    ("field", "queries"), [("query_id", ["Ab", "aB"]), ("qid", ["a", "A"]), ("query", ["Ab", "aB"])]
)
def test_case_counts_in_a_querys_id(field, queries):
    text = "{},id,score,age\n{},1,.9,1\n{},2,.8,1".format(field, *queries)
    assert list(results(text).queries) == queries


def test_a_last_row_is_totals_only_if_it_sums_up_the_others():
    table = "title,age,score\nMedian,10,0.9\nMode,21,0.8\n"
    kept = reading(table + "Average,5,0.7")
    assert kept.results.titles[-1] == "Average"
    assert "read as a hit" in kept.notices[0]
    assert results(table + "Average,15.5,0.85\nTotal,31,1.7").titles == ["Median", "Mode"]
    assert results(table + "Average,5,0.7\nTotal,36,2.4").titles[-1] == "Average"


@pytest.mark.parametrize("orient", ["split", "index", "columns"])
@pytest.mark.parametrize("index", [["a b", "c"], [20, 10], [0, 1]])
def test_a_dataframes_index_is_kept(orient, index):
    frame = pandas.DataFrame({"score": [0.9, 0.8], "age": [3, 4]}, index=index)
    found = results(frame.to_json(orient=orient))
    assert (found.ids, found.ages) == (list(map(str, index)), [3, 4])
    with_ids = results(frame.assign(id=["x", "y"]).to_json(orient=orient))
    assert with_ids.ids == ["x", "y"]
    assert with_ids.extra == ({} if index == [0, 1] else {"index": with_ids.fields["index"]})


def test_a_links_further_columns_are_fields_and_play_no_role():
    found = results(
        "query_id,query,id,doc_id,title,score,age_days,evergreen,relevance,"
        "query_time,payload.page,rank,updated_at,rerank_score\n"
        ",,1,,A,0.5,3,,,1970-01-02T00:00:00Z,intro,7,2020-01-01,0.1"
    )
    assert (found.scores, found.ages, found.reference_time(0)) == ([0.5], [3], 86400)
    assert (found.fields["payload.page"], found.extra["rank"]) == (["intro"], ["7"])


@pytest.mark.parametrize("notes", [["checked"] * 5, ["look at this again", "", "", "", ""]])
def test_a_status_or_a_remark_is_no_title(notes):
    rows = [f"d{n},0.5,1,{note}" for n, note in enumerate(notes)]
    assert results("\n".join(["id,score,age,notes", *rows])).titles[0] == "d0"
