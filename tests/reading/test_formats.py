"""Telling formats apart, prints of data frames, and the ways to hand input over."""

import json
import pickle
from datetime import datetime
from types import SimpleNamespace

import pandas
import pytest

from freshness import Exponential
from freshness.errors import FreshnessError
from freshness.export import ExportOptions, export
from freshness.reading import ReadOptions, is_qrels, read, read_steps
from tests.reading.support import RESPONSES, assert_example, reading, refusal, results
from tests.reading.test_tables import CELLS, CLEAN, TABLES, workbook

POLARS = """shape: (3, 4)
┌─────┬──────────────┬─────────────────────┬───────┐
│ id  ┆ title        ┆ updated_at          ┆ score │
│ --- ┆ ---          ┆ ---                 ┆ ---   │
│ str ┆ str          ┆ datetime[μs]        ┆ f64   │
╞═════╪══════════════╪═════════════════════╪═══════╡
│ a   ┆ Pricing      ┆ 2024-07-10 00:00:00 ┆ 0.91  │
│ b   ┆ Features | x ┆ 2025-07-15 00:00:00 ┆ 0.87  │
│ c   ┆ null         ┆ 2025-12-18 00:00:00 ┆ 0.83  │
└─────┴──────────────┴─────────────────────┴───────┘
"""
DUCKDB = """┌─────────┬──────────────┬─────────────────────┬────────┐
│   id    │    title     │     updated_at      │ score  │
│ varchar │   varchar    │      timestamp      │ double │
├─────────┼──────────────┼─────────────────────┼────────┤
│ a       │ Pricing      │ 2024-07-10 00:00:00 │   0.91 │
│ b       │ Features | x │ 2025-07-15 00:00:00 │   0.87 │
│ c       │ NULL         │ 2025-12-18 00:00:00 │   0.83 │
├─────────┴──────────────┴─────────────────────┴────────┤
│ 3 rows                                      4 columns │
└───────────────────────────────────────────────────────┘
"""
FRAME = pandas.DataFrame({"title": ["A", "B c", "D"], "age": [1, 2, 3], "score": [0.7, 0.9, 0.8]})


@pytest.mark.parametrize("text", [POLARS, DUCKDB])
def test_a_boxed_print_that_loses_nothing(text):
    found = reading(text)
    assert_example(found.results)
    assert (found.results.titles, found.skipped) == (["Pricing", "Features | x", ""], [])


@pytest.mark.parametrize(
    "text",
    [
        POLARS.replace("Pricing ", "Pricing…"),
        POLARS.replace("(3, 4)", "(2, 4)"),  # a cell wrapped onto a second line
        DUCKDB.replace("│ b ", "│ · │ · │ · │ · │\n│ b "),
    ],
)
def test_a_boxed_print_that_is_cut_says_what_to_paste(text):
    assert "write_csv()" in str(refusal(text))


@pytest.mark.parametrize(
    "text",
    [str(FRAME.sort_values("score")), str(FRAME[1:]).strip(), str(FRAME.set_index("title"))],
)
def test_a_printed_dataframe_says_what_to_paste_in_any_order(text):
    assert "df.to_csv()" in str(refusal(text))


def test_parquet_says_how_to_convert_it():
    assert "read_parquet" in str(refusal(FRAME.to_parquet()))


def test_labelled_lines_with_queries_and_text_that_runs_on():
    hit = "Title: A\nScore: 0.9\nAge: 3\nText: one\nNote: two\nthree\n\n"
    found = results(f"Query: price\n{hit}{hit}Query: plans\n{hit}")
    assert (found.queries, found.ages) == ({"price": range(2), "plans": range(2, 3)}, [3] * 3)


def test_labelled_lines_never_give_a_hit_anothers_fields():
    first, second = "Score: 0.9\nAge: 3\n\n", "Title: B\nScore: 0.8\nAge: 4\n\n"
    found = results(f"Engine: mine\n\n{first}{second}{second}")
    assert (found.titles, found.ages) == (["", "B", "B"], [3, 4, 4])
    assert "second Score" in str(refusal(f"{second}{second}{first}"))


def test_a_terminals_colours_are_no_part_of_a_print():
    assert results("\x1b[1m[{\x1b[32m'score'\x1b[0m: 0.5, 'age': 3}]\x1b[0m").scores == [0.5]


