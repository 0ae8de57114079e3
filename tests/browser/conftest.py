"""The built site, on a plain host under a sub-path, in a real Chromium."""

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect, sync_playwright

from freshness.cli import main
from scripts.run import chromium
from scripts.static_host import static_host
from tests.browser.support import ready

expect.set_options(timeout=10_000)
CLIPBOARD = ["clipboard-read", "clipboard-write"]


@pytest.fixture(scope="package")
def public(tmp_path_factory):
    """What the host serves. The calculator is in tools/freshness."""
    folder = tmp_path_factory.mktemp("public")
    written = CliRunner().invoke(main, ["site", str(folder / "tools" / "freshness")])
    assert written.exit_code == 0, written.output
    return folder


@pytest.fixture(scope="package")
def site(public):
    return public / "tools" / "freshness"


@pytest.fixture(scope="package")
def host(public):
    with static_host(public) as running:
        yield running


@pytest.fixture(scope="package")
def url(host):
    return f"{host.url}/tools/freshness/"


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium())
        yield launched
        launched.close()


def watched(context):
    """A new tab, and the list of Python tracebacks and script errors that it produces."""
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on(
        "console",
        lambda line: (
            ("Traceback" in line.text or "Error" in line.text) and faults.append(line.text)
        ),
    )
    return page, faults


@pytest.fixture
def tab(browser):
    """A tab in a new profile, with nothing loaded."""
    viewport = {"width": 1280, "height": 900}
    with browser.new_context(viewport=viewport, permissions=CLIPBOARD) as context:
        page, _ = watched(context)
        yield page


@pytest.fixture(scope="package")
def booted(browser, url):
    with browser.new_context(permissions=CLIPBOARD) as context:
        page, faults = watched(context)
        page.goto(url)
        yield ready(page), faults


@pytest.fixture
def page(booted):
    """One running calculator serves many tests. This puts it back to the opening example."""
    page, faults = booted
    page.set_viewport_size({"width": 1280, "height": 900})
    page.emulate_media(color_scheme="light")
    page.evaluate("""() => {
        const click = (selector) => document.querySelector(selector)?.click();
        document.activeElement.blur();
        history.replaceState(null, "", "#v=1&model=exponential");
        dispatchEvent(new Event("hashchange"));
        click("[data-action=clear]");
        click("[data-action=show_grades][aria-pressed=true]");
        click("[name='share.documents']:checked");
        click("[aria-expanded=true][data-action=share]");
        click("[aria-expanded=true][data-action=explain]");
        document.querySelectorAll("details").forEach((one) => (one.open = false));
        document.activeElement.blur();
        document.getElementById("toast").textContent = "";
        scrollTo(0, 0);
    }""")
    page.mouse.move(0, 0)
    faults.clear()
    yield page
    assert faults == []
