"""Where several fields could play a role, the evidence settles it or the reader asks."""

import json

import pytest

from freshness.errors import Question
from tests.reading.support import RESPONSES, reading, refusal, results

PARKING = sorted(path.name for path in (RESPONSES / "parking").iterdir())


def question(data, **options):
    asked = refusal(data, **options)
    assert isinstance(asked, Question), asked
    return asked


def rows(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


@pytest.mark.parametrize("name", PARKING)
def test_the_same_three_hits_from_eleven_sources(name):
    now = None if "longmemeval" in name else "2026-03-01"
    kind = "squared-l2" if "compact" in name else None
    found = results(RESPONSES / "parking" / name, now=now, score_kind=kind)
    assert list(found.scores) == pytest.approx([0.9, 0.84, 0.6])
    assert list(found.ages) == pytest.approx([365, 30, 10])
    assert len(found.queries) == 1
    assert found.titles[0] in ("Old parking rules", "a.md")


@pytest.mark.parametrize(
    "text",
    [
        rows("query,score,age", "aabb", [0.1, 0.3, 0.2, 0.4], [1] * 4),
        rows("score,age", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6], [1] * 6),
        rows("rank,score,age", [2, 1], [0.4, 0.1], [1, 1]),
        rows("score,age", [-0.9, -0.8], [1, 1]),
        rows("run,score,age", "aabb", [0.1, 0.3, 0.2, 0.4], [1] * 4),
    ],
)
def test_a_tables_rising_scores_raise_the_question_of_their_kind(text):
    assert question(text).option == "score_kind"


@pytest.mark.parametrize(
    "text",
    [
        "A, 540, 0.7\nB, 170, 0.8\nC, 14, 0.9",
        rows("rank,score,age", range(8, 0, -1), range(1, 9), [1] * 8),
        "id,title,rank,score,age_days,factor,adjusted\n"
        + "\n".join(f"{n},A,{n},0.{n},1,1,1" for n in range(1, 9)),
    ],
)
def test_typed_rows_a_reversed_list_and_our_output_raise_no_question(text):
    assert reading(text).used["score_kind"] == "similarity"


def test_the_kinds_on_offer_fit_the_values_and_name_their_engines():
    assert "pgvector <=>" in question("distance,age\n0.1,1").choices["cosine-distance"]
    hamming = "distance,age\n3,1\n7,1"
    assert not {"cosine-distance", "l2", "squared-l2"} & set(question(hamming).choices)
    assert results(hamming, score_kind="distance").scores == [0.25, 0.125]
    assert "Hamming" in reading(hamming, score_kind="cosine-distance").notices[0]


def test_ranks_stand_in_for_missing_scores():
    found = reading("rank,title,age,relevance\n2,A,5,1\n1,B,6,0")
    assert (found.results.scores, found.results.grades) == ([1 / 62, 1 / 61], [1, 0])
    assert found.used["score_kind"] == "rank"


@pytest.mark.parametrize(
    "text",
    [
        "A, 2025-12-01\nB, 2025-12-31",
        "title,date\nA,2025-12-01\nB,2025-12-31",
        '[{"title": "A", "age": 31}, {"title": "B", "age": 1}]',
    ],
)
def test_without_scores_or_ranks_the_order_serves_on_request(text):
    assert list(question(text).choices) == ["rank"]
    found = results(text, score_kind="rank")
    assert (found.scores, found.ages) == ([1 / 61, 1 / 62], [31, 1])


def test_hits_without_scores_keep_their_queries():
    line = '{"query": "%s", "hits": [{"rank": 1, "age": 3}, {"rank": 2, "age": 4}]}\n'
    found = results(line % "price" + line % "plans")
    assert (list(found.queries), found.scores) == (["price", "plans"], [1 / 61, 1 / 62] * 2)


def test_scores_that_look_like_logits_are_pointed_out():
    assert "kind logit" in reading("score,age\n4.2,1\n-7,1").notices[0]


def test_the_score_is_the_field_that_the_hits_are_sorted_by():
    text = rows("bm25_score,dense_score,age", [3, 9, 5], [0.9, 0.8, 0.7], [1] * 3)
    assert results(text).scores == [0.9, 0.8, 0.7]
    both = question(rows("bm25_score,dense_score,age", [9, 5], [0.9, 0.8], [1, 1]))
    assert both.choices["dense_score"] == "dense_score, such as '0.9'"
    assert list(question(text.replace("bm25_score", "score")).choices) == ["dense_score", "score"]


def test_a_rerankers_score_wins_and_an_order_against_it_is_pointed_out():
    found = reading(rows("score,rerank_score,age", [0.9, 0.8, 0.7], [0.2, 0.6, 0.1], [1] * 3))
    assert found.results.scores == [0.2, 0.6, 0.1]
    assert "sorted by 'score'" in found.notices[0]


@pytest.mark.parametrize("name", ["user_query", "user_input", "prompt", "topic", "q", "Anfrage"])
@pytest.mark.parametrize("ids", ["abba", "abcd"])
def test_a_column_that_parts_sorted_runs_is_the_query(name, ids):
    text = rows(f"{name},id,score,age", ["q1", "q1", "q2", "q2"], ids, [0.9, 0.8] * 2, [4] * 4)
    assert results(text).queries == {"q1": range(2), "q2": range(2, 4)}


