"""Firefox and WebKit, through Selenium, since Playwright drives only its own patched builds."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException, TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.support import ROWS


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on PATH"
    return path


@contextmanager
def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)  # the folder named below
    options.set_preference("browser.download.dir", str(downloads))
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1100x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            there = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            there["GDK_BACKEND"] = "x11"
            service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=there)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            screen.terminate()


@contextmanager
def new_tab(driver):
    """It has a session of its own, and a window, since WebKit paints no tab that it opens."""
    before = driver.current_window_handle
    driver.switch_to.new_window("window")
    driver.set_window_size(1300, 1000)
    try:
        yield Tab(driver)
    finally:
        driver.close()
        driver.switch_to.window(before)


class Tab:
    """The calculator, worked by real keys and clicks. Each call waits for the page."""

    def __init__(self, driver):
        self.driver = driver

    def wait(self, condition):
        wait = WebDriverWait(self.driver, 30, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def open(self, address):
        self.driver.get("about:blank")
        self.driver.get(address)
        self.started()

    def started(self):
        self.find("html[data-state=ready], html[data-state=failed]")
        assert self.read("html", "dataset.state") == "ready", self.read("#status")

    def find(self, selector):
        return self.wait(lambda: self.driver.find_elements("css selector", selector))[0]

    def read(self, selector, what="textContent"):
        script = f"return document.querySelector(arguments[0])?.{what}"
        return self.wait(lambda: self.driver.execute_script(script, selector))

    def click(self, selector):
        self._click(self.find(selector))

    def press(self, words):
        """Click the button, link or label that has these words."""
        path = f'//*[self::button or self::a or self::label][normalize-space()="{words}"]'

        def shown():
            return [one for one in self.driver.find_elements("xpath", path) if one.is_displayed()]

        self._click(self.wait(shown)[0])

    def _click(self, element):
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def keys(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def control(self, letter):
        chain = ActionChains(self.driver).key_down(Keys.CONTROL)
        chain.send_keys(letter).key_up(Keys.CONTROL).perform()

    def reload(self):
        self.driver.refresh()
        self.started()

    def hold(self, selector, text):
        """Wait for a field to hold this text."""
        self.wait(lambda: self.find(selector).get_property("value") == text)

    def replace(self, selector, *keys):
        self.click(selector)
        self.control("a")
        self.keys(*keys)

    def shows(self, expected):
        """Wait for these ids, in this order, with these adjusted scores."""
        script = f"""return [...document.querySelectorAll("{ROWS}")]
            .map((row) => [row.dataset.id, Number(row.dataset.adjusted)])"""
        wanted = [[id, pytest.approx(score, rel=1e-3)] for id, score in expected.items()]
        try:
            self.wait(lambda: self.driver.execute_script(script) == wanted)
        except TimeoutException:
            pytest.fail(f"The page shows {self.driver.execute_script(script)}, not {expected}")
