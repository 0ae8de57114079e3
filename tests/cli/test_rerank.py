import csv
import io
import json
import os
import subprocess
import sys
from functools import partial

import pytest
from click.testing import CliRunner

from freshness.cli import main
from freshness.cli.terminal import printable
from freshness.reading import COMMAND_LIMITS, READ_OPTIONS
from tests.reading.support import NOW, RESPONSES
from tests.reading.test_responses import KINDS

EXAMPLE = "Pricing guide, 540, 0.91\nFeature comparison, 170, 0.87\nCurrent pricing, 14, 0.83\n"
RUN = str(RESPONSES / "chunked/eval_run.pandas.csv")


def rerank(*arguments, text=None):
    arguments = ["rerank", "--half-life", "60d", "--now", NOW, *map(str, arguments)]
    return CliRunner().invoke(main, arguments, input=text, catch_exceptions=False)


def test_the_table_goes_to_stdout_and_the_account_to_stderr():
    run = rerank("-", text="My results\n" + EXAMPLE)
    assert run.exit_code == 0
    assert " ".join(run.stdout.splitlines()[2].split()) == (
        "1 3 3 Current pricing 0.83 14 days 0.8507 0.7061"
    )
    assert "Read 3 rows as CSV" in run.stderr
    assert "score kind: similarity" in run.stderr
    assert "Skipped row 1: above the table" in run.stderr


def test_the_rounded_table_is_not_read_back():
    run = rerank("-", text=rerank("-", text=EXAMPLE).stdout)
    assert run.exit_code == 2
    assert "--format csv" in run.stderr


def test_json_has_the_stated_shape():
    output = json.loads(rerank("-", "--format", "json", "--top", 1, text=EXAMPLE).stdout)
    assert list(output) == ["results", "notices"]
    assert output["results"] == [
        {
            "id": "3",
            "title": "Current pricing",
            "rank": 1,
            "original_rank": 3,
            "score": 0.83,
            "age_days": 14,
            "factor": pytest.approx(0.8507, abs=1e-4),
            "adjusted": pytest.approx(0.7061, abs=1e-4),
        }
    ]


@pytest.mark.parametrize(("name", "kind"), KINDS.items())
def test_every_response(name, kind):
    if kind:
        run = rerank(RESPONSES / name)
        assert (run.exit_code, run.stdout) == (2, "")
        assert f"--score-kind {kind}" in run.stderr
    run = rerank(RESPONSES / name, "--format", "jsonl", *["--score-kind", kind] * bool(kind))
    assert [json.loads(line)["id"][-1] for line in run.stdout.splitlines()] == list("432156")


def test_several_queries_with_other_columns_and_each_notice_once():
    run = rerank(RUN, "--format", "csv", "--top", 2)
    rows = list(csv.DictReader(io.StringIO(run.stdout)))
    assert [row["rank"] for row in rows] == ["1", "2"] * 12
    assert len({row["query_id"] for row in rows}) == 12
    assert {"doc_id", "doc_type", "input_rank", "text", "updated_at"} <= rows[0].keys()
    assert run.stderr.count("future date") == 1
    assert "of 12 queries" in run.stderr


def test_other_dates_and_the_readers_notices_are_shown():
    assert "ingested_at (" in rerank(RESPONSES / "chunked/qdrant_groups.json").stderr
    run = rerank(RESPONSES / "milvus_15hits_custom_pk.print.txt", "--format", "json")
    assert "only 10 hits" in run.stderr
    assert "only 10 hits" in json.loads(run.stdout)["notices"][0]


def test_a_long_table_says_where_it_stops_and_other_formats_do_not_stop():
    text = "score,age\n" + "".join(f"{n * 1000 % 2001},1\n" for n in range(2001))
    assert "The first 1,000 of 2,001 rows" in rerank("-", text=text).stdout
    found = json.loads(rerank("-", "--format", "json", text=text).stdout)["results"]
    assert [(row["rank"], row["score"]) for row in found] == [
        (n + 1, 2000 - n) for n in range(2001)
    ]


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        (["-"], "", "empty"),
        (["-"], "score,date\n1,01/02/2025", "--date-format day-first"),
        (["-", "--date-field", "x"], EXAMPLE, "--date-field"),
        (["-", "--score-kind", "x"], EXAMPLE, "--score-kind"),
        (["-", "--undated", "error"], "query,score,age\na,1,1\nb,1,", "Row 2"),
        (["-", "--top", "0"], EXAMPLE, "--top"),
        (["absent.csv"], None, "absent.csv"),
    ],
)
def test_bad_input_exits_2(arguments, text, message):
    run = rerank(*arguments, text=text)
    assert (run.exit_code, run.stdout) == (2, "")
    assert message in run.stderr


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "large.csv"
    path.touch()
    os.truncate(path, COMMAND_LIMITS.bytes + 1)
    assert "limit of 1 GB" in rerank(path).stderr


def test_control_codes_and_markup_stay_text():
    text = "title,score,age,\x1b]0;x\x07 date\n\x1b[2J[bold]:smile:,1,1,2025-01-01\n"
    run = rerank("-", text=text)
    assert r"\x1b[2J[bold]:smile:" in run.stdout
    assert "\x1b" not in run.output
    assert "\x1b" not in rerank("-", text=text.replace(",1,1", ",x,\x1b")).output
    assert "\x1b" not in rerank("-", text='[{"\\u001b score": "x", "age": 1}]').output
    assert printable("a\x9b\u202e\n") == "a\\x9b\\u202e\n"


def test_piped_and_redirected_csv_are_the_same_bytes_in_any_locale(tmp_path):
    command = [sys.executable, "-m", "freshness", "rerank", "-", "--model=none", "--format=csv"]
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    run = partial(
        subprocess.run, command, input="价格\u202e表\x1b[2J, 1, 0.5".encode(), env=environment
    )
    with (tmp_path / "out.csv").open("wb") as file:
        run(stdout=file)
    piped = run(capture_output=True).stdout
    assert piped == (tmp_path / "out.csv").read_bytes()
    assert "价格\u202e表\x1b[2J" in piped.decode()

    terminal, its_input = os.openpty()
    run(stdout=its_input)
    assert "价格\\u202e表\\x1b[2J" in os.read(terminal, 1000).decode()


def test_a_closed_output_gets_a_plain_error():
    script = '"$0" -m freshness rerank - --model none >&-'
    run = subprocess.run(
        ["sh", "-c", script, sys.executable], input=b"A,1,0.5", capture_output=True
    )
    assert (run.returncode, run.stderr.strip()) == (
        1,
        b"Error: Standard output is closed, so there is nowhere to write",
    )


def test_help_has_every_option_and_examples():
    text = rerank("--help").stdout
    assert all(f"--{option.name.replace('_', '-')}" in text for option in READ_OPTIONS)
    assert "freshness rerank results.csv --half-life 60d" in text
