import json

import pytest
from click.testing import CliRunner

from freshness.cli import main

RESULTS = "query_id,id,score,age_days\nq,old,0.91,540\nq,other,0.87,170\nq,new,0.83,14\n"


@pytest.fixture
def run(tmp_path):
    def invoke(qrels, *arguments):
        path = tmp_path / "grades.qrels"
        path.write_bytes(qrels)
        command = ["evaluate", "-", "--qrels", str(path), "--half-life", "60d", *arguments]
        return CliRunner().invoke(main, command, input=RESULTS)

    return invoke


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_holds_each_metric_asked_for(run, encoding):
    qrels = "q 0 new 1\r\nq 0 old -1\r\n".encode(encoding)
    data = json.loads(run(qrels, "--metric", "rr@2", "--metric", "P@2", "--format", "json").stdout)
    assert data["metrics"] == {"RR@2": 1, "P@2": 0.5, "Stale@2": 0}
    assert data["baseline"] == {"RR@2": 0, "P@2": 0, "Stale@2": 1}


def test_the_table_goes_to_stdout_and_notes_to_stderr(run):
    result = run(b"q 0 new 1\n")
    assert result.stdout.splitlines()[-1].split() == ["nDCG@10", "1.0000", "0.5000", "+0.5000"]
    assert "Unjudged results in the top 10, which count as not relevant: 2 of 3" in result.stderr


@pytest.mark.parametrize(
    ("qrels", "arguments", "words"),
    [
        (b"7 0 new 1\n", [], "No query in the qrels matches"),
        (b"q 0 NEW 1\n", [], "No document in the qrels matches"),
        (b"q 0 new yes\n", [], "Line 1 of the qrels"),
        (b"", [], "The qrels hold no grades"),
        (b"q 0 new 1\n", ["--metric", "F1"], "(see --metric)"),
    ],
)
def test_bad_input_exits_2_with_the_cause(run, qrels, arguments, words):
    result = run(qrels, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr
