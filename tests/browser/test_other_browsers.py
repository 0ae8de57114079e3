"""The main gestures in Firefox and WebKit, hosted and from disk."""

import pytest
from openpyxl import Workbook

from tests.browser.support import EXAMPLE
from tests.browser.webdriver import Tab, firefox, webkit

FIREFOX = pytest.param("firefox", marks=pytest.mark.firefox)
WEBKIT = pytest.param("webkit", marks=pytest.mark.webkit)
RUN = "id,score,age,relevance\nA,0.8,30,0\nB,0.5,0,1\n"
AT_30_DAYS, AT_60_DAYS = {"B": 0.5, "A": 0.4}, {"A": 0.8 * 0.5**0.5, "B": 0.5}


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=[FIREFOX, WEBKIT])
def driver(request, downloads):
    with firefox(downloads) if request.param == "firefox" else webkit() as running:
        running.set_window_size(1300, 1000)
        yield running


@pytest.fixture(params=["hosted", "from disk"])
def address(request, url, site):
    return url if request.param == "hosted" else (site / "index.html").as_uri()


@pytest.fixture
def blank(driver):
    """A new tab, and so a new session."""
    first = driver.current_window_handle
    driver.switch_to.new_window("tab")
    yield Tab(driver)
    driver.close()
    driver.switch_to.window(first)


@pytest.fixture
def tab(blank, address):
    blank.open(address)
    blank.shows(EXAMPLE)
    return blank


def choose(tab, path, text=None):
    if text:
        path.write_text(text)
    tab.find("#file").send_keys(str(path))


def test_a_file_and_a_setting_outlive_a_reload(tab, tmp_path):
    choose(tab, tmp_path / "run.csv", RUN)
    tab.shows(AT_60_DAYS)
    tab.replace("#half-life", "30d")
    tab.shows(AT_30_DAYS)
    tab.driver.refresh()
    tab.started()
    tab.shows(AT_30_DAYS)


def test_a_workbook_opens(tab, tmp_path):
    workbook = Workbook()
    for cells in ["id", "score", "age"], ["A", 0.8, 60]:
        workbook.active.append(cells)
    workbook.save(tmp_path / "run.xlsx")
    choose(tab, tmp_path / "run.xlsx")
    tab.shows({"A": 0.4})


def test_a_link_opens(blank, address):
    blank.open(f"{address}#v=1&half_life=30d&documents=id,score,age%0AA,0.8,30%0AB,0.5,0")
    blank.shows(AT_30_DAYS)


def test_the_page_saved_alone_says_how_to_get_a_copy(blank, site, tmp_path):
    (saved := tmp_path / "saved.html").write_bytes((site / "index.html").read_bytes())
    blank.driver.get(saved.as_uri())
    assert blank.wait(blank.find("#saved-copy").is_displayed)


# Firefox alone, since WebKit's driver has no option that says where downloads go.
@pytest.mark.parametrize("driver", [FIREFOX], indirect=True)
def test_the_save_key_gives_a_working_file(tab, downloads):
    tab.replace("#half-life", "30d")
    tab.control("s")
    copy = downloads / "freshness.html"
    tab.wait(lambda: copy.exists() and copy.read_bytes().rstrip().endswith(b"</html>"))
    tab.open(copy.as_uri())
    copy.unlink()
    tab.shows(EXAMPLE)
