"""Firefox, through Selenium, since Playwright drives only its own patched build."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

pytestmark = pytest.mark.firefox


@pytest.fixture
def firefox():
    driver = shutil.which("geckodriver")
    assert driver, "geckodriver is not on PATH"
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as running:
        yield running


@pytest.mark.parametrize("way", ["hosted", "index.html", "freshness.html"])
def test_ranks_a_chosen_file(firefox, url, site, tmp_path, way):
    def until(script):
        return WebDriverWait(firefox, 60).until(
            lambda _: firefox.execute_script(f"return {script}")
        )

    firefox.get((url if way == "hosted" else (site / way).as_uri()) + "#v=1&half_life=30d")
    until("document.documentElement.dataset.state === 'ready'")
    (tmp_path / "run.csv").write_text("id,score,age\nA,0.8,30\nB,0.5,0\n")
    firefox.find_element("id", "file").send_keys(str(tmp_path / "run.csv"))
    assert until("document.querySelector('tr[data-id=A]')?.dataset.adjusted") == "0.4"
    field = firefox.find_element("id", "half-life")
    field.clear()
    field.send_keys("15d")
    until("document.querySelector('tr[data-id=A]').dataset.adjusted === '0.2'")
    firefox.refresh()
    assert until("document.querySelector('tr[data-id=A]')?.dataset.adjusted") == "0.2"
