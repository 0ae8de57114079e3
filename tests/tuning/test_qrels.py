import pytest
import pytrec_eval

from freshness import FreshnessError
from freshness.tuning import read_qrels, write_qrels

GRADES = {"q1": {"a": 2, "b": -1}, "q2": {"a": 0}}


@pytest.mark.parametrize(
    "text",
    [
        "q1 0 a 2\nq1 0 b -1\nq2 0 a 0\n",
        "\ufeff# graded in 2026\r\n\r\nq1  Q0\ta 2 \r\n q1 0 b −1\r\nq2 0 a 0\r\nq2 0 a 0",
        "query-id\tcorpus-id\tscore\rq1\ta\t2\rq1\tb\t-1\rq2\ta\t0\r",
        'query,document,relevance\n"q1", "a", 2.0\nq1,b,-1\n,,\nq2,a,0,,\n',
        "Grade,Query,Doc ID,Query ID,Remarks\n2E+00,cost,a,q1,good\n-1,cost,b,q1,\n0,why,a,q2,1\n",
        "query,doc_id,score,relevance\nq1,a,7,2\nq1,b,6,-1\nq2,a,9,0\n",
        "id,query_id,doc_id,released,label\n1,q1,a,2019,2\n2,q1,b,2020,-1\n3,q2,a,2019,0\n",
        "query,doc,grade\nq1,a,2\nq1,b,-1\nq2,a,0\nTotal,,1\n",
        "sep=,\nq1,a,2\nq1,b,-1\nq2,a,0\n",
        "```text\nq1 0 a 2\nq1 0 b -1\nq2 0 a 0\n```\n",
        "Relevance judgments for 2026\n\nq1 0 a 2\nq1 0 b -1\nq2 0 a 0\nSource: our logs\n",
        "Round 2,,\nquery,doc,grade\nq1,a,2\nq1,b,-1\nquery,doc,grade\nq2,a,0\n",
        "| query | doc | grade |\n|---|---|--:|\n| q1 | a | 2 |\n| q1 | b | -1 |\n| q2 | a | 0 |",
        "q1, a, 2\nq1, b, -1\nq2, a, 0\n",
        "q1;0;a;2,0\nq1;0;b;-1,0\nq2;0;a;0,0\n",
    ],
)
def test_qrels_as_people_save_them(text):
    assert read_qrels(text) == GRADES


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no grades"),
        ("q 0 a 1\nq 0 b high\n", "Line 2 .* grade 'high'"),
        ("q1 a high\nq2 b 1\n", "Line 1 .* grade 'high'"),
        ("q 0 a 1\nCheck these again\nq 0 b 1\n", "Line 2 .* not 'query 0 document grade'"),
        ("price,a,1\nprice,b,\n", "Line 2 .* not 'query 0 document grade'"),
        ("q 0 a 0.5\n", "Line 1 .* whole number"),
        ("q 0 a 1\nq 0 2\n", "Line 2 .* not 'query 0 document grade'"),
        ("q Q0 a 1 0.93 run\n", "Line 1 .* not 'query 0 document grade'"),
        ("q 0 a 1\nq 0 a 2\n", "Line 2 .* second grade"),
    ],
)
def test_faults_name_the_line(text, words):
    with pytest.raises(FreshnessError, match=words):
        read_qrels(text)


def test_written_qrels_are_trec():
    assert pytrec_eval.parse_qrel(write_qrels(GRADES).splitlines()) == GRADES


@pytest.mark.parametrize("name", ["", "two words", 'say "hi"', "a\tb", "a\nb", "#1", "a,b", "é"])
def test_any_id_survives_writing_and_reading(name):
    qrels = {name: {"doc": 1, name or "x": -1}}
    assert read_qrels(write_qrels(qrels)) == qrels
