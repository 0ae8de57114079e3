import pytest
from playwright.sync_api import expect

from freshness import Exponential, NoDecay, Policy
from freshness.reading import read
from freshness.tuning import advise, evaluate, read_qrels, synthetic_example, tune, write_qrels
from tests.browser.support import (
    assert_shows,
    choose_file,
    drop,
    enter,
    press,
    row,
    search_log,
    shown,
)
from tests.browser.test_accessibility import assert_sound
from tests.tuning.support import as_csv, manual, sloping


def assert_ranks_as(page, results, query, setting):
    assert_shows(
        page, {results.ids[hit.item]: hit.adjusted for hit in results.rank(query, setting)}
    )


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_text("utf-8")


def test_results_with_no_labels_lead_to_the_advice_in_one_click(page):
    results = read(text := as_csv(sloping(0.02))).results
    drop(page, "log.csv", text)
    expect(page.locator("#offer")).to_contain_text("better matches are the younger ones")
    page.locator("#offer button").click()
    expect(page.locator("#offer button")).to_have_text("In use")
    assert_ranks_as(page, results, "q0", advise(results).setting)
    press(page, "Tune")
    expect(page.locator("#verdict")).to_contain_text("not proven")
    expect(page.locator("#trend-plot circle")).to_have_count(len(advise(results).trend.bands))
    assert 'id="trend-plot"' in downloaded(page, "Download report")


def test_a_versions_field_is_confirmed_from_an_example_pair(page):
    results = read(text := as_csv(manual()[0])).results
    drop(page, "docs.csv", text)
    press(page, "Check it in Tune")
    expect(page.locator("#tune-confirm li")).to_contain_text(["Newer", "Older"])
    assert_sound(page)
    press(page, "Yes: let the newest version win")
    expect(page.locator("#verdict")).to_contain_text("the newest version of each page wins")
    press(page, "Compare")
    assert_ranks_as(page, results, "q0", Policy(NoDecay(), versions="page"))


def test_the_queue_takes_one_key_a_grade_and_the_figures_follow(page):
    hits, long = sloping(0.02, queries=12), "A long passage that says a lot. " * 30
    for hit in (hit for own in hits.values() for hit in own):
        hit |= {"title": f"<b>{hit['id']}</b>", "text": f"{long}The end of {hit['id']}."}
    drop(page, "log.csv", text := as_csv(hits))
    press(page, "Tune")
    press(page, "Grade the hits that matter")
    given = {}
    while page.inner_text("#queue-count") != "2 queries graded":
        name = page.get_attribute("#queue-hit", "data-document")
        expect(page.locator("#queue-hit")).to_contain_text(f"{long}The end of {name}.")
        expect(page.locator("#queue-hit h3")).to_have_text(f"<b>{name}</b>")
        key, grade = [("1", 1), ("0", 0), ("x", -1), ("2", 2)][sum(map(len, given.values())) % 4]
        given.setdefault(page.inner_text("#queue-query"), {})[name] = grade
        page.keyboard.press(key)
        expect(page.locator("#queue-hit")).not_to_have_attribute("data-document", name)
    page.keyboard.press("1")
    expect(page.locator("#queue-place")).to_contain_text("Hit 2 of")
    page.keyboard.press("u")
    expect(page.locator("#queue-place")).to_contain_text("Hit 1 of")

    report = tune(read(text).results, qrels=given, metric="nDCG@5", current=Exponential(60))
    figures = [f"{figure.value:.3f}" for figure in report.figures]
    expect(page.locator(".figures dd")).to_contain_text(figures)
    assert_sound(page)
    assert read_qrels(downloaded(page, "Download grades")) == given
    press(page, "Done")
    expect(page.locator("#queue")).to_have_count(0)


@pytest.mark.parametrize("heading", ["Helped most", "Hurt most"])
def test_a_listed_query_opens_under_the_setting_that_changed_it(page, heading):
    report = tune(results := read(synthetic_example()).results)
    query = (report.helped if heading == "Helped most" else report.hurt)[0].query
    press(page, "Tune")
    press(page, "Try a synthetic example")
    page.locator(f"h3:text-is('{heading}') + ul button").first.click()
    expect(page.locator("#query option:checked")).to_contain_text(f"{query}:")
    assert_ranks_as(page, results, query, report.best)


def test_a_result_is_broken_down_by_a_chosen_field(page):
    hits, qrels = manual()
    results = read(text := as_csv(hits)).results
    drop(page, "docs.csv", text)
    press(page, "Tune")
    choose_file(page, "grades.qrels", write_qrels(qrels), "#qrels")
    page.select_option("#tune-by", "kind")
    best = tune(results, qrels=qrels).best
    groups = evaluate(results, best, qrels=qrels, by="kind").breakdown.groups
    lines = [f"{g.value} {g.queries}{g.before:.3f}{g.after:.3f}" for g in groups]
    expect(page.locator(".groups tbody tr")).to_contain_text(lines)
    assert_sound(page)
    assert "nDCG@10 by kind" in downloaded(page, "Download report")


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
