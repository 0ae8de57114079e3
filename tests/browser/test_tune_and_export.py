from playwright.sync_api import expect

from freshness import Exponential
from freshness.reading import read
from freshness.tuning import read_qrels, synthetic_example, tune
from tests.browser.support import choose_file, enter, press, row, search_log, shown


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