def test_a_documents_kind_is_no_query_unless_the_evidence_is_strong():
    few = rows("doc_type,score,age", "aabb", [0.9, 0.7, 0.8, 0.6], [1] * 4)
    assert list(results(few).queries) == [""]
    in_order = rows("topic,score,age", "aabb", [0.9, 0.8, 0.7, 0.6], [1] * 4)
    assert list(results(in_order).queries) == [""]
    many = rows("doc_type,score,age", "aaaabbbb", [0.9, 0.8, 0.7, 0.6] * 2, [1] * 8)
    assert list(question(many).choices) == ["doc_type", "none"]
    assert list(results(many, query_field="none").queries) == [""]


def test_a_querys_wording_may_be_on_any_of_its_rows():
    text = "qid,query,score,age\n1,,.9,1\n1,price?,.8,1\n2,plans?,.9,1\n2,,.8,1"
    assert results(text).query_texts == {"1": "price?", "2": "plans?"}


@pytest.mark.parametrize(
    "stranger",
    [
        {"author": {"name": "Ann", "id": 9, "updated_at": "2025-12-31"}},
        {"collection": {"title": "News", "id": 9, "updated_at": "2025-12-31"}},
        {"author_updated_at": "2025-12-31"},
    ],
)
def test_a_hits_own_fields_beat_a_strangers(stranger):
    hit = {"score": 0.9, "payload": {**stranger, "text": "A", "published_at": "2025-12-01"}}
    found = results(json.dumps([hit | {"uuid": "a"}]))
    assert (found.ages, found.titles, found.ids) == ([31], ["A"], ["a"])


@pytest.mark.parametrize(
    "rivals",
    [
        ["stand", "journal.updated"],
        ["ticket_updated", "created"],
        ["updated_at", "last_modified"],
        ["a.updated", "b.created"],
    ],
)
def test_dates_with_an_equal_claim_raise_a_question(rivals):
    text = f"score,{','.join(rivals)}\n0.9,2025-12-31,2020-01-01"
    assert list(question(text).choices) == rivals


def test_equal_claims_that_agree_raise_none():
    assert results("score,date,timestamp\n0.9,2025-12-31,1767139200").ages == [1]


@pytest.mark.parametrize(
    ("updated", "age"), [("3 days ago", 3), ("yesterday", 1), ("2025-Q4", 92), ("12/2025", 31)]
)
def test_a_preferred_date_is_read_in_any_form(updated, age):
    assert results(f"title,score,created,updated\nA,0.9,2020-01-01,{updated}").ages == [age]


@pytest.mark.parametrize("updated", ["1.76E+09", "soon", "540"])
def test_a_preferred_date_that_cannot_be_read_is_a_bad_cell(updated):
    error = refusal(f"title,score,created,updated\nA,0.9,2020-01-01,{updated}")
    assert f"Row 2, updated: {updated!r}" in str(error)


def test_relative_dates_are_dates_under_any_name():
    assert results("score,when\n0.9,3 days ago\n0.8,yesterday").ages == [3, 1]


def test_a_flag_named_like_a_date_is_no_date():
    assert results("score,created,published\n0.9,2025-12-31,true").ages == [1]


def test_a_reference_time_makes_dates_beat_ages():
    text = "score,age,updated_at\n0.9,400,2025-12-31"
    assert results(text).ages == [1]
    assert results(text, now=None).ages == [400]
    assert results(text, age_field="age").ages == [400]
    assert list(question(text + "\n0.8,3,").choices) == ["age", "none"]
    assert results(text + "\n0.8,3,", age_field="none").ages == [1, None]


def test_an_option_names_the_reference_time_column():
    text = "score,date,logged\n0.9,2025-12-01,2025-12-03"
    assert results(text, query_time_field="logged").ages == [2]
    assert results(text.replace("logged", "query_time"), query_time_field="none").ages == [31]
    assert refusal(text, query_time_field="loged").option == "query_time_field"


def test_a_query_time_beside_ages_is_their_reference_time():
    assert results("score,age,query_time\n0.9,3,1970-01-02").reference_time(0) == 86400


def test_how_long_a_search_took_is_no_reference_time():
    assert results("score,date,query_time\n0.9,2025-12-31,0.023").ages == [1]


@pytest.mark.parametrize("gap", ["\t", " "])
def test_a_trec_run_has_no_date(gap):
    run = "301 Q0 a 1 12.5 mine\n301 Q0 b 2 11.5 mine".replace(" ", gap)
    assert "No row has a date" in str(refusal(run))
    dated = results(run.replace("mine", f"mine{gap}2025-12-31"))
    assert (dated.ids, dated.scores, dated.ages) == (["a", "b"], [12.5, 11.5], [1, 1])


def test_unnamed_ranks_are_not_ages():
    run = "q1\ta\t1\t.9\nq1\tb\t2\t.8\nq2\ta\t1\t.9\nq2\tc\t2\t.7"
    assert "No row has a date" in str(refusal(run))


def test_a_path_without_a_date_is_undated_among_dated_ones():
    text = "path,score\nnotes/2025-12-31.md,0.9\nMEMORY.md,0.8\nblog/2025/12/01/fees,0.7"
    assert results(text).ages == [1, None, 31]
