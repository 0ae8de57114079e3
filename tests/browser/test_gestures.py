"""A gesture does one thing, and nothing moves under the pointer or the caret."""

import pytest
from playwright.sync_api import expect

from tests.browser.support import (
    EXAMPLE,
    ROWS,
    assert_shows,
    cell,
    downloaded,
    enter,
    paste_text,
    press,
    ready,
    row,
    shown,
    type_in,
)

LONG = "id,score,age\n" + "".join(f"d{n},{0.9 - n / 1000:.3f},0\n" for n in range(120))


def double_click(page, target):
    """At one spot, whatever has come to be there by the second click."""
    box = target.bounding_box()
    page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=40)


@pytest.mark.parametrize("modifier", ["Control", "Meta"])
def test_undo_takes_back_one_step_and_redo_brings_it_back(page, modifier):
    cell(page, 3, "Similarity").click()
    page.keyboard.type("0.77")
    row(page, 1).get_by_label("Remove").click()
    expect(page.locator(ROWS)).to_have_count(2)
    page.keyboard.press(f"{modifier}+z")
    expect(page.locator(ROWS)).to_have_count(3)
    expect(cell(page, 3, "Similarity")).to_have_value("0.77")
    page.keyboard.press(f"{modifier}+z")
    assert_shows(page, EXAMPLE)
    for _ in range(2):
        page.keyboard.press(f"{modifier}+Shift+z")
    expect(page.locator(ROWS)).to_have_count(2)
    expect(cell(page, 3, "Similarity")).to_have_value("0.77")


def test_the_box_the_setting_and_the_rows_share_one_history(page):
    type_in(page.locator("#paste"), "A, 30, 0.8\nB, 0, 0.1")
    type_in(page.locator("#half-life"), "30d")
    row(page, 2).get_by_label("Remove").click()
    page.keyboard.press("Control+z")
    assert_shows(page, {"1": 0.4, "2": 0.1})
    expect(page.locator("#half-life")).to_have_value("30d")
    page.click("#paste")
    page.keyboard.press("Control+z")
    expect(page.locator("#half-life")).to_have_value("60d")
    expect(page.locator("#paste")).to_have_value("A, 30, 0.8\nB, 0, 0.1")
    page.keyboard.press("Control+z")
    expect(page.locator("#paste")).to_have_value("")
    page.keyboard.press("Control+y")
    expect(page.locator("#paste")).to_have_value("A, 30, 0.8\nB, 0, 0.1")


def test_typing_over_a_selection_is_a_step_of_its_own(page):
    type_in(page.locator("#paste"), "A, 30, 0.8")
    for key in ("Control+a", "Space", "Control+z"):
        page.keyboard.press(key)
    expect(page.locator("#paste")).to_have_value("A, 30, 0.8")


def test_rows_keep_their_places_until_the_user_is_done_with_them(page):
    cell(page, 1, "Age").click()
    page.keyboard.type("0")
    double_click(page, cell(page, 1, "Similarity"))
    page.keyboard.type("0.95")
    assert list(shown(page)) == ["3", "2", "1"]
    expect(row(page, 1).locator("td").first).to_have_text("1")
    page.keyboard.press("Enter")
    assert_shows(page, {"1": 0.95, "3": EXAMPLE["3"], "2": EXAMPLE["2"]})
    cell(page, 1, "Age").click()
    page.keyboard.type("10y")
    page.keyboard.press("Tab")
    page.click("h1")
    assert list(shown(page)) == ["3", "2", "1"]


def test_a_notice_that_appears_does_not_push_the_table_away(page):
    paste_text(page, LONG)
    cell(page, "d3", "Age").click()
    top = page.locator("#results").bounding_box()["y"]
    page.keyboard.press("Delete")
    page.keyboard.press("Tab")
    expect(page.locator("#notices")).to_contain_text("No date")
    assert page.locator("#results").bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_double_click_does_what_one_click_does(page):
    double_click(page, row(page, 3).get_by_label("Remove"))
    assert list(shown(page)) == ["2", "1"]
    paste_text(page, "id,score,age\nA,0.9,0")
    double_click(page, page.get_by_role("button", name="Add another query"))
    expect(page.locator("#inputs li")).to_have_count(2)
    expect(page.locator("#paste")).to_be_focused()
    assert_shows(page, {"A": 0.9})


def test_removing_a_row_of_a_long_table_stays_in_place(page):
    paste_text(page, LONG)
    row(page, "d20").scroll_into_view_if_needed()
    top = row(page, "d20").bounding_box()["y"]
    row(page, "d20").get_by_label("Remove").click()
    expect(row(page, "d21").get_by_label("Remove")).to_be_focused()
    assert row(page, "d21").bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_row_being_edited_stays_in_hand_when_it_belongs_on_another_page(page):
    paste_text(page, LONG)
    cell(page, "d0", "Age").click()
    page.keyboard.type("1y")
    page.keyboard.press("Tab")
    page.keyboard.type("0.5")
    expect(cell(page, "d0", "Similarity")).to_have_value("0.5")
    page.keyboard.press("Enter")
    expect(page.locator("#comparison")).to_contain_text("101 to 120")
    expect(cell(page, "d0", "Similarity")).to_be_focused()
    expect(cell(page, "d0", "Similarity")).to_be_in_viewport()


def test_a_bad_cell_on_another_page_can_be_found(page):
    paste_text(page, LONG)
    enter(cell(page, "d1", "Age"), "old")
    press(page, "Next")
    press(page, "Go to it")
    expect(cell(page, "d1", "Age")).to_be_focused()
    expect(cell(page, "d1", "Age")).to_have_value("old")


def test_the_first_click_after_an_edit_acts_on_it(page):
    enter(cell(page, 3, "Similarity"), "high")
    type_in(cell(page, 3, "Similarity"), "0.77")
    assert ",0.77," in downloaded(page, "Download CSV")


def test_an_embeds_way_out_takes_the_edit_in_hand(tab, url):
    tab.goto(f"{url}#embed=1")
    cell(ready(tab), 1, "Age").click()
    tab.keyboard.type("0")
    with tab.context.expect_page() as opened:
        tab.get_by_text("Open in the full calculator").click()
    assert shown(ready(opened.value))["1"] == 0.91


@pytest.mark.parametrize("last_key", ["Enter", "End"])
def test_a_cell_shows_what_undo_restored(page, last_key):
    cell(page, 2, "Age").click()
    page.keyboard.type("170.4")
    page.keyboard.press(last_key)
    page.keyboard.press("Control+z")
    expect(cell(page, 2, "Age")).to_have_value("170d")
    assert_shows(page, EXAMPLE)


def test_there_is_a_way_back_to_the_pinned_setting(page):
    press(page, "Pin this setting")
    page.locator("#model").get_by_text("Linear", exact=True).click()
    press(page, "Back to the pinned setting")
    expect(page.locator("#half-life")).to_have_value("60d")
    assert_shows(page, EXAMPLE)


def test_a_drag_is_one_step_to_undo(page):
    box = page.locator("#slider").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.63, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=8)
    page.mouse.up()
    expect(page.locator("#half-life")).to_have_value("100y")
    page.keyboard.press("Control+z")
    expect(page.locator("#half-life")).to_have_value("60d")
