"""Share links and reloads."""

import re

from playwright.sync_api import expect

from tests.browser.support import EXAMPLE, ROWS, assert_shows, choose_file, enter, press, ready, row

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
