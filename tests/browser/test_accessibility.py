import pytest
from playwright.sync_api import expect

from scripts.site.build import MODULES
from tests.browser.support import ROWS, assert_shows, enter, press, ready, row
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
