import io
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook

from freshness.errors import Question
from freshness.reading import Skipped
from tests.reading.support import assert_example, reading, refusal, results

CLEAN = "title,age,score\nPricing,540,0.91\nFeatures,170,0.87\nCurrent,14,0.83\n"
TITLES = ["Pricing", "Features", "Current"]
ROWS = CLEAN.partition("\n")[2]

TABLES = {
    "clean": CLEAN,
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "cells from a spreadsheet": CLEAN.replace(",", "\t").replace("\n", "\r\n"),
    "decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'title,age,score\nPricing,540,"0,91"\nFeatures,170,"0,87"\n'
    'Current,14,"0,83"',
    "any header": "SIMILARITY , Document,Age (days)\n.91,Pricing,540\n87%,Features,170\n"
    "8.3E-1,Current,14",
    "no header": ROWS.replace(",", ", "),
    "no header, semicolons": ROWS.replace(",", ";").replace(".", ","),
    "no header, decimal commas": "Pricing, 540, 0,91\nFeatures, 170, 0,87\nCurrent, 14, 0,83",
    "no header, score first": "0.91,Pricing,540\n0.87,Features,170\n0.83,Current,14",
    "no header, dates": "Pricing, 2024-07-10, .91\nFeatures, 15 Jul 2025, .87\n"
    "Current, 2025-12-18, .83",
    "no header, ids": "1,Pricing,540,0.91\n2,Features,170,0.87\n3,Current,14,0.83",
    "spaces": ROWS.replace(",", " "),
    "spaces and a header": CLEAN.replace(",", " "),
    "units in values": "Pricing, 18mo, .91\nFeatures, 170 days ago, .87\nCurrent, 2w, .83",
    "units in the header": "title,age_hours,score\nPricing,12960,.91\nFeatures,4080,.87\n"
    "Current,2w,.83",
    "no header, dates with commas": "Pricing, Jul 10, 2024, .91\nFeatures, July 15, 2025, .87\n"
    "Current, Dec 18, 2025, .83",
    "short headings": CLEAN.replace("title,age,score", "Doc Name,Days Old,Cosine Sim"),
    "an offset table": "".join(f",,{line},\n" for line in CLEAN.splitlines()),
    "Markdown in a fence": "```md\n| title | age | score |\n|:--|--:|:-:|\n"
    "| **Pricing** | 540 | .91 |\n"
    "| Features | 170 | .87 |\n| Current | 14 | .83 |\n```",
    "Markdown without edges": CLEAN.replace(",", " | ").replace("\n", "\n--- | --- | ---\n", 1),
    "a framed table": "+-+--+-+\n|title|age|score|\n+-+--+-+\n"
    + "".join(f"|{line.replace(',', '|')}|\n" for line in ROWS.splitlines())
    + "+-+--+-+",
    "lined up under a rule": CLEAN.replace(",", "   ").replace("\n", "\n──────────\n", 1),
    "a box": "┌──┐\n" + "".join(f"│{line.replace(',', '│')}│\n" for line in CLEAN.splitlines()),
    "a column of JSON": 'title,score,metadata\nPricing,.91,"{""date"": ""2024-07-10""}"\n'
    "Features,.87,{'date': '2025-07-15'}\nCurrent,.83,{'date': '2025-12-18'}",
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_as_people_write_them(name):
    found = results(TABLES[name])
    assert_example(found)
    assert list(found.titles) == TITLES


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("utf-8-sig", "Größe 价格"),
        ("utf-16", "Größe 价格"),
        ("cp1252", "Préférences générales à vérifier"),
        ("cp1251", "Руководство по ценам и тарифам"),
        ("shift_jis", "料金プランのご案内について"),
    ],
)
def test_encodings(encoding, title):
    assert results(CLEAN.replace("Current", title).encode(encoding)).titles[2] == title


def test_a_stated_encoding_is_obeyed():
    data = CLEAN.replace("Current", "é").encode("cp850")
    assert results(data, encoding="cp850").titles[2] == "é"
    assert refusal(data, encoding="utf-8").option == "encoding"
    assert refusal(data, encoding="rot13").option == "encoding"


def test_every_row_left_out_is_accounted_for():
    found = reading(
        "Search scores, January\n\ntitle,age,score\nPricing,540,0.91\n,,\n# check\n"
        "title,age,score\nFeatures,170,0.87\nCurrent,14,0.83\nTotal,724,2.61\nSource: our logs\n"
    )
    assert_example(found.results)
    assert sorted(found.skipped) == [
        Skipped("a comment", [6]),
        Skipped("a note below the table", [11]),
        Skipped("above the table", [1]),
        Skipped("empty", [2, 5]),
        Skipped("the header again", [7]),
        Skipped("totals", [10]),
    ]


