import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from freshness import Exponential, NoDecay
from freshness.export import TARGETS, export
from tests.browser.support import press, ready, row, shown
from tests.engines.cases import Case
from tests.engines.qdrant import QdrantEdge

RESPONSES = Path(__file__).parent.parent / "responses"
QDRANT = (RESPONSES / "qdrant_query_points.json").read_text()


def choose(page, target):
    page.locator("#export").get_by_text(target, exact=True).first.click()


def copied(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.locator("#toast")).to_have_text("Copied.")
    return page.evaluate("navigator.clipboard.readText()")


def paste(page, text):
    page.fill("#paste", text)
    page.fill("#half-life", "3y")
    expect(page.locator("#how")).to_contain_text("Read 6 rows")


def test_every_target_is_live(page):
    row(page, 1).get_by_label("Evergreen").click()
    press(page, "Export")
    expect(page.locator("#export-left-out")).to_contain_text("marks made by hand")
    page.fill("#half-life", "90d")
    for name, target in TARGETS.items():
        choose(page, target.label)
        assert page.text_content("#code") == export(name, Exponential(90)).text
    page.fill("#export-depth", "many")
    expect(page.locator("#export-depth")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#code")).to_have_count(0)


def test_a_pasted_qdrant_response_ranks_the_same_in_qdrant(page, tmp_path):
    paste(page, QDRANT)
    preview = [(int(id) - 1, pytest.approx(score, rel=1e-5)) for id, score in shown(page).items()]
    press(page, "Export")
    choose(page, "Qdrant")
    expect(page.locator("#export-needs")).to_contain_text("created_at (datetime)")
    expect(page.locator("#export-needs")).not_to_contain_text("pip install")
    text = copied(page, "Copy")

    points, engine = json.loads(QDRANT)["points"], QdrantEdge(tmp_path)
    case = Case(NoDecay(), [p["payload"] for p in points], [p["score"] for p in points], {})
    engine.load(case)
    assert "FormulaQuery" in text
    assert engine.run(text, "python", case) == preview
    engine.close()


def test_another_engines_paste_is_asked_about_and_answered_by_keyboard(page):
    paste(page, (RESPONSES / "opensearch_search.json").read_text())
    press(page, "Export")
    choose(page, "Qdrant")
    question = page.locator("#export-question")
    expect(question).to_contain_text("What does your search in Qdrant report?")
    expect(page.locator("#code")).to_have_count(0)
    question.get_by_role("button", name="The cosine").press("Enter")
    expect(question).to_contain_text("Which scale are the pasted scores on?")
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#export-notes")).to_contain_text("previewed scale: (1 + cosine) / 2")
    expect(page.locator("#export-pasted-scale")).to_be_visible()


def test_the_install_line_gives_a_library_that_runs_the_export(page, tmp_path):
    paste(page, QDRANT)
    preview = list(map(int, shown(page)))
    press(page, "Export")
    expect(page.locator("#install-saved")).to_be_hidden()
    line, text = copied(page, "Copy the install line"), page.text_content("#code")
    offline = ["--no-index", "--no-deps", "--no-cache-dir", "--target", str(tmp_path)]
    subprocess.run([sys.executable, "-m", *shlex.split(line), *offline], check=True)
    program = f"hits = {json.loads(QDRANT)['points']}\n{text}\nprint([hit['id'] for hit in hits])"
    alone = [sys.executable, "-S", "-E", "-c", program]  # so that only the wheel has `freshness`
    assert json.loads(subprocess.check_output(alone, cwd=tmp_path)) == preview


def test_a_page_of_one_file_hands_out_the_wheel_itself(tab, site, tmp_path):
    (alone := tmp_path / "alone.html").write_bytes((site / "freshness.html").read_bytes())
    tab.goto(alone.as_uri())
    press(ready(tab), "Export")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="download its wheel").click()
    line = copied(tab, "Copy the install line")
    assert line == f"pip install ./{download.value.suggested_filename}"