def test_a_stated_format_bypasses_detection():
    text = 'Wert,Alter,Text\n0.5,3,"[{""a"": 1}]"'
    named = {"score_field": "Wert", "age_field": "Alter"}
    assert results(text, input_format="csv", **named).titles == ['[{"a": 1}]']
    assert refusal(CLEAN, input_format="json")
    assert refusal(CLEAN, input_format="yaml").option == "input_format"


@pytest.mark.parametrize("data", [*TABLES.values(), POLARS, workbook(hits=CELLS)])
def test_the_format_that_was_found_can_be_stated(data):
    first = reading(data)
    assert results(data, input_format=first.used["input_format"]) == first.results


def test_a_path_is_read_and_other_objects_are_refused(tmp_path):
    path = tmp_path / "hits.csv"
    assert "No such file" in str(refusal(path))
    path.write_text(CLEAN)
    assert_example(results(path))
    assert "use rerank" in str(refusal([{"score": 1}]))


@pytest.mark.parametrize("now", [datetime(2026, 1, 1), 1767225600, "20260101"])
def test_the_reference_time_is_any_date(now):
    assert read("score,date\n1,2025-12-31", ReadOptions(now=now)).results.ages == [1]


def test_a_reading_and_a_question_cross_processes():
    found = reading(RESPONSES / "qdrant_query_points.json")
    copy = pickle.loads(pickle.dumps(found))
    assert (copy, copy.date_fields) == (found, found.date_fields)
    asked = pickle.loads(pickle.dumps(refusal("distance,age\n0.1,1")))
    assert ("l2" in asked.choices, asked.fields) == (True, ["distance", "age"])


HITS = [{"id": n, "score": 1 / (n + 1), "date": "1 May 2025"} for n in range(6000)]


@pytest.mark.parametrize(
    "text",
    [
        pandas.DataFrame(HITS).to_csv(),
        json.dumps({"took": 1, "hits": {"hits": HITS}}),
        "\n".join(map(json.dumps, HITS)),
        repr([HITS]),
    ],
    ids=["csv", "json", "jsonl", "print"],
)
def test_reading_pauses_all_along_the_way(text):
    shares = list(read_steps(text))
    assert shares == sorted(shares)
    assert {int(share * 5) for share in shares} >= {0, 1, 2, 3, 4}


@pytest.mark.parametrize(
    "text",
    [
        "q1 0 a 1\nq1 0 b -1",
        "query-id\tcorpus-id\tscore\nq1\ta\t1",
        "query,doc_id,score,relevance\nq1,a,0.9,1",
        "Labels of 2026\nq1,a,2\nq2,b,0",
        "1 184 2\n2 29 3",
    ],
)
def test_qrels_are_told_by_their_content(text):
    assert is_qrels(text)
    assert is_qrels(text.encode("utf-16"))


def test_only_the_head_of_a_file_says_whether_it_is_qrels():
    assert is_qrels("q1 0 größe 1\n".encode() * 10_000 + bytes(range(256)) * 1000)


def test_results_are_not_qrels():
    others = [
        "qid,id,score\n1,a,0.9",
        "Pricing, 540, 2\nPlans, 14, 1",
        "q1 Q0 a 1 0.9 run",
        "qid,id,score,age\n1,a,1,1",
        "",
    ]
    files = [path.read_bytes() for path in RESPONSES.rglob("*.*") if path.suffix != ".md"]
    assert not any(
        map(
            is_qrels,
            [*others, *TABLES.values(), *files, b"", FRAME.to_parquet(), workbook(hits=CELLS)],
        )
    )


def test_qrels_given_as_results_are_called_so():
    with pytest.raises(FreshnessError, match="qrels"):
        read("q1\t0\ta\t1\nq1\t0\tb\t0")


def test_the_python_export_of_labelled_lines_runs_on_the_objects_that_were_printed():
    text = "Title: A\nScore: 0.9\nPublished Date: 2025-11-02\n\n"
    text += "Title: B\nScore: 0.8\nPublished Date: 2026-01-01"
    hits = [
        SimpleNamespace(title="A", score=0.9, published_date="2025-11-02"),
        SimpleNamespace(title="B", score=0.8, published_date="2026-01-01"),
    ]
    code = export("python", Exponential(60), ExportOptions(now="2026-01-01"), results(text)).text
    exec(code, names := {"hits": hits})
    assert names["ranking"].adjusted == [0.45, 0.8]
