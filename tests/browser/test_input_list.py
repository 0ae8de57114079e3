"""Each paste or file stands on its own, and what the user adds to it stays with its rows."""

import csv

import pytest
from playwright.sync_api import expect

from freshness.tuning import read_qrels
from tests.browser.support import (
    EXAMPLE,
    ROWS,
    answer,
    assert_shows,
    cell,
    choose_file,
    downloaded,
    drop,
    enter,
    paste_text,
    press,
    row,
    set_option,
    shown,
    type_in,
)

HEAD = "id,score,age\n"
RUN = "query,id,score,age\nq,A,0.9,0\nq,B,0.8,0"


def grades(page):
    press(page, "Compare")
    if not page.locator("[data-action='save.grades']").count():
        press(page, "Grade rows")
    return read_qrels(downloaded(page, "Download grades"))


def test_a_corrected_paste_replaces_only_itself(page):
    for name in "ABC":
        if name != "A":
            press(page, "Add another query")
        paste_text(page, f"{HEAD}{name},0.5,0")
    page.select_option("#query", label="Paste 2")
    expect(page.locator("#holding")).to_have_text("Paste 2")
    expect(page.locator("#paste")).to_have_value(f"{HEAD}B,0.5,0")
    paste_text(page, f"{HEAD}B,0.7,0")
    assert_shows(page, {"B": 0.7})
    press(page, "Paste 3")
    assert_shows(page, {"C": 0.5})
    press(page, "Remove Paste 1")
    expect(page.locator("#query option")).to_have_text(["Paste 2", "Paste 3"])


@pytest.mark.parametrize("name", ["bad.csv", "mended.csv"])
def test_a_corrected_file_leaves_the_good_one_beside_it(page, name):
    files = {"bad.csv": f"{HEAD}A,high,0", "good.csv": f"{HEAD}G,0.5,0"}
    page.set_input_files(
        "#file", [{"name": n, "mimeType": "", "buffer": t.encode()} for n, t in files.items()]
    )
    expect(page.locator("#reading")).to_contain_text("bad.csv: ")
    drop(page, name, f"{HEAD}A,0.9,0")
    assert_shows(page, {"A": 0.9})
    expect(page.locator("#query option")).to_have_text([name, "good.csv"])


def test_a_file_is_seen_and_corrected_in_the_box(page):
    choose_file(page, "run.csv", f"{HEAD}A,0.9,x")
    expect(page.locator("#paste")).to_have_value(f"{HEAD}A,0.9,x")
    page.click("#paste")
    for key in ("Control+End", "Backspace", "0"):
        page.keyboard.press(key)
    assert_shows(page, {"A": 0.9})
    expect(page.locator("#holding")).to_have_text("run.csv")


def test_choices_edits_and_grades_outlast_changes_to_the_lines(page):
    lines = ["A,0.1,2026-01-01,2020-01-01", "B,0.2,2026-01-01,2025-11-02", "C,0.3,2026-01-01,"]
    paste_text(page, "\n".join(["id,score,updated,created", *lines]))
    set_option(page, "now", "2026-01-01")
    page.select_option("#read-score-kind", "cosine-distance")
    set_option(page, "date-field", "created")
    press(page, "Grade rows")
    cell(page, "B", "Grade").select_option("2")
    enter(cell(page, "C", "Age"), "0")
    page.click("#paste")
    for key in ("Control+Home", "ArrowDown", "Shift+ArrowDown", "Delete"):
        page.keyboard.press(key)
    assert_shows(page, {"C": 0.7, "B": 0.4})
    page.keyboard.type("D,0.5,2026-01-01,2026-01-01\n")
    assert_shows(page, {"C": 0.7, "D": 0.5, "B": 0.4})
    assert grades(page) == {"": {"B": 2}}


def test_choices_for_other_fields_are_set_aside_aloud(page):
    paste_text(page, "id,distance,age\nA,0.1,0")
    answer(page, "cosine-distance")
    paste_text(page, f"{HEAD}B,0.2,0")
    assert_shows(page, {"B": 0.2})
    expect(page.locator("#reading")).to_contain_text("choices were for other fields")
    press(page, "Use them here too")
    assert_shows(page, {"B": 0.8})


def test_a_correction_in_the_text_wins_over_an_edit_of_that_cell(page):
    paste_text(page, f"{HEAD}A,0.9,0")
    enter(cell(page, "A", "Similarity"), "0.5")
    paste_text(page, f"{HEAD}A,0.7,0")
    assert_shows(page, {"A": 0.7})
    expect(page.locator("#reading")).to_contain_text("1 edit or grade set aside")


