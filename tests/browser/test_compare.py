"""The Compare view, as a user works it."""

import re

import pytest
from playwright.sync_api import expect

from freshness import Exponential, rerank
from freshness.reading import read
from tests.browser.support import (
    EXAMPLE,
    ROWS,
    assert_shows,
    enter,
    paste_text,
    press,
    row,
    search_log,
    shown,
)

LIT = re.compile(r"\blit\b")


def test_opens_on_the_worked_example(page):
    assert_shows(page, EXAMPLE)
    expect(row(page, 3).locator("td")).to_contain_text(["1", "0.8507", "0.7061", "+2"])
    expect(row(page, 1).locator("td")).to_contain_text(["3", "0.001953", "0.001777", "−2"])
    expect(page.locator("#summary")).to_contain_text("Current pricing page rises from 3rd to 1st")
    expect(page.locator("#curve")).to_contain_text("Half-life 60 days")
    expect(page.locator("#curve circle")).to_have_count(3)
    expect(page.locator("#notices")).to_be_empty()
    expect(page.locator("#paste")).to_be_in_viewport()


def test_models_and_their_parameters(page):
    page.locator("#model").get_by_text("Step", exact=True).click()
    page.fill("#cutoff", "6 months")
    page.fill("#penalty", "0.5")
    assert_shows(page, {"2": 0.87, "3": 0.83, "1": 0.455})
    page.locator("#model").get_by_text("Linear", exact=True).click()
    page.click("#more summary")
    page.fill("#grace", "2w")
    page.fill("#floor", "0.1")
    assert_shows(page, {"3": 0.83, "2": 0.87 * (1 - 156 / 180), "1": 0.091})


def test_slider_and_presets_set_the_half_life(page):
    page.locator("#slider").press("End")
    expect(page.locator("#half-life")).to_have_value("100y")
    assert list(shown(page)) == ["1", "2", "3"]
    page.locator("#slider").press("ArrowLeft")
    expect(page.locator("#half-life")).to_have_value("96y")
    page.select_option("#preset", "News")
    expect(page.locator("#half-life")).to_have_value("2d")
    expect(page.locator("#preset-note")).to_contain_text("1 to 3 days: stories move on")
    expect(row(page, 1)).to_contain_text("4.8e-82")


def test_a_bad_setting_keeps_the_last_good_result(page):
    page.fill("#half-life", "6m")
    expect(page.locator("#half-life-note")).to_contain_text("6min or 6mo")
    expect(page.locator("#summary")).to_contain_text("Out of date")
    assert_shows(page, EXAMPLE)
    page.locator("#half-life").press_sequentially("o")
    expect(page.locator("#half-life")).to_have_value("6mo")
    expect(page.locator("#summary")).not_to_contain_text("Out of date")
    assert shown(page)["1"] == pytest.approx(0.91 / 8)


def test_edit_add_remove_mark_and_undo(page):
    enter(row(page, 1).get_by_label("Age of"), "0")
    assert_shows(page, {"1": 0.91, "3": 0.7061, "2": 0.1221})
    expect(row(page, 1).get_by_label("Age of")).to_be_focused()
    row(page, 2).get_by_label("Evergreen").click()
    row(page, 3).get_by_label("Remove").click()
    press(page, "Add row")
    page.keyboard.type("Brand new")
    page.keyboard.press("Tab")
    page.keyboard.type("60")
    page.keyboard.press("Tab")
    page.keyboard.type("2")
    page.keyboard.press("Enter")
    assert_shows(page, {"4": 1, "1": 0.91, "2": 0.87})
    expect(page.locator("#summary")).to_contain_text("Brand new")
    for _ in range(6):
        press(page, "Undo")
    page.keyboard.press("Control+z")
    assert_shows(page, EXAMPLE)


def test_the_click_that_ends_an_edit_still_lands(page):
    row(page, 1).get_by_label("Age of").fill("1")
    row(page, 1).get_by_label("Evergreen").click(delay=150)
    assert_shows(page, {"1": 0.91, "3": 0.7061, "2": 0.1221})


def test_rows_typed_key_by_key(page):
    page.locator("#paste").press_sequentially("Old, 2mo, 0.9\nNew, 0, 0.8")
    assert_shows(page, {"2": 0.8, "1": 0.45})
    expect(page.locator("#read-now")).to_be_hidden()


def test_a_bad_cell_is_kept_with_its_message(page):
    enter(row(page, 2).get_by_label("Similarity of"), "high")
    expect(row(page, 2).get_by_role("alert")).to_contain_text("'high' is not a number")
    page.fill("#half-life", "60 days")
    expect(row(page, 2).get_by_label("Similarity of")).to_have_value("high")
    expect(page.locator("#summary")).to_contain_text("Out of date")
    assert_shows(page, EXAMPLE)
    row(page, 2).get_by_label("Similarity of").press("Escape")
    expect(row(page, 2).get_by_label("Similarity of")).to_have_value("0.87")
    expect(page.locator("#summary")).not_to_contain_text("Out of date")


