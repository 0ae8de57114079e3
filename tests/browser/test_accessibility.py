import pytest
from playwright.sync_api import expect

from scripts.site.build import MODULES
from tests.browser.support import ROWS, assert_shows, enter, press, ready, row, search_log
from tests.reading.support import RESPONSES

AXE = (MODULES / "axe-core" / "axe.min.js").read_text("utf-8")


def assert_sound(page):
    page.evaluate(f"window.axe || (() => {{ {AXE} }})()")
    violations = page.evaluate("axe.run().then((result) => result.violations)")
    assert [(one["id"], one["nodes"][0]["html"]) for one in violations] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 360), ("dark", 360)]
)
def test_no_violations_and_no_sideways_scrolling(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    assert_sound(page)

    page.click("#more summary")
    page.fill("#floor", "2")
    enter(row(page, 1).get_by_label("Age of"), "old")
    for name in ("Pin this setting", "Grade rows", "Share"):
        press(page, name)
    row(page, 3).get_by_label("Explain").click()
    assert_sound(page)

    page.fill("#paste", (RESPONSES / "chroma_cosine.json").read_text())
    page.click("#how summary")
    assert_sound(page)
    page.locator("#question button[value=cosine-distance]").click()
    press(page, "Export")
    assert_sound(page)

    press(page, "Tune")
    assert_sound(page)
    press(page, "Try a synthetic example")
    expect(page.locator("#verdict")).to_be_visible()
    assert_sound(page)


def test_on_a_phone_a_view_comes_into_sight(page):
    page.set_viewport_size({"width": 360, "height": 640})
    press(page, "Tune")
    expect(page.get_by_text("Try a synthetic example")).to_be_in_viewport()


def test_an_embed_has_no_violations(tab, url):
    tab.set_viewport_size({"width": 360, "height": 800})
    tab.goto(f"{url}#v=1&embed=1&theme=dark")
    assert_sound(ready(tab))


def test_the_keyboard_alone_is_enough(page):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    page.locator("#tabs button").first.focus()
    tab_to("[name='setting.model']")
    page.keyboard.press("ArrowRight")
    tab_to("#cutoff")
    page.keyboard.type("1080d")
    tab_to("#file")
    tab_to("#curve circle")
    tab_to(f"{ROWS}[data-id='1'] [data-action=evergreen]")
    page.keyboard.press("Space")
    assert_shows(page, {"1": 0.91, "3": 0.83 * (1 - 14 / 1080), "2": 0.87 * (1 - 170 / 1080)})
    expect(row(page, 1).get_by_label("Evergreen")).to_be_focused()


def test_the_tables_first_rows_are_on_the_first_screen(page):
    page.set_viewport_size({"width": 1366, "height": 650})  # a browser on a screen 768 high
    expect(page.locator(ROWS).last).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 1366, "height": 768})
    page.fill("#paste", search_log(12, 50)[1])
    expect(page.locator("#offer")).not_to_be_empty()
    expect(page.locator(ROWS).nth(2)).to_be_in_viewport(ratio=1)


def test_on_a_phone_fields_do_not_zoom_and_targets_do_not_touch(page):
    page.set_viewport_size({"width": 360, "height": 640})
    press(page, "Try an example with rules")
    press(page, "Grade rows")
    assert_sound(page)
    small, touching = page.evaluate("""() => {
        const all = (selector) => [...document.querySelectorAll(selector)]
            .filter((one) => one.checkVisibility());
        const size = (field) => parseFloat(getComputedStyle(field).fontSize);
        const targets = all("button:not(.link, #strip *), select, [type=text], .choices label")
            .filter((one) => !one.closest("#toast"))
            .map((one) => [one.outerHTML, one.getBoundingClientRect()]);
        const gap = (a, b) => Math.max(
            a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom);
        return [
            all("select, textarea, [type=text]").filter((f) => size(f) < 16).map((f) => f.id),
            targets.flatMap(([name, a], n) => targets.slice(n + 1)
                .filter(([, b]) => gap(a, b) < 3).map(([other]) => [name, other])),
        ];
    }""")
    assert (small, touching) == ([], [])