def test_a_document_called_total_is_kept():
    assert len(results("title,date,score\nA,2025-01-01,0.5\nTotal,2025-01-02,0.4").ids) == 2
    assert len(results("id,title,age,score\n1,A,3,0.5\n2,Summary,4,0.4\n3,Total,4,0.4").ids) == 3


def test_all_bad_cells_are_reported_at_once():
    error = refusal(
        "title,date,score\nA,soon,0.9\nB,2025-01-01,NaN\nC,2025-02-30,\nD,2025-01-01,0,8"
    )
    assert str(error).splitlines()[0] == "5 things cannot be read:"
    for part in (
        "2, date: 'soon'",
        "3, score: 'NaN'",
        "4, date: '2025-02-30'",
        "4, score: a blank",
    ):
        assert f"Row {part}" in str(error)
    assert "Row 5 has 4 cells, not 3" in str(error)
    assert error.fields == ["title", "date", "score"]


def test_titles_that_start_like_dates():
    assert results("March 2024 notes, 5, .8\n2024-01-05 minutes, 3, .7").ages == [5, 3]


def test_commas_in_a_typed_title():
    assert results("Plans, prices, 540, 0.91\nB, 1, 0.5").titles == ["Plans, prices", "B"]


def test_a_stray_quote_swallows_no_rows():
    assert results('title\tage\tscore\n"Best" guide\t1\t.5\n"B\t2\t.4').titles == [
        '"Best" guide',
        '"B',
    ]
    assert "Row 2" in str(refusal('title,age,score\n"A,1,.5\nB,2,.4\n"C",3,.3'))


def test_psql_with_a_bar_and_a_line_break_in_the_text():
    text = (
        "db=# SELECT title, age, score FROM docs;\n title | age | score \n-------+-----+-------\n"
        " a | b |   3 |   0.5\n one  +|   4 |   0.4\n"
        " two   |     | \n       |   5 |   0.3\n(3 rows)\n"
    )
    assert results(text).titles == ["a | b", "one\ntwo", ""]


def test_json_in_a_cell_does_not_pass_for_a_header():
    text = 'score\tage\tnote\n.5\t3\t{"id": 1, "title": "a", "score": 2, "date": null}'
    assert results(text).scores == [0.5]


def test_thousands_follow_the_decimal_mark_or_raise_a_question():
    assert results('age,score\n"1,540",0.5').ages == [1540]
    assert results("age;score\n1.540;0,5\n1,540;0,4").ages == [1540, 1.54]
    question = refusal("age;score\n1,540;12")
    assert (type(question), question.option) == (Question, "decimal")
    assert results("age;score\n1,540;12", decimal="comma").ages == [1.54]


def test_unnamed_columns_that_could_be_either_way_raise_a_question():
    assert refusal("A, 12.5, 540\nB, 9.1, 14").option == "score_field"
    assert results("A, 12.5, 540\nB, 9.1, 14", score_field="column 2").ages == [540, 14]


@pytest.mark.parametrize("cell", ["2023", "45853", "20250105"])
def test_an_unnamed_number_that_could_be_a_date_is_not_taken_for_an_age(cell):
    text = f"A, {cell}, 0.9"
    assert "could be a date or an age" in str(refusal(text))
    assert results(text, age_field="column 2").ages == [int(cell)]
    assert results(text, date_field="column 2").ages[0] < 1100


def test_row_numbers_are_not_ages():
    assert "No row has a date or an age" in str(refusal("1, A, 0.9\n2, B, 0.8"))
    assert results("A, 1, 0.9\nB, 2, 0.8").ages == [1, 2]


def test_two_columns_called_score_raise_a_question():
    text = "score,score,age\n12,0.9,3"
    assert list(refusal(text).choices) == ["score", "score (2)"]
    assert results(text, score_field="score (2)").scores == [0.9]


@pytest.mark.parametrize("last", ["B 3 0.5", "B;3;0,5"])
def test_a_last_row_with_other_separators_is_no_footnote(last):
    assert "Row 4" in str(refusal(f"{ROWS}{last}".replace(",", "\t", 6)))


def test_a_unit_that_is_not_read_is_never_taken_for_days():
    assert "Row 2, age: 'hours'" in str(refusal("title,age,score\n,hours,-\nA,12,.9"))
    assert "'age_ms' is unclear" in str(refusal("age_ms,score\n12,.9"))


@pytest.mark.parametrize(
    ("cell", "days"),
    [
        ("30 days 12:00:00", 30.5),
        ("1 year 2 mons 3 days", 428),
        ("3 days, 6:00:00.000000", 3.25),
        ("-1 days +18:00:00", -0.25),
        ("-06:00:00", -0.25),
        ("Yesterday", 1),
    ],
)
def test_ages_as_databases_and_people_write_them(cell, days):
    assert results(f"age\tscore\n{cell}\t0.5").ages == [days]


