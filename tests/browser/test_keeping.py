"""Share links, reloads, and Back and Forward."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.support import (
    EXAMPLE,
    ROWS,
    assert_shows,
    cell,
    choose_file,
    enter,
    link_with_documents,
    paste_text,
    press,
    ready,
    row,
    shown,
    type_in,
)

PASTE = "id,title,score,age,text\nA,Secret plan,0.8,30,Private words\nB,Other,0.3,0,More"


def test_a_link_holds_documents_only_when_asked(page, tab):
    page.fill("#paste", PASTE)
    page.fill("#half-life", "30d")
    press(page, "Share")
    expect(page).to_have_url(re.compile(r"#v=2&model=exponential&half_life=30d&end=1$"))
    assert page.text_content("#link") == page.url
    page.get_by_label("Include my documents").check()
    expect(page.locator("#link")).to_contain_text("Secret")
    link = page.text_content("#link")
    assert "Private" not in link
    assert "Secret" not in page.url
    tab.goto(link)
    assert_shows(ready(tab), {"A": 0.4, "B": 0.3})


def test_a_reload_keeps_everything_in_session_storage_alone(tab, url):
    tab.goto(url)
    ready(tab).fill("#paste", PASTE)
    press(tab, "Add another query")
    choose_file(tab, "more.csv", "id,score,age\nC,0.8,30\nD,0.1,0")
    enter(row(tab, "D").get_by_label("Similarity of"), "0.9")
    tab.fill("#half-life", "30d")
    tab.reload()
    assert_shows(ready(tab), {"D": 0.9, "C": 0.4})
    expect(tab.locator("#half-life")).to_have_value("30d")
    tab.select_option("#query", label="Paste 1")
    assert_shows(tab, {"A": 0.4, "B": 0.3})
    assert tab.evaluate("localStorage.length") == 0
    state = tab.context.storage_state(indexed_db=True)
    assert (state["cookies"], state["origins"]) == ([], [])


def test_data_too_large_to_keep_says_so(tab, url):
    tab.goto(url)
    ready(tab).fill("#paste", PASTE)
    tab.wait_for_function("sessionStorage.getItem('freshness.data')?.includes('Secret')")
    choose_file(tab, "large.csv", "score,age,text\n" + f"0.5,1,{'word ' * 200}\n" * 4500)
    expect(tab.locator(ROWS)).to_have_count(50)
    expect(tab.locator("#unsaved")).to_contain_text("a reload will lose it")
    tab.reload()
    assert_shows(ready(tab), EXAMPLE)  # and not the older paste, as if it were the latest


def test_a_reload_during_a_bad_paste_keeps_it_and_the_last_good_result(tab, url):
    tab.goto(url)
    paste_text(ready(tab), PASTE)
    type_in(tab.locator("#half-life"), "30d")
    tab.keyboard.type("x")
    paste_text(tab, "id,score,age\nA,high,0")
    tab.reload()
    assert_shows(ready(tab), {"A": 0.4, "B": 0.3})
    expect(tab.locator("#paste")).to_have_value("id,score,age\nA,high,0")
    expect(tab.locator("#half-life")).to_have_value("30dx")
    expect(tab.locator("#summary")).to_contain_text("Out of date")


def test_a_reload_keeps_a_half_typed_cell_and_shows_the_grades(tab, url):
    tab.goto(url)
    press(ready(tab), "Grade rows")
    cell(tab, 2, "Grade").select_option("1")
    type_in(cell(tab, 1, "Similarity"), "0.5")
    tab.reload()
    expect(cell(ready(tab), 2, "Grade")).to_have_value("1")
    expect(cell(tab, 1, "Similarity")).to_have_value("0.5")
    cell(tab, 1, "Similarity").press("Enter")
    assert shown(tab)["1"] == pytest.approx(0.5 / 512)


def test_back_and_forward_restore_whole_states_and_views(tab, url):
    tab.goto(f"{url}#half_life=30d&documents=A,30,0.8")
    enter(cell(ready(tab), 1, "Title"), "Mine")
    tab.goto(f"{url}#half_life=1y&documents=B,1y,0.6")
    assert_shows(tab, {"1": 0.3})
    press(tab, "Export")
    type_in(tab.locator("#half-life"), "0.5y")
    tab.go_back()
    assert_shows(tab, {"1": 0.15})  # work done in another view is not lost
    tab.reload()
    ready(tab).go_back()
    assert_shows(tab, {"1": 0.4})
    expect(cell(tab, 1, "Title")).to_have_value("Mine")
    tab.go_forward()
    assert_shows(tab, {"1": 0.15})
    tab.go_forward()
    expect(tab.locator("#code")).to_be_visible()


def test_a_links_documents_stay_in_the_address_until_they_change(page, url):
    page.goto(f"{url}#documents=Secret,30,0.8")
    type_in(page.locator("#half-life"), "30d")
    expect(page).to_have_url(re.compile("half_life=30d&documents=Secret,30,0.8&"))
    enter(cell(page, 1, "Age"), "0")
    expect(page).not_to_have_url(re.compile("Secret"))


def test_a_link_cut_short_says_so_until_the_user_moves_on(page):
    paste_text(page, PASTE)
    link = link_with_documents(page)
    press(page, "Clear")
    page.goto(link[:-30])
    expect(page.locator("#warnings")).to_contain_text("cut short")
    assert_shows(page, EXAMPLE)
    page.goto(link)
    expect(page.locator(ROWS)).to_have_count(2)
    expect(page.locator("#warnings")).to_be_empty()
    page.goto(link[:-30])
    expect(page.locator("#warnings")).to_contain_text("cut short")
    type_in(page.locator("#half-life"), "30d")
    expect(page.locator("#warnings")).to_be_empty()


def test_a_cutoff_typed_during_start_up_is_kept(tab, url):
    held = []
    tab.route("**/wasm-*", lambda route: held.append(route))
    tab.goto(url)
    tab.locator("#model").get_by_text("Linear", exact=True).click()
    type_in(tab.locator("#half-life"), "1080d")
    held[0].continue_()
    expect(ready(tab).locator("#cutoff")).to_have_value("1080d")
    expect(tab.locator("#cutoff")).to_be_focused()
    assert shown(tab)["1"] == pytest.approx(0.455)
