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
    assert result.stdout.splitlines()[-1].split()[:4] == ["nDCG@10", "1.0000", "0.5000", "+0.5000"]
    assert "Unjudged results in the top 10, which count as not relevant: 2 of 3" in result.stderr


@pytest.mark.parametrize(
    ("qrels", "arguments", "words"),
    [
        (b"7 0 new 1\n", [], "No query in the qrels matches"),
        (b"q 0 NEW 1\n", [], "No document in the qrels matches"),
        (b"q 0 new yes\n", [], "Line 1 of the qrels"),
        (b"", [], "The qrels hold no grades"),
        (b"q 0 new 1\n", ["--metric", "F1"], "(see --metric)"),
        (b"q 0 new 1\n", ["--versions", "page"], "(see --versions)"),
        (b"q 0 new 1\n", ["--by", "intent"], "(see --by)"),
        (b"q 0 new 1\n", ["--fail-under", "nan"], "(see --fail-under)"),
        (b"q 0 old -1\n", ["--metric", "Stale@1", "--fail-under", "0.5"], "(see --fail-under)"),
    ],
)
def test_bad_input_exits_2_with_the_cause(run, qrels, arguments, words):
    result = run(qrels, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


@pytest.mark.parametrize(
    ("wanted", "arguments", "code"),
    [
        ("old", [], 0),
        ("old", ["--fail-under", "0.5"], 0),
        ("old", ["--fail-under", "0.51"], 1),
        ("old", ["--fail-if-worse"], 1),
        ("old", ["--tolerance", "0.5"], 0),
        ("old", ["--tolerance", "0.49"], 1),
        ("new", ["--fail-if-worse"], 0),
    ],
)
def test_the_gate_exits_1_and_says_why(run, wanted, arguments, code):
    result = run(f"q 0 {wanted} 1\n".encode(), *arguments)
    assert (result.exit_code, "Failed: nDCG@10 is 0.5000" in result.stderr) == (code, code == 1)


def test_the_gate_can_compare_with_a_setting_file(run, tmp_path):
    (path := tmp_path / "live.json").write_text('{"model": "exponential", "half_life": "10y"}')
    result = run(b"q 0 other 1\n", "--against", str(path), "--fail-if-worse")
    assert result.exit_code == 1
    assert "0.6309, worse than 1.0000 with exponential, half-life 10 years" in result.stderr
    path.write_text("half_life: 10y")
    assert "(see --against)" in run(b"q 0 other 1\n", "--against", str(path)).stderr


def test_the_table_has_stale_at_1_and_marks_a_hurt_group(run):
    lines = run(b"q 0 old 1\nq 0 new -1\n", "--by", "query_id").stdout.splitlines()
    assert ["Stale@1", "1.0000", "0.0000", "+1.0000"] in map(str.split, lines)
    assert lines[-1].startswith("q ") and lines[-1].endswith("hurt")