def test_unknown_headings_can_be_named():
    text = CLEAN.replace("title,age,score", "Titel,Alter,Wert")
    error = refusal(text)
    assert (error.option, error.fields) == ("score_field", ["Titel", "Alter", "Wert"])
    assert_example(results(text, score_field="wert", age_field="Alter"))


def test_a_tables_score_is_a_similarity_in_any_order_and_its_distance_never_is():
    assert results("score,age\n0.1,1\n0.5,1\n0.9,1").scores == [0.1, 0.5, 0.9]
    assert refusal("distance,age\n0.9,1\n0.5,1").option == "score_kind"
    assert refusal("bm25_score,dense_score,age\n9,0.5,1").option == "score_field"


def test_queries_labels_and_other_columns():
    found = results(
        "qid,query,doc_id,score,age,relevance,expected_doc,label,embedding\n"
        "a,Price?,1.0,.9,1,2,1;3,news,[0.1]\nb,Plans?,2.0,.8,1,,,news,[0.1]\n"
        "a,Price?,3.0,.7,1,no,1;3,blog,[0.1]\n"
    )
    assert found.queries == {"a": [0, 2], "b": range(1, 2)}
    assert found.query_texts == {"a": "Price?", "b": "Plans?"}
    assert (found.ids, found.grades) == (["1", "2", "3"], [2, None, 0])
    assert found.expected == {"a": ["1", "3"]}
    assert list(found.extra) == ["expected_doc", "label"]


def test_a_label_that_is_a_category_is_no_grade():
    found = results("score,age,label\n.9,1,news\n.8,1,blog")
    assert (found.grades, found.extra) == (None, {"label": ["news", "blog"]})


def test_stored_documents_without_grades_gain_no_columns():
    header = "query_id,query,id,doc_id,title,score,age_days,evergreen,relevance"
    found = results(f"{header}\n,,1,,A,0.5,3,,")
    assert (found.grades, found.extra, found.query_texts) == (None, {}, {})


def test_one_query_typed_in_two_ways():
    text = "query,id,score,age\nprice,a,.9,1\nPrice?,b,.8,1"
    assert results(text).queries == {"price": range(2)}
    assert "'Price?' is read as 'price'" in reading(text).notices[0]
    assert list(results(text.replace(",b,", ",a,")).queries) == ["price", "Price?"]


def test_merged_query_cells_fill_down():
    found = reading("query,score,age\na,.9,1\n,.8,1\nb,.7,1")
    assert found.results.queries == {"a": range(2), "b": range(2, 3)}
    assert "take the one above" in found.notices[0]
    assert len(results("query,score,age\na,.9,1\nb,.7,1", query_field="none").queries) == 1


def test_evergreen_rows_need_no_date():
    assert results("score,age,Evergreen\n.9,,yes\n.8,1,").evergreen == [True, False]
    assert results("score,type\n.9,faq", evergreen="type=faq,policy").evergreen == [True]
    assert refusal(CLEAN, evergreen="pinned").option == "evergreen"


def workbook(**tabs):
    book, file = Workbook(), io.BytesIO()
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    book.save(file)
    return file.getvalue()


CELLS = [
    ["Report"],
    [],
    ["Title", "Updated", "Score"],
    ["Pricing", datetime(2024, 7, 10), 0.91],
    ["Features", 45853, 0.87],
    ["Current", "18 Dec 2025", "0.83"],
]


def test_a_workbook():
    found = reading(workbook(notes=[["Read me"]], hits=CELLS))
    assert_example(found.results)
    assert found.used["sheet"] == "hits"


def test_a_workbook_with_two_tables_raises_a_question():
    data = workbook(one=CELLS[:4], two=CELLS)
    assert list(refusal(data).choices) == ["one", "two"]
    assert_example(results(data, sheet="two"))


def test_another_kind_of_archive():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("hits.csv", CLEAN)
    assert "not a readable xlsx" in str(refusal(file.getvalue()))


def test_two_unnamed_columns_that_could_be_the_age_raise_a_question():
    question = refusal("Guide, 0.91, 540, 60\nNews, 0.83, 14, 60")
    assert (question.option, list(question.choices)) == ("age_field", ["column 3", "column 4"])
    assert list(results("7, Guide, 540, 0.91\n3, News, 14, 0.83").ages) == [540, 14]


def test_null_is_a_query_like_any_other():
    found = results("query,id,score,age\nfoo,a,0.9,1\nnull,b,0.8,1\nNaN,c,0.7,1")
    assert list(found.queries) == ["foo", "null", "NaN"]


def test_front_matter_is_the_hits_own():
    meta = '{"created_at": "2020-01-01", "frontmatter": {"updated": "2025-12-01"}}'
    assert results(f'[{{"score": 0.9, "metadata": {meta}}}]').ages == [31]
