import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from freshness.cli import main
from freshness.export import TARGETS

RESPONSES = Path(__file__).parent.parent / "responses"
QDRANT = str(RESPONSES / "qdrant_query_points.json")


def run(*arguments, **options):
    return CliRunner().invoke(main, ["export", *arguments, "--half-life", "60d"], **options)


@pytest.mark.parametrize("target", TARGETS)
def test_code_goes_to_stdout_and_notes_to_stderr(target):
    result = run(target)
    assert result.exit_code == 0
    assert "exponential, half-life 60 days, on the top 50 hits" in result.stdout.splitlines()[0]
    assert "Note:" not in result.stdout
    assert "taken to be created_at" in result.stderr


def test_a_file_gives_the_defaults():
    result = run("qdrant", "-", "--format", "json", input=Path(QDRANT).read_text())
    body = json.loads(result.stdout)
    assert (body["prefetch"], body["limit"]) == ("{{search}}", 6)
    assert "as a prefetch with a limit of 6" in result.stderr
    assert '"datetime_key": "created_at"' in result.stdout
    assert "payload." not in result.stdout


def test_reading_options_describe_the_file_not_the_target():
    distances = str(RESPONSES / "pgvector_psql.csv"), "--score-kind", "cosine-distance"
    assert "score = " not in run("qdrant", *distances).stdout  # Qdrant reports the cosine itself
    assert 'score_kind="cosine-distance"' in run("python", *distances).stdout


def test_options_stand_in_for_a_file():
    options = "--date-field a,b --score-field d --score-kind l2 --evergreen kind=faq"
    text = " ".join(run("python", *options.split()).stdout.split())
    assert 'score="d", date=["a", "b"], evergreen="kind=faq", score_kind="l2"' in text


def test_json_has_holes_unless_the_time_is_pinned():
    live = run("qdrant", "--format", "json")
    assert '"datetime": "{{now}}"' in live.stdout
    assert "Fill in on each request: {{now}}, {{query_vector}}." in live.stderr
    pinned = run("qdrant", "--format", "json", "--now", "2026-01-01")
    assert pinned.stdout == live.stdout.replace("{{now}}", "2026-01-01T00:00:00Z")


def test_json_for_an_export_without_a_body():
    result = run("milvus", "--floor", "0.2", "--format", "json")
    assert "rerank(" in result.stdout
    assert "a floor" in result.stderr
    assert "no request body" in result.stderr


def test_another_depth_is_pointed_out():
    assert (
        "The depth is 100, but the preview had 6" in run("qdrant", QDRANT, "--depth", "100").stderr
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("solr", "'solr' is not one of"),
        ("qdrant --depth 0", "--depth"),
        ("qdrant --now soon", "--now"),
        ("qdrant --score-kind near", "--score-kind"),
        ("qdrant --date-storage fortnights", "--date-storage"),
        ("qdrant --evergreen kind=", "--evergreen"),
        ("qdrant --age-field age", "--age-field"),
        ("qdrant no-such-file.json", "no-such-file.json"),
    ],
)
def test_bad_input_exits_2(arguments, words):
    result = run(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_a_vector_field_asks_for_a_plain_vector_search():
    result = run("qdrant", QDRANT, "--vector-field", "dense", "--format", "json")
    prefetch = {"query": "{{query_vector}}", "using": "dense", "limit": 6}
    assert json.loads(result.stdout)["prefetch"] == prefetch
    assert "filtered, hybrid or reranked" in result.stderr


def test_a_question_names_its_option_and_choices():
    result = run("opensearch", QDRANT)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--engine-score" in result.stderr
    assert "inverse-l2" in result.stderr


def test_the_install_line_comes_with_text_that_imports_the_library():
    assert re.search(r"Needs: .*pip install \S+\.whl", run("python").stderr)
    assert "pip install" not in run("qdrant").stderr + run("javascript").stderr


def test_a_compact_reference_time_is_a_date():
    assert 'now="2026-01-01T00:00:00Z"' in run("python", "--now", "20260101").stdout


def test_a_policy_is_checked_against_the_file():
    misspelt = run("qdrant", QDRANT, "--rule", "doc_typ=faq:none")
    assert misspelt.exit_code == 2
    assert "No row has 'doc_typ'" in misspelt.stderr
    assert "matches no row" in run("qdrant", QDRANT, "--rule", "title=faq:none").stderr
