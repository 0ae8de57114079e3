"""What leaves the page is what is on it."""

import csv
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.browser.support import (
    answer,
    assert_shows,
    cell,
    downloaded,
    enter,
    link_with_documents,
    paste_text,
    press,
    ready,
    row,
    shown,
    type_in,
)
from tests.reading.support import RESPONSES

MISTAKES = {
    "has not been read": lambda page: paste_text(page, "id,score,age\nA,high,0"),
    "6min or 6mo": lambda page: type_in(page.locator("#half-life"), "6m"),
    "a cell holds text": lambda page: enter(cell(page, 1, "Age"), "old"),
}


@pytest.mark.parametrize("reason", MISTAKES)
def test_nothing_leaves_while_the_page_is_out_of_date(page, reason):
    MISTAKES[reason](page)
    press(page, "Share")
    expect(page.locator("#share")).to_contain_text(reason)
    expect(page.locator("#link")).to_have_count(0)
    for name in ("Download CSV", "Copy as Markdown"):
        press(page, name)
        expect(page.locator("#toast")).to_contain_text(reason)


def test_a_setting_that_is_not_valid_cannot_be_pinned(page):
    type_in(page.locator("#half-life"), "6m")
    press(page, "Pin this setting")
    expect(page.locator("#toast")).to_contain_text("Not pinned")
    expect(page.locator("#pin")).to_have_text("Pin this setting")


def test_a_link_leaves_out_text_that_only_stands_in_for_a_title(page):
    paste_text(page, '[{"id": "A", "score": 0.9, "age": 3, "text": "Private words"}]')
    expect(cell(page, "A", "Title")).to_have_value("Private words")
    assert "Private" not in unquote(link_with_documents(page))


def test_a_colleague_exports_from_a_link_what_the_sender_does(page, tab):
    paste_text(page, (RESPONSES / "chroma_cosine.json").read_text("utf-8"))
    answer(page, "cosine-distance")
    expected = shown(page)
    press(page, "Export")
    code = page.text_content("#code")
    assert "cosine-distance" in code
    tab.goto(link_with_documents(page))
    expect(ready(tab).locator("#code")).to_have_text(code)
    press(tab, "Compare")
    assert_shows(tab, expected)


def test_downloads_keep_the_comparison_with_the_pin(page):
    enter(cell(page, 2, "Title"), "=Features")
    press(page, "Pin this setting")
    type_in(page.locator("#half-life"), "100y")
    rows = csv.DictReader(downloaded(page, "Download CSV").splitlines())
    assert [(one["id"], one["pinned_rank"]) for one in rows] == [("1", "3"), ("2", "2"), ("3", "1")]
    press(page, "Copy as Markdown")
    expect(page.locator("#toast")).to_have_text("Copied.")
    table = page.evaluate("navigator.clipboard.readText()")
    assert "pinned" in table
    assert "| =Features |" in table
    assert "| 0.9007 |" in table


def test_under_step_the_value_on_offer_puts_the_row_first(page):
    paste_text(page, "id,score,age\nA,0.9,31\nB,0.8,30.5\nC,0.7,29")
    page.locator("#model").get_by_text("Step", exact=True).click()
    for id in "BC":
        row(page, id).get_by_label("Explain").click()
        page.locator("#inspector").get_by_role("button", name="Use").click()
        assert next(iter(shown(page))) == id


def test_an_undated_row_is_told_what_would_put_it_first(page):
    paste_text(page, "id,score,age\nA,0.9,30\nB,0.8,")
    row(page, "B").get_by_label("Explain").click()
    expect(page.locator("#inspector")).to_contain_text("change the rule for undated")
