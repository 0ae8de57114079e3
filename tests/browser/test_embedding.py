"""The snippet that the page offers, inside real documentation sites."""

import re
import subprocess
import sys
from textwrap import indent

import pytest
from playwright.sync_api import expect

from tests.browser.support import EXAMPLE, assert_shows, press, ready, shown

GAP = '<div style="height: 6000px"></div>'
OWN = {"A": 0.4, "B": 0.3}


@pytest.fixture
def snippets(page):
    """The example in light, then the user's own documents in dark."""
    press(page, "Share")
    page.select_option("#share-theme", "light")
    first = page.text_content("#snippet")
    page.fill("#paste", "id,score,age\nA,0.8,30\nB,0.3,0")
    page.fill("#half-life", "30d")
    page.get_by_label("Include my documents").check()
    page.select_option("#share-theme", "dark")
    expect(page.locator("#snippet")).to_contain_text("documents=")
    return first, page.text_content("#snippet")


def run(module, *arguments):
    subprocess.run([sys.executable, "-m", module, *map(str, arguments)], check=True)


def assert_two_embeds_work(tab):
    frames = tab.locator("iframe[data-freshness]")
    first, second = frames.first.content_frame, frames.last.content_frame
    assert_shows(ready(first), EXAMPLE)
    expect(first.locator("#paste")).to_be_hidden()
    expect(first.locator("html")).to_have_css("color-scheme", "light")
    frames.last.scroll_into_view_if_needed()
    assert_shows(ready(second), OWN)
    expect(second.locator("html")).to_have_css("color-scheme", "dark")

    second.get_by_role("button", name="Add row").click()
    height = second.locator("html").evaluate(
        "root => Math.ceil(root.getBoundingClientRect().height)"
    )
    expect(frames.last).to_have_css("height", f"{height}px")
    second.locator("#half-life").fill("15d")
    assert shown(second)["A"] == pytest.approx(0.2)
    frames.first.scroll_into_view_if_needed()
    assert_shows(first, EXAMPLE)
    stored = tab.evaluate("Object.keys(sessionStorage).concat(Object.keys(localStorage))")
    assert not [key for key in stored if "freshness" in key]

    with tab.context.expect_page() as opened:
        second.get_by_text("Open in the full calculator").click()
    assert_shows(ready(opened.value), {"B": 0.3, "A": 0.2, "3": 0.2})
    expect(opened.value.locator("#paste")).to_be_visible()


def test_mkdocs_material_with_instant_navigation(tab, host, public, snippets, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text("# Home\n\n[To the guide](guide.md)")
    (tmp_path / "docs/guide.md").write_text(f"# Guide\n\n{snippets[0]}\n\n{GAP}\n\n{snippets[1]}")
    (tmp_path / "mkdocs.yml").write_text(
        f"site_name: Docs\nsite_url: {host.url}/mkdocs/\n"
        "theme: {name: material, font: false, features: [navigation.instant]}\n"
    )
    run("mkdocs", "build", "-q", "-f", tmp_path / "mkdocs.yml", "-d", public / "mkdocs")
    tab.goto(f"{host.url}/mkdocs/", wait_until="networkidle")
    tab.evaluate("window.sameDocument = true")
    tab.get_by_text("To the guide").click()
    assert_two_embeds_work(tab)
    assert tab.evaluate("window.sameDocument")


def test_sphinx(tab, host, public, snippets, tmp_path):
    raw = indent(f"{snippets[0]}\n{GAP}\n{snippets[1]}", "   ")
    (tmp_path / "index.rst").write_text(f"Guide\n=====\n\n.. raw:: html\n\n{raw}\n")
    run("sphinx", "-q", "-C", tmp_path, public / "sphinx")
    tab.goto(f"{host.url}/sphinx/")
    assert_two_embeds_work(tab)


def frame_only(snippet):
    return re.sub(r' loading="lazy"|<script.*', "", snippet)


def test_python_starts_only_in_view_and_the_fixed_height_fits(tab, host, public, snippets):
    (public / "far.html").write_text(f'<body style="width:700px">{GAP}{frame_only(snippets[0])}')
    host.requests.clear()
    tab.goto(f"{host.url}/far.html", wait_until="networkidle")
    frame = tab.locator("iframe").content_frame
    expect(frame.locator("html")).to_have_attribute("data-state", "loading")
    assert not [request for request in host.requests if "runtime" in request.path]
    tab.locator("iframe").scroll_into_view_if_needed()
    assert_shows(ready(frame), EXAMPLE)
    assert frame.locator("html").evaluate("root => root.scrollHeight <= innerHeight")


def test_a_bare_sandbox(tab, host, public, snippets):
    sandboxed = frame_only(snippets[1]).replace("<iframe", '<iframe sandbox="allow-scripts"')
    (public / "sandbox.html").write_text(sandboxed)
    tab.goto(f"{host.url}/sandbox.html")
    frame = tab.locator("iframe").content_frame
    assert_shows(ready(frame), OWN)
    frame.locator("#half-life").fill("15d")
    assert_shows(frame, {"B": 0.3, "A": 0.2})


@pytest.mark.parametrize("width", [360, 600])
def test_the_fixed_height_fits_a_narrow_window(tab, host, public, snippets, width):
    (public / "phone.html").write_text(frame_only(snippets[0]))
    tab.set_viewport_size({"width": width, "height": 700})
    tab.goto(f"{host.url}/phone.html")
    frame = ready(tab.locator("iframe").content_frame)
    assert frame.locator("html").evaluate("root => root.scrollHeight <= innerHeight")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [("documents=id,score,age%0AA,high,0", "'high'"), ("floor=2", "Floor: '2' is not")],
)
def test_an_embed_with_a_mistake_gives_the_reason_and_not_the_example(tab, url, fields, reason):
    tab.goto(f"{url}#embed=1&{fields}")
    expect(ready(tab).locator(".problem")).to_contain_text(reason)
    expect(tab.locator("#results")).to_be_hidden()
