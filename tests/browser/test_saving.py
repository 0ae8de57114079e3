"""Copies of the page: from Ctrl+S, from its own link, and from the browser's Save page."""

import pytest
from playwright.sync_api import expect

from freshness.release import WHEEL
from tests.browser.support import EXAMPLE, assert_shows, choose_file, ready, shown

# "Webpage, Complete" writes out the document as it then stands.
SERIALISE = "'<!DOCTYPE html>\\n' + document.documentElement.outerHTML"


def visit(tab, address):
    """Open the page, and leave results and a setting in it."""
    tab.goto(f"{address}#v=1&theme=dark")
    choose_file(ready(tab), "run.csv", "id,score,age\nzebra-plan,0.8,30\n")
    tab.fill("#half-life", "30d")
    assert_shows(tab, {"zebra-plan": 0.4})


def downloaded(tab, gesture, path):
    with tab.expect_download() as download:
        gesture()
    download.value.save_as(path)
    return download.value.suggested_filename


def opened(tab, path):
    """A new tab on a file, and the list of what it asks for."""
    copy, asked = tab.context.new_page(), []
    copy.on("request", lambda request: asked.append(request.url))
    copy.goto(path.as_uri())
    return copy, asked


def assert_starts_afresh(tab, path):
    copy, asked = opened(tab, path)
    assert_shows(ready(copy), EXAMPLE)
    expect(copy.locator("#half-life")).to_have_value("60d")
    expect(copy.locator("html")).not_to_have_attribute("data-theme", "dark")
    expect(copy.locator("#saved-copy")).to_be_hidden()
    assert "zebra" not in copy.inner_text("body")
    copy.fill("#half-life", "540d")
    assert shown(copy)["1"] == pytest.approx(0.455)
    # This date needs a pack, which comes from the file too.
    choose_file(copy, "dated.csv", "id,score,date\nA,0.8,3rd of May 2024 4pm\n")
    expect(copy.locator("#results tr[data-id=A]")).to_be_visible()
    assert [one for one in asked if not one.startswith(("blob:", "data:"))] == [path.as_uri()]


def test_the_pages_own_link_gives_a_file_that_works_alone(tab, url, tmp_path):
    tab.goto(url)
    link = tab.locator("a[download][href='freshness.html']").first
    downloaded(tab, link.click, path := tmp_path / "my copy.html")
    assert_starts_afresh(tab, path)


@pytest.mark.parametrize(("way", "keys"), [("hosted", "Control+s"), ("from disk", "Meta+s")])
def test_the_save_key_gives_a_working_file_without_the_users_data(
    tab, url, site, tmp_path, way, keys
):
    visit(tab, url if way == "hosted" else (site / "freshness.html").as_uri())
    path = tmp_path / "copy.html"
    assert downloaded(tab, lambda: tab.keyboard.press(keys), path) == "freshness.html"
    assert "zebra-plan" not in path.read_text("utf-8")
    assert_starts_afresh(tab, path)


def test_the_one_file_page_saved_in_mid_visit_starts_as_a_fresh_one(tab, url, tmp_path):
    visit(tab, url + "freshness.html")
    (path := tmp_path / "saved.html").write_text(tab.evaluate(SERIALISE), "utf-8")
    assert_starts_afresh(tab, path)


@pytest.mark.parametrize("name", ["saved.html", "freshness.html", "only.html", "saved.mhtml"])
def test_the_hosted_page_saved_from_the_menu_says_how_to_get_a_copy(tab, url, site, tmp_path, name):
    visit(tab, url)
    expect(tab.locator("#saved-copy")).to_be_hidden()
    if name == "only.html":  # "HTML Only" keeps what the host sent
        text = (site / "index.html").read_text("utf-8")
    elif name.endswith(".mhtml"):
        text = tab.context.new_cdp_session(tab).send("Page.captureSnapshot")["data"]
    else:
        text = tab.evaluate(SERIALISE)
    (path := tmp_path / name).write_bytes(text.encode())
    copy, _ = opened(tab, path)
    line = copy.get_by_text("press Ctrl+S")
    expect(line).to_be_visible()
    assert copy.url == path.as_uri()
    if name != "only.html":
        assert line.get_by_role("link").get_attribute("href") == url


PYTHON_EXPORT = "#v=1&view=export&target=python"


def test_the_hosted_pages_install_line_names_its_wheel(tab, url, site):
    tab.goto(url + PYTHON_EXPORT)
    expect(ready(tab).locator("#install")).to_be_visible()
    expect(tab.locator("#install-saved")).to_be_hidden()
    address = tab.text_content("#install").removeprefix("pip install ")
    assert tab.request.get(address).body() == (site / WHEEL).read_bytes()


def test_the_one_file_page_hands_out_the_wheel_itself(tab, site, tmp_path):
    (alone := tmp_path / "alone.html").write_bytes((site / "freshness.html").read_bytes())
    tab.goto(alone.as_uri() + PYTHON_EXPORT)
    link = ready(tab).get_by_role("link", name="download its wheel")
    assert downloaded(tab, link.click, tmp_path / "wheel") == WHEEL
    assert (tmp_path / "wheel").read_bytes() == (site / WHEEL).read_bytes()
    expect(tab.locator("#install")).to_be_hidden()
