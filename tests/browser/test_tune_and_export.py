import json

import pytest
from playwright.sync_api import expect

from freshness import Exponential, NoDecay
from freshness.export import TARGETS, export
from freshness.reading import read
from freshness.tuning import read_qrels, synthetic_example, tune
from tests.browser.support import choose_file, enter, press, row, search_log, shown
from tests.engines.cases import Case
from tests.engines.qdrant import QdrantEdge
from tests.reading.support import RESPONSES


def test_the_synthetic_example_tunes_as_in_the_library(page):
    report = tune(read(synthetic_example()).results, current=Exponential(60))
    press(page, "Tune")
    press(page, "Try a synthetic example")
    expect(page.locator("#verdict")).to_have_text(report.headline)
    figures = [f"{figure.value:.3f}" for figure in report.figures]
    expect(page.locator(".figures dd")).to_contain_text(figures)
    expect(page.locator(".figures")).to_contain_text("Stale@10")
    expect(page.locator("#metric-plot .dashed")).to_have_count(1)
    press(page, "Apply this setting")
    expect(page.locator(".figures dd").last).to_contain_text(f"{report.in_sample:.3f}")
    page.locator(".changes button").first.click()
    expect(page.locator("#query option:checked")).to_contain_text(report.helped[0].query)


def test_a_search_shows_progress_and_can_be_cancelled(page):
    hits, text = search_log(400, 100)
    choose_file(page, "run.csv", text)
    press(page, "Tune")
    qrels = "".join(f"{hit['query_id']} 0 {hit['doc_id']} 1\n" for hit in hits[::10])
    choose_file(page, "labels.txt", qrels, "#qrels")
    enter(page.locator("#tune-metric"), "AP")  # which reads every rank, and so takes a while
    expect(page.locator("#progress-search")).not_to_have_js_property("value", 0)
    press(page, "Cancel")
    expect(page.locator("#tune")).to_contain_text("cancelled")
    enter(page.locator("#tune-metric"), "best")
    expect(page.locator("#tune .problem")).to_contain_text("'best' is not one of")


def test_grades_given_on_the_page_are_tuned_on_and_downloaded(page):
    press(page, "Grade rows")
    row(page, 3).get_by_label("Grade of").select_option("1")
    row(page, 1).get_by_label("Grade of").select_option("-1")
    shown(page)
    with page.expect_download() as download:
        press(page, "Download grades")
    assert read_qrels(download.value.path().read_text()) == {"": {"3": 1, "1": -1}}
    press(page, "Tune")
    expect(page.locator("#verdict")).to_have_attribute("data-verdict", "inconclusive")
    expect(page.locator("#verdict")).to_contain_text("unproven")


def test_every_target_is_live(page):
    row(page, 1).get_by_label("Evergreen").click()
    press(page, "Export")
    expect(page.locator("#export")).to_contain_text("marks made by hand cannot travel")
    page.fill("#half-life", "90d")
    for name, target in TARGETS.items():
        page.locator("#export label", has_text=target.label).first.click()
        assert page.text_content("#code") == export(name, Exponential(90)).text
    page.fill("#export-depth", "many")
    expect(page.locator("#export-depth")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#code")).to_have_count(0)


def test_a_pasted_qdrant_response_ranks_the_same_in_qdrant(page, tmp_path):
    response = (RESPONSES / "qdrant_query_points.json").read_text()
    page.fill("#paste", response)
    page.fill("#half-life", "3y")
    preview = [(int(id) - 1, pytest.approx(score, rel=1e-5)) for id, score in shown(page).items()]
    press(page, "Export")
    page.get_by_text("Qdrant", exact=True).click()
    press(page, "Copy")
    expect(page.locator("#toast")).to_have_text("Copied.")
    copied = page.evaluate("navigator.clipboard.readText()")

    points, engine = json.loads(response)["points"], QdrantEdge(tmp_path)
    engine.load(Case(NoDecay(), [p["payload"] for p in points], [p["score"] for p in points], {}))
    assert "FormulaQuery" in copied
    assert engine.run(copied) == preview
    engine.close()
