"""Reading on the page: every sample response, and the libraries that load on demand."""

import io
from datetime import datetime

import openpyxl
import pytest
from playwright.sync_api import expect

from freshness import Exponential
from tests.browser.support import (
    EXAMPLE,
    ROWS,
    answer,
    assert_shows,
    choose_file,
    press,
    ready,
    set_option,
    shown,
)
from tests.reading.support import NOW, RESPONSES
from tests.reading.test_responses import CHUNKED, CLIENTS, KINDS

COSINES = [0.8, 0.7061, 0.1221, 0.001777, 0, -0.3]
RESCALED = [0.9, 0.7784, 0.2, 0.1312, 0.001865, 0]


def paste(page, name):
    page.fill("#paste", (RESPONSES / name).read_text("utf-8"))


@pytest.mark.parametrize(
    "name", [*KINDS, "opensearch_search.json", "mongodb_storedscore.ejson.json"]
)
def test_each_response(page, name):
    paste(page, name)
    if kind := KINDS.get(name):
        expect(page.locator("#summary")).to_contain_text("Out of date")
        answer(page, kind)
    set_option(page, "now", NOW)
    found = shown(page)
    assert "".join(id[-1] for id in found) == ("432156" if name in KINDS else "436215")
    assert list(found.values()) == pytest.approx(COSINES if name in KINDS else RESCALED, rel=1e-3)


@pytest.mark.parametrize("name", [name for name in CLIENTS if not name.startswith("lossy")])
def test_other_prints_of_the_same_clients(page, name):
    paste(page, f"clients/{name}")
    if "distance" in name:
        answer(page, "cosine-distance")
    set_option(page, "now", NOW)
    assert list(shown(page).values()) == pytest.approx(list(EXAMPLE.values()), rel=1e-3)


@pytest.mark.parametrize("name", CHUNKED)
def test_chunked_responses(page, name):
    paste(page, f"chunked/{name}")
    set_option(page, "now", CHUNKED[name]["now"])
    for place, hits in enumerate(CHUNKED[name]["queries"]):
        if place:
            press(page, "Next query")
        expected = sorted((s * Exponential(60).factor(age) for s, age in hits), reverse=True)
        assert list(shown(page).values()) == pytest.approx(expected, rel=1e-4)
    expect(page.locator("#how")).to_contain_text("created_at (")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("haystack_run.print.txt", "to_dict()"),
        ("lancedb_cosine_pandas.print.txt", "to_csv()"),
        ("llamaindex_nodes.print_each.txt", "print(nodes)"),
        ("milvus_15hits_custom_pk.print.txt", "only 10 hits"),
    ],
)
def test_lossy_prints(page, name, message):
    paste(page, name)
    expect(page.locator("main")).to_contain_text(message)


def test_an_answer_does_not_carry_over_to_the_next_paste(page):
    paste(page, "chroma_cosine.json")
    answer(page, "cosine-distance")
    page.fill("#paste", "id,score,age\nA,0.9,0\nB,0.2,0")
    assert_shows(page, {"A": 0.9, "B": 0.2})


def test_bad_cells_are_all_named_and_the_paste_stays(page):
    text = "id,score,age\nA,high,3\nB,0.5,soon\nC,0.4,1\nD,0.3,2"
    page.fill("#paste", text)
    expect(page.locator("#reading")).to_contain_text("'high'")
    expect(page.locator("#reading")).to_contain_text("'soon'")
    expect(page.locator("#paste")).to_have_value(text)
    assert_shows(page, EXAMPLE)


def test_a_paste_can_be_added_as_another_query(page):
    page.fill("#paste", "id,score,age\nA,0.9,0")
    press(page, "Add another query")
    expect(page.locator("#paste")).to_have_value("")
    page.fill("#paste", '[{"id": "B", "score": 0.8, "age": 60}]')
    assert_shows(page, {"B": 0.4})
    page.select_option("#query", label="Paste 1")
    assert_shows(page, {"A": 0.9})


def test_limits(page, tmp_path):
    big = tmp_path / "big.csv"
    with big.open("wb") as file:
        file.truncate(50_000_001)
    page.set_input_files("#file", big)
    expect(page.locator("#warnings")).to_contain_text("over the limit of 50 MB")
    choose_file(page, "long.csv", "score,age\n" + "0.5,1\n" * 250_001)
    expect(page.locator("#reading")).to_contain_text("over the limit of 250,000 rows")
    assert_shows(page, EXAMPLE)


@pytest.mark.parametrize("hosted", [True, False])
def test_libraries_load_only_when_needed(tab, url, site, hosted):
    fetched = []
    tab.on("request", lambda request: fetched.append(request.url))
    tab.goto(url if hosted else (site / "freshness.html").as_uri())
    ready(tab).fill("#paste", "id,score,date\nA,0.8,2025-11-02")
    set_option(tab, "now", NOW)
    assert_shows(tab, {"A": 0.4})
    assert not [one for one in fetched if "openpyxl" in one]  # the others are fetched ahead

    tab.fill(
        "#paste", 'id,score,date\nB,0.8,"Sun, 02 Nov 2025 00:00:00 GMT"\nC,0.4,2 November 2025'
    )
    assert_shows(tab, {"B": 0.4, "C": 0.2})

    tab.fill("#paste", "id,score,date\nD,0.8,02.11.2025")
    tab.locator("#question button[value=day-first]").click()
    assert_shows(tab, {"D": 0.4})

    for id, title, encoding in [
        ("E", "Größe der Übersicht für Käufer", "cp1252"),
        ("F", "料金のご案内とよくある質問について", "shift_jis"),
        ("G", "Тарифы и цены", "utf-16"),
    ]:
        choose_file(
            tab, "saved.csv", f"id;title;score;age\r\n{id};{title};0,8;60\r\n".encode(encoding)
        )
        assert_shows(tab, {id: 0.4})
        expect(tab.locator(ROWS).get_by_label("Title of")).to_have_value(title)

    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["id", "score", "updated"])
    book.active.append(["H", 0.8, datetime(2025, 11, 2)])
    book.save(saved)
    choose_file(tab, "saved.xlsx", saved.getvalue())
    assert_shows(tab, {"H": 0.4})