def test_loaded_grades_stay_when_another_query_is_added(page):
    paste_text(page, f"{HEAD}A,0.9,0")
    drop(page, "my.qrels", "(unnamed) 0 A 2\n")
    expect(page.locator("#inputs")).to_contain_text("1 grade")
    press(page, "Add another query")
    paste_text(page, f"{HEAD}A,0.5,0")
    assert grades(page) == {"Paste 1": {"A": 2}}


def test_every_file_of_labels_is_kept_whatever_its_name(page):
    drop(page, "run.csv", RUN)
    expect(page.locator(ROWS)).to_have_count(2)
    for count, (name, text) in enumerate([("a.qrels", "q 0 A 1"), ("judgments.txt", "q 0 B 2")], 2):
        drop(page, name, text + "\n")
        expect(page.locator("#inputs li")).to_have_count(count)
    drop(page, "run.csv", RUN + "\nq,C,0.7,0")
    expect(page.locator("#inputs")).to_contain_text("3 rows")
    assert grades(page) == {"q": {"A": 1, "B": 2}}


def test_grades_changed_on_the_page_overrule_loaded_ones_in_every_download(page):
    paste_text(page, "query,id,score,age,relevance\nq,A,0.9,0,1\nq,B,0.8,0,1\nq,C,0.7,0,")
    drop(page, "my.qrels", "q 0 C 3\n")
    expect(page.locator("#inputs li")).to_have_count(2)
    assert grades(page) == {"q": {"A": 1, "B": 1, "C": 3}}
    for id, grade in ("A", ""), ("B", "2"), ("C", ""):
        cell(page, id, "Grade").select_option(grade)
    assert grades(page) == {"q": {"B": 2}}
    rows = csv.DictReader(downloaded(page, "Download CSV").splitlines())
    assert [one["relevance"] for one in rows] == ["", "2", ""]


def test_a_space_in_the_box_keeps_typed_documents(page):
    enter(cell(page, 1, "Age"), "0")
    type_in(page.locator("#paste"), " ")
    assert_shows(page, {"1": 0.91, "3": EXAMPLE["3"], "2": EXAMPLE["2"]})
    paste_text(page, f"{HEAD}A,0.9,0")
    expect(page.locator("#toast")).to_contain_text("Replaced the rows that you typed")
    press(page, "Undo that")
    assert shown(page)["1"] == 0.91


def test_the_reference_time_is_for_every_input_and_stays_in_sight(page):
    paste_text(page, "id,score,date\nA,0.8,2025-11-02")
    set_option(page, "now", "1 Jan 2026")
    assert_shows(page, {"A": 0.4})
    press(page, "Add another query")
    drop(page, "next.csv", "id,score,updated\nB,0.6,2025-11-02")
    assert_shows(page, {"B": 0.3})
    expect(page.locator("#how summary")).to_contain_text("as of 1 Jan 2026")
    set_option(page, "now", "soon")
    expect(page.locator("#read-now-note")).to_contain_text("not a date")
    page.keyboard.press("Escape")
    press(page, "Count from today")
    assert shown(page)["B"] < 0.3


def test_a_question_names_its_columns(page):
    paste_text(page, "id,first_score,second_score,age\nA,0.9,0.1,0")
    expect(page.locator("#question")).to_be_in_viewport()
    expect(page.locator("#question button")).to_contain_text(["first_score", "second_score"])


def test_an_error_shows_where_the_user_is_looking(page):
    page.set_viewport_size({"width": 1366, "height": 768})
    for give in paste_text, lambda page, text: drop(page, "bad.csv", text):
        paste_text(page, HEAD + "A,0.5,1\n" * 50)
        page.locator(ROWS).last.scroll_into_view_if_needed()
        give(page, f"{HEAD}A,high,0")
        expect(page.locator("#reading .problem")).to_be_in_viewport()
    page.set_viewport_size({"width": 360, "height": 640})
    paste_text(page, f"{HEAD}A,low,0")
    expect(page.locator("#sources .error").first).to_be_in_viewport()


def test_a_large_input_shows_progress_and_can_be_cancelled(page):
    paste_text(page, f"{HEAD}A,0.9,0")
    hit = "Hit(id={0}, score=0.5, payload={{'updated': '2025-01-01', 'tags': ['a', {{'n': {0}}}]}})"
    choose_file(page, "large.txt", f"[{', '.join(map(hit.format, range(200_000)))}]")
    expect(page.locator("#progress-reading")).not_to_have_js_property("value", 0)
    press(page, "Cancel")
    expect(page.locator("#warnings")).to_contain_text("large.txt was not opened")
    expect(page.locator("#paste")).to_have_value(f"{HEAD}A,0.9,0")
    row(page, "A").get_by_label("Remove").click()
    expect(page.locator("#warnings")).to_be_empty()
