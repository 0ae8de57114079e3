import json

import pytest
from click.testing import CliRunner

from freshness.cli import main

ROWS = [("old", 0.91, 540), ("other", 0.87, 170), ("new", 0.83, 14)]
RESULTS = "query_id,query,id,score,age_days,expected\n" + "".join(
    f"q{n},price\x1b[2J {n},{name},{score},{age},new\n"
    for n in range(20)
    for name, score, age in ROWS
)


def run(*arguments, command="tune", text=RESULTS):
    return CliRunner().invoke(main, [command, "-", *arguments], input=text, color=True)


def test_json_has_the_verdict_and_its_evidence():
    data = json.loads(run("--model", "exponential", "--format", "json").stdout)
    assert data["verdict"] == "decay"
    assert data["setting"] == {"model": "exponential", "half_life": "5.3y"}
    assert (data["baseline"], data["in_sample"], data["held_out"]) == (0.5, 1, 1)
    assert data["interval"] == [0.5, 0.5]
    assert data["settings_tried"] > 50


@pytest.mark.parametrize(("extra", "models"), [([], 1), (["--all-models"], 4)])
def test_the_current_setting_is_scored(extra, models):
    result = run("--model", "step", "--cutoff", "1y", "--metric", "RR", "--format", "json", *extra)
    data = json.loads(result.stdout)
    assert (data["current_score"], len(data["curves"])) == (0.5, models)


def test_the_summary_leads_with_the_held_out_figure_and_ends_with_usable_options():
    printed = run().stdout
    assert printed.index("held out") < printed.index("in sample")
    assert "wins 20, ties 0, losses 0" in printed
    assert "\x1b" not in printed and r"price\x1b[2J 0" in printed
    options = printed.splitlines()[-1].removeprefix("Options: ").split()
    scored = run(*options, "--format", "json", command="evaluate")
    assert json.loads(scored.stdout)["metrics"] == {"nDCG@10": 1}


def test_results_without_labels_are_refused():
    result = run(text="id,score,age_days\na,0.9,1\n")
    assert result.exit_code == 2
    assert "no labels" in result.stderr