def test_a_row_explains_itself_and_how_to_come_first(page):
    row(page, 2).get_by_label("Explain").click()
    inspector = page.locator("#inspector")
    expect(inspector).to_contain_text("0.5 ^ (170 / 60) = 0.1403")
    expect(inspector).to_contain_text("0.87 × 0.1403 = 0.1221")
    expect(inspector).to_contain_text("from 6.29 years to 15.6 years")
    inspector.get_by_role("button", name="Use").click()
    assert next(iter(shown(page))) == "2"
    enter(row(page, 2).get_by_label("Similarity of"), "0.5")
    expect(inspector).to_contain_text("No setting can put it first")
    page.keyboard.press("Escape")
    expect(row(page, 2).get_by_label("Explain")).to_be_focused()


def test_points_and_rows_light_each_other(page):
    point = page.locator('#curve circle[data-row="1"]')
    point.hover()
    expect(row(page, 2)).to_have_class(LIT)
    row(page, 3).get_by_label("Title of").focus()
    expect(page.locator('#curve circle[data-row="2"]')).to_have_class(LIT)
    expect(row(page, 2)).not_to_have_class(LIT)
    page.locator("#curve circle").first.press("ArrowRight")
    expect(point).to_be_focused()
    expect(row(page, 2)).to_have_class(LIT)
    page.keyboard.press("Enter")
    expect(page.locator("#explanation")).to_have_text("Feature comparison Jan 2024")


def test_clicking_the_strip_sets_the_half_life(page):
    expect(page.locator("#winners")).to_contain_text("Current pricing page wins below 6.29 years")
    page.locator("#strip button").last.click()
    assert next(iter(shown(page))) == "1"
    page.locator("#strip button").nth(1).press("Enter")
    assert next(iter(shown(page))) == "2"


def test_a_pinned_setting_is_what_the_next_is_compared_with(page):
    press(page, "Pin this setting")
    page.fill("#half-life", "10y")
    expect(page.locator("#summary")).to_contain_text("Feature comparison Jan 2024 rises from 2nd")
    expect(page.locator(".before li").first).to_contain_text("Current pricing page")
    expect(page.locator("#curve .dashed")).to_have_count(1)


def test_a_notice_has_a_remedy(page):
    page.fill("#paste", "A, 242, .95\nB, 1, .30")
    page.fill("#half-life", "23.105")
    expect(page.locator("#notices")).to_contain_text("buried")
    page.locator("#notices button").click()
    expect(page.locator("#notices")).to_be_empty()
    expect(page.locator("#summary")).to_contain_text("A stays first")
    press(page, "Undo that")
    expect(page.locator("#half-life")).to_have_value("23.105")
    expect(page.locator("#notices")).to_contain_text("buried")


def test_long_lists_are_paged(page):
    page.fill("#paste", search_log(1, 120)[1])
    seen = list(shown(page))
    expect(page.locator("#curve circle")).to_have_count(50)
    for count in (50, 20):
        press(page, "Next")
        expect(page.locator(ROWS)).to_have_count(count)
        expect(page.locator("#curve circle")).to_have_count(count)
        seen += shown(page)
    assert len(set(seen)) == 120


def test_after_a_drag_every_row_is_current(page):
    hits, text = search_log(1, 120)
    page.fill("#paste", text)
    page.locator("#slider").evaluate("""async (slider) => {
        for (let stop = 300; stop <= 400; stop += 10) {
            slider.value = stop;
            slider.dispatchEvent(new Event("input", { bubbles: true }));
            await new Promise(requestAnimationFrame);
        }
    }""")
    top = rerank(hits, Exponential("100y"), date="timestamp", query_time="query_time")[:50]
    expect(page.locator(ROWS).last).to_have_attribute("data-id", top[-1].item["doc_id"])
    assert_shows(page, {hit.item["doc_id"]: hit.adjusted for hit in top})
    expect(page.locator(ROWS).last.get_by_label("Title of")).to_have_value(top[-1].item["title"])


def test_download_and_copy(page):
    page.fill("#paste", "id,title,score,age\nA,Café,9.1E-8,0\nB,=1+1,.2,30")
    expect(row(page, "A").get_by_label("Similarity of")).to_have_value("9.1e-8")
    with page.expect_download() as download:
        press(page, "Download CSV")
    data = download.value.path().read_bytes()
    assert b"'=1+1" in data
    back = read(data).results
    assert (list(back.titles), list(back.scores)) == (["=1+1", "Café"], [0.2, 9.1e-8])
    press(page, "Copy as Markdown")
    expect(page.locator("#toast")).to_have_text("Copied.")
    assert "| A | Café | 2 |" in page.evaluate("navigator.clipboard.readText()")


def test_the_longest_figures_do_not_run_together(page):
    paste_text(page, "id,score,age\nold,0.9,732")
    expect(row(page, "old")).to_contain_text("0.0001913")
    room = row(page, "old").evaluate("""(row) => [4, 5].map((column) => {
        const cell = row.children[column], text = document.createRange();
        text.selectNodeContents(cell);
        return cell.clientWidth - text.getBoundingClientRect().width;
    })""")
    assert min(room) >= 6
