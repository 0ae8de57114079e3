"""Start-up: hosted, from a saved folder, and when it fails."""

import io

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from freshness import Exponential, rerank
from scripts.site.build import ROOT, build
from scripts.static_host import static_host
from tests.browser.support import (
    EXAMPLE,
    ROWS,
    assert_shows,
    choose_file,
    drop,
    press,
    ready,
    row,
    search_log,
    shown,
)
from tests.checkout import copy_of_checkout


def test_the_example_shows_at_once_and_early_typing_is_kept(tab, url):
    held = []
    tab.route("**/wasm-*", lambda route: held.append(route))
    tab.goto(url)
    expect(tab.locator("html")).to_have_attribute("data-state", "loading")
    assert_shows(tab, EXAMPLE)
    expect(tab.locator("#curve")).to_be_visible()
    tab.locator("#model").get_by_text("Gaussian", exact=True).click()
    tab.fill("#paste", "id,score,age\nA,0.8,20")
    tab.fill("#half-life", "10d")
    held[0].continue_()
    assert_shows(ready(tab), {"A": 0.05})
    expect(tab.locator("#half-life")).to_have_value("10d")
    expect(tab.locator("#half-life")).to_be_focused()


@pytest.mark.parametrize(
    ("answer", "reason"),
    [({"status": 404}, "the host answered 404"), ({"body": "<html>"}, "did not load")],
)
def test_a_failed_start_says_why(tab, url, answer, reason):
    tab.route("**/library-*", lambda route: route.fulfill(**answer))
    tab.goto(url)
    expect(tab.locator("html")).to_have_attribute("data-state", "failed")
    expect(tab.locator("#status")).to_contain_text(reason)


@pytest.mark.parametrize("link", ["half_life=3d", "documents=A,1,0.5", "cutoff=9d&embed=1"])
def test_a_failed_start_does_not_pass_the_example_off_as_the_links(tab, url, link):
    tab.route("**/wasm-*", lambda route: route.abort())
    tab.goto(f"{url}#v=1&{link}")
    expect(tab.locator("#status")).to_be_visible()
    expect(tab.locator("#status")).to_contain_text("did not load")
    for example in "#results", "#curve", "#half-life":
        expect(tab.locator(example)).to_be_hidden()
    assert tab.url.endswith(link)


@pytest.mark.parametrize(
    ("fault", "reason"), [("cut", "did not load"), ("stalled", "stopped answering")]
)
def test_a_failed_download_is_reported_and_can_be_retried(tab, url, fault, reason):
    workbook, content = Workbook(), io.BytesIO()
    for cells in ["id", "score", "age"], ["A", 0.8, 30]:
        workbook.active.append(cells)
    workbook.save(content)
    tab.clock.install()
    tab.goto(url)
    ready(tab).route("**/openpyxl-*", lambda route: route.abort() if fault == "cut" else None)
    with tab.expect_request("**/openpyxl-*"):
        choose_file(tab, "run.xlsx", content.getvalue())
    if fault == "stalled":
        tab.clock.fast_forward(11_000)
    expect(tab.get_by_text(reason).first).to_be_visible()
    tab.fill("#half-life", "540d")
    expect(row(tab, "1")).to_have_attribute("data-adjusted", "0.455")

    tab.unroute("**/openpyxl-*")
    choose_file(tab, "run.xlsx", content.getvalue())
    tab.fill("#half-life", "30d")
    assert_shows(tab, {"A": 0.4})


def test_reading_tuning_and_export_need_no_network_once_the_page_has_started(tab, url):
    with tab.expect_event("requestfinished", lambda one: "dateutil" in one.url, timeout=60_000):
        tab.goto(url)
    tab.context.set_offline(True)
    choose_file(tab, "run.csv", "id,score,date,relevance\nA,0.8,2024-05-03,1\nB,0.9,2020-05-01,0\n")
    expect(tab.locator(ROWS).first).to_have_attribute("data-id", "A")
    press(tab, "Tune")
    expect(tab.locator("#verdict")).to_be_visible()
    press(tab, "Export")
    expect(tab.locator("#code")).to_be_visible()
    press(tab, "Compare")
    choose_file(tab, "run.csv", "id,score,date\nC,0.8,3rd of May 2024 4pm\n")
    expect(tab.locator(ROWS).first).to_have_attribute("data-id", "C")


def test_the_saved_folder_ranks_exactly_as_the_library(tab, site):
    tab.context.set_offline(True)
    tab.goto((site / "index.html").as_uri() + "#v=1&half_life=30d")
    hits, text = search_log(5, 50)
    drop(ready(tab), "run.csv", text)
    tab.select_option("#query", label="q3")
    asked = [hit for hit in hits if hit["query_id"] == "q3"]
    ranking = rerank(asked, Exponential("30d"), date="timestamp", query_time="query_time")
    found = shown(tab)
    assert list(found) == [hit["doc_id"] for hit in ranking.items]
    assert list(found.values()) == pytest.approx(
        [hit.adjusted for hit in ranking], rel=1e-15, abs=0
    )


def test_the_unbuilt_template_says_what_to_run(tab):
    tab.goto((ROOT / "index.html").as_uri())
    assert "python3 scripts/run.py serve" in tab.inner_text("body")
    expect(tab.locator("#paste")).to_be_hidden()


def test_editing_pyscript_toml_changes_the_page(tab, tmp_path):
    copy_of_checkout(tmp_path)
    (tmp_path / "extra.py").write_text("import colorsys\nHUE = colorsys.rgb_to_hsv(0, 1, 1)[0]")
    (tmp_path / "word.txt").write_text("hello")
    config = (ROOT / "pyscript.toml").read_text().replace('name = "Freshness"', 'name = "Mine"')
    (tmp_path / "pyscript.toml").write_text(config + '"extra.py" = ""\n"word.txt" = "data/"\n')
    probe = """
import extra, markupsafe, pyscript
assert markupsafe.escape("<") == "&lt;"
pyscript.document.title = f"{pyscript.config['name']} {extra.HUE} {open('data/word.txt').read()}"
raise RuntimeError("on purpose")
"""
    template = (ROOT / "index.html").read_text().replace("\nstart()\n", probe)
    (tmp_path / "index.html").write_text(template)
    build(tmp_path / "built", tmp_path)
    with static_host(tmp_path / "built") as host:
        tab.goto(host.url)
        expect(tab).to_have_title("Mine 0.5 hello")
        expect(tab.locator("html")).to_have_attribute("data-state", "failed")
        expect(tab.locator("#status")).to_contain_text("on purpose")
