"""The main gestures in Firefox and WebKit, hosted and from disk."""

import pytest
from openpyxl import Workbook
from selenium.webdriver import ActionChains, Keys

from tests.browser.support import EXAMPLE
from tests.browser.webdriver import firefox, new_tab, webkit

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
        yield running


@pytest.fixture(params=["hosted", "from disk"])
def address(request, url, site):
    return url if request.param == "hosted" else (site / "index.html").as_uri()


@pytest.fixture
def blank(driver):
    with new_tab(driver) as opened:
        yield opened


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
    tab.reload()
    tab.shows(AT_30_DAYS)


def test_a_workbook_opens(tab, tmp_path):
    workbook = Workbook()
    for cells in ["id", "score", "age"], ["A", 0.8, 60]:
        workbook.active.append(cells)
    workbook.save(tmp_path / "run.xlsx")
    choose(tab, tmp_path / "run.xlsx")
    tab.shows({"A": 0.4})


def test_edits_are_undone_and_redone_one_at_a_time(tab):
    edited = {"3": 0.7061, "2": 0.07016, "1": 0.001777}  # 0.5 at 170 days
    tab.click("#score-1")  # which selects the cell's text
    tab.keys("0.5", Keys.ENTER)
    tab.shows(edited)
    remove = tab.find("#remove-2")
    ActionChains(tab.driver).double_click(remove).perform()
    tab.shows({"2": 0.07016, "1": 0.001777})
    tab.control("z")
    tab.shows(edited)
    tab.hold("#score-1", "0.5")
    tab.control("z")
    tab.shows(EXAMPLE)
    tab.hold("#score-1", "0.87")
    tab.control("y")
    tab.shows(edited)


def test_a_paste_is_ranked_and_the_slider_moves_it(tab):
    tab.replace("#paste", RUN.replace("\n", Keys.ENTER))
    tab.shows(AT_60_DAYS)
    tab.control("a")
    tab.control("x")
    tab.hold("#paste", "")
    tab.control("v")
    tab.hold("#paste", RUN)
    tab.shows(AT_60_DAYS)
    tab.click("[name=slider]")
    tab.keys(Keys.HOME)
    tab.shows({"B": 0.5, "A": 0})


def test_back_restores_each_links_documents_and_setting(blank, address):
    blank.open(f"{address}#v=1&half_life=30d&documents=id,score,age%0AA,0.8,30%0AB,0.5,0")
    blank.shows(AT_30_DAYS)
    here = blank.driver.current_url.partition("#")[0]
    blank.driver.get(f"{here}#v=1&half_life=10d&documents=id,score,age%0AC,0.8,20")
    blank.shows({"C": 0.2})
    blank.driver.back()
    blank.shows(AT_30_DAYS)
    blank.driver.forward()
    blank.shows({"C": 0.2})


def test_a_shared_link_opens_the_same_ranking_in_a_new_tab(tab, tmp_path):
    choose(tab, tmp_path / "run.csv", RUN)
    tab.shows(AT_60_DAYS)
    tab.replace("#half-life", "30d")
    tab.press("Share")
    tab.click("[name='share.documents']")
    tab.wait(lambda: "documents=" in tab.read("#link"))
    link = tab.read("#link")
    with new_tab(tab.driver) as other:
        other.open(link)
        other.shows(AT_30_DAYS)


def test_tune_gives_a_verdict_and_export_carries_the_setting(tab, tmp_path):
    choose(tab, tmp_path / "run.csv", RUN)
    tab.shows(AT_60_DAYS)
    tab.replace("#half-life", "37d")
    tab.press("Tune")
    assert tab.read("#verdict")
    tab.press("Export")
    assert "37" in tab.read("#code")
    tab.driver.back()
    assert tab.wait(lambda: tab.find("#verdict").is_displayed())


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
