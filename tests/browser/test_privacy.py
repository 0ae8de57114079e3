"""No score leaves the browser, and the user's text stays text."""

import csv
import io
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from scripts.static_host import static_host
from tests.browser.support import ROWS, choose_file, press, ready

MARKUP = "\"'><img src=x onerror=alert(1)><b id=injected>{x}</b></script></pre></title>&amp;"


def test_a_full_visit_asks_only_for_the_sites_own_files(tab, url, host, site):
    asked = []
    tab.context.on("request", lambda request: asked.append(request.url))
    host.requests.clear()
    tab.goto(url)
    table = "id,title,score,date,relevance\nzebra,Zebra plan,0.87654,3 May 2024,1\n"
    choose_file(ready(tab), "zebra.csv", table)
    expect(tab.locator("#summary")).to_contain_text("Zebra plan")
    with tab.expect_download():
        press(tab, "Download CSV")
    press(tab, "Tune")
    expect(tab.locator("#verdict")).to_be_visible()
    press(tab, "Export")
    press(tab, "Share")
    tab.get_by_label("Include my documents").check()
    link = tab.text_content("#link")
    tab.goto("about:blank")
    tab.goto(link)
    expect(ready(tab).locator("#code")).to_be_visible()

    assert [one for one in asked if not one.startswith((url, "blob:", "data:"))] == []
    files = {url + path.relative_to(site).as_posix() for path in site.rglob("*")} | {url}
    assert len(host.requests) > 5
    for request in host.requests:
        assert request.method == "GET"
        assert host.url + request.path in files
        assert "zebra" not in request.headers.lower()


@pytest.mark.parametrize("name", ["index.html", "freshness.html"])
def test_a_request_to_another_server_is_blocked(tab, url, tmp_path, name):
    attempts = """async (other) => {
        await fetch(other + "/fetch", { mode: "no-cors" }).catch(() => {});
        await import(other + "/module.js").catch(() => {});
        await new Promise((done) => Object.assign(new Image(), { onerror: done, src: other }));
    }"""
    with static_host(tmp_path) as other:
        tab.goto(url + name)
        ready(tab).evaluate(attempts, other.url)
        assert other.requests == []
        tab.goto(url + "licences.txt")  # the same attempts, from a page with no policy
        tab.evaluate(attempts, other.url)
        assert len(other.requests) == 3


def test_markup_in_results_stays_text(page):
    text = io.StringIO()
    rows = [
        [f"{q}{MARKUP}", f"{n}{MARKUP}", MARKUP, n / 4, n, n % 2, 1] for q in "ab" for n in (2, 1)
    ]
    csv.writer(text).writerows(
        [["query_id", "id", "title", "score", "age", "relevance", MARKUP], *rows]
    )
    choose_file(page, "<b id=injected>.csv", text.getvalue())
    expect(page.locator(ROWS).first.get_by_label("Title of")).to_have_value(MARKUP)
    page.locator(ROWS).first.get_by_label("Explain").click()
    press(page, "Grade rows")
    press(page, "Share")
    page.get_by_label("Include my documents").check()
    for view, sign in ("Compare", "#inspector"), ("Tune", "#verdict"), ("Export", "#code"):
        press(page, view)
        expect(page.locator(sign)).to_be_visible()
        expect(page.locator("#injected, img")).to_have_count(0)


@pytest.mark.parametrize("view", ["compare", "tune", "export"])
def test_markup_in_a_link_stays_text(page, view):
    names = "model half_life floor undated metric tune.model target export.depth pinned.model"
    fields = "&".join(f"{name}={quote(MARKUP)}" for name in [*names.split(), "documents", "query"])
    page.evaluate("fragment => location.hash = fragment", f"v=1&view={view}&{fields}")
    expect(page.locator("#model")).to_contain_text("no model called")
    page.locator("#model").get_by_text("Gaussian", exact=True).click()
    expect(page.locator("#half-life")).to_have_value(MARKUP)
    expect(page.locator("#injected, img")).to_have_count(0)
