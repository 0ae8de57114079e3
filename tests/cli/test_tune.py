import json
import shlex

import pytest
from click.testing import CliRunner

from freshness.cli import main
from tests.tuning.support import as_csv, manual, sloping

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


@pytest.mark.parametrize(("extra", "models"), [([], 1), (["--all-models"], 5)])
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


def test_the_options_line_has_what_was_said_about_reading():
    text = "query_id,id,far,age_days,doc type,expected\n" + "".join(
        f"q{n},law,0.10,3000,the law,{'law' if n % 2 else 'new'}\n"
        f"q{n},old,0.12,500,news,\nq{n},new,{0.2 if n % 2 else 0.05},400,news,\n"
        f"q{n},noise,0.3,1,news,\nq{n},stale,{0.4 if n % 2 else 0.01},900,news,\n"
        for n in range(20)
    )
    reading = "--score-field", "far", "--score-kind", "cosine-distance"
    printed = run(*reading, "--evergreen", "doc type=the law", text=text).stdout
    assert "Tuned, in sample 1.0000" in " ".join(printed.split())
    check, options = printed.splitlines()[-2:]
    for words in shlex.split(options)[1:], shlex.split(check)[6:]:
        scored = run(*words, "--format", "json", command="evaluate", text=text)
        assert json.loads(scored.stdout)["metrics"] == {"nDCG@10": 1}


@pytest.mark.parametrize("text", [RESULTS, as_csv(sloping(0.02))], ids=["labels", "no labels"])
def test_the_setting_in_json_and_the_saved_file_rank_as_the_options_do(text, tmp_path):
    saved, copied, report = (tmp_path / name for name in ("saved.json", "copied.json", "r.html"))
    arguments = "--rule", "id=other:none", "--save", str(saved), "--report", str(report)
    data = json.loads(run(*arguments, "--format", "json", text=text).stdout)
    assert (data["setting"]["model"], len(data["setting"]["rules"])) == ("power", 1)
    copied.write_text(json.dumps(data["setting"]))
    ways = shlex.split(data["options"]), ["--setting", str(saved)], ["--setting", str(copied)]
    [ranked] = {run(*way, command="rerank", text=text).stdout for way in ways}
    assert ranked
    assert data["headline"] in report.read_text("utf-8")


def test_without_labels_a_versions_field_is_shown_until_it_is_confirmed():
    text = as_csv(manual()[0])
    printed = run(text=text).stdout
    assert "add --versions page" in printed and "Newer: " in printed
    assert "--versions" not in printed.splitlines()[-1]
    assert run("--versions", "page", text=text).stdout.splitlines()[-1].endswith("--versions page")
    assert run("--versions", "pgae", text=text).exit_code == 2
