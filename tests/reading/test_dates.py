import subprocess
import sys

import pytest

from freshness import Exponential, Linear
from freshness.errors import Question
from tests.reading.support import reading, refusal, results

JAN_31 = "2026-01-31T00:00Z"


def table(*dates):
    return "score\tdate\n" + "".join(f"0.5\t{date}\n" for date in dates)


def factors(text, decay=None, **options):
    return results(text, **{"now": JAN_31} | options).rank("", decay or Exponential(30)).factors


@pytest.mark.parametrize(
    "date",
    [
        "2026-01-01",
        "2026-01-01T00:00:00",
        "2026-01-01T05:30:00+05:30",
        "2026-01-01 00:00:00.000000000+00",
        "2026-01-01 00:00:00 UTC",
        "2026-01-01T01:00+01:00[Europe/Paris]",
        "2026-1-1",
        "2026/01/01",
        "2026.01.01",
        "20260101",
        "20260101000000",
        "20260101T000000Z",
        "2026",
        "2026-01",
        "1767225600",
        "1767225600.0",
        "1,767,225,600",
        "1767225600000",
        "1767225600000000",
        "1767225600000000000",
        "1.7672256e+18",
        "46023",
        "1 January 2026",
        "Jan 1st, 2026",
        "January 2026",
        "01-Jan-26",
        "Wed, 31 Dec 2025 19:00:00 -0500",
        "Wed, 31 Dec 2025 19:00:00 EST",
        "Thu Jan 01 2026 01:00:00 GMT+0100 (Central European Standard Time)",
        "1/1/26",
        "01.01.2026 00:00",
        "1/1/2026 12:00 AM",
    ],
)
def test_one_moment_however_it_is_written(date):
    assert factors(table(date)) == [0.5]
    assert factors(table("2026-01-31", date)) == [1, 0.5]


@pytest.mark.parametrize(
    "date", ["Jan 5", "may", "31/02/2025", "540", "1.76723E+12", "1 Jan 2026 10:00 XYZ", "true"]
)
def test_what_is_not_surely_a_date_is_a_bad_cell(date):
    assert f"Row 3, date: {date!r}" in str(refusal(table("2025-01-01", date)))


def test_day_or_month_first_is_decided_for_the_whole_column():
    assert results(table("01/12/2025", "31/12/2025")).ages == [31, 1]
    assert results(table("12/01/2025", "12/31/2025")).ages == [31, 1]
    assert results(table("2025/12/01", "31/12/2025")).ages == [31, 1]
    assert reading(table("01/12/2025", "31/12/2025")).used["date_format"] == "day-first"


@pytest.mark.parametrize("dates", [["01/12/2025"], ["01/12/2025", "13/01/2025", "01/13/2025"]])
def test_an_undecided_order_raises_a_question(dates):
    question = refusal(table(*dates))
    assert isinstance(question, Question)
    assert (question.option, list(question.choices)) == (
        "date_format",
        ["day-first", "month-first"],
    )


def test_a_stated_format_is_obeyed():
    assert results(table("01/12/2025"), date_format="day-first").ages == [31]
    assert results(table("25|12|01"), date_format="%y|%m|%d").ages == [31]
    assert results(table("86400000"), date_format="milliseconds", now="1970-01-03").ages == [1]
    assert "'31/12/2025'" in str(refusal(table("31/12/2025"), date_format="month-first"))
    assert refusal(table("2025-01-01"), date_format="dd/mm").option == "date_format"


def test_a_placeholder_or_a_blank_is_undated():
    dates = table("1767139200", "0", "", "N/A", "0001-01-01T00:00:00Z", "1970-01-01")
    assert results(dates).ages == [1, None, None, None, None, None]


def test_a_far_future_date_has_factor_one_and_a_notice():
    ranking = results(table("9999-12-31", "2025-12-02")).rank("", Exponential(30))
    assert ranking.factors == [1, 0.5]
    assert "future" in [notice.kind for notice in ranking.notices]


def test_an_undated_row_is_kept_and_does_not_count_as_newest():
    first, second = results("id,score,age\nA,.8,\nB,.8,7").rank("", Exponential(30))
    assert (first.item, round(first.adjusted, 4), second.age_days) == (1, 0.6805, None)


def test_clock_skew_does_not_inflate():
    assert results("id,score,age\nA,.5,-30").rank("", Exponential(30)).adjusted == [0.5]


def test_ages_keep_their_units_and_fractions():
    assert factors("score,age\n1,3.5\n1,84h", Linear("168h")) == [0.5, 0.5]
    for text in ("score,age\n1,59min", "score,Age (minutes)\n1,59", table("2026-01-30T23:01Z")):
        assert factors(text, Exponential("1h")) == [pytest.approx(0.5058, abs=1e-4)]
    assert "'6m'" in str(refusal("score,age\n1,6m"))
    assert "unclear" in str(refusal("score,age (m)\n1,6"))


def test_cosine_distances_once_their_kind_is_stated():
    found = results("id,distance,age\nA,.1,10\nB,.8,10", score_kind="cosine-distance")
    assert found.rank("", Exponential(30)).adjusted == pytest.approx([0.7143, 0.1587], abs=1e-4)


def test_each_row_takes_the_first_date_it_has():
    text = (
        "score,ingested_at,created_at,published_at,updated_at,updated_by,expires_at\n"
        "1,2026-01-01,2025-12-01,2025-12-11,2025-12-21,Ann,2027-01-01\n"
        "1,2026-01-01,2025-12-01,2025-12-11,,Bob,\n1,2026-01-01,2025-12-01,,,,\n1,2026-01-01,,,,,\n"
    )
    assert results(text).ages == [11, 21, 31, None]
    assert results(text, date_field="published_at, ingested_at").ages == [21, 21, 0, 0]


def test_an_ingestion_time_is_the_last_resort_and_is_announced():
    found = reading("score,indexed_at\n1,2025-12-31\n1,2025-12-30")
    assert found.results.ages == [1, 2]
    assert "ingestion" in found.notices[0]


def test_equal_ages_are_pointed_out():
    text = "score,created_at,published_at\n1,2025-12-31,2025-12-01\n1,2025-12-31,2025-12-21"
    assert reading(text).used["date_field"] == "published_at,created_at"
    assert not reading(text).notices
    (notice,) = reading(text, date_field="created_at").notices
    assert "All ages from created_at are equal" in notice
    assert "published_at (2 rows, 11 days to 31 days old)" in notice


def test_a_wrong_date_field_names_the_fields_that_exist():
    error = refusal(table("2025-01-01"), date_field="modified")
    assert str(error) == "No row has 'modified'. Fields found: score, date"
    assert "Fields found: title, score" in str(refusal("title,score\nA,0.5"))


def test_numbers_under_names_that_only_resemble_dates_are_not_dates():
    text = (
        "score,publisher_id,update_count,file_size,year,date\n1,45000,45000,45000,2020,2025-12-31"
    )
    found = reading(text)
    assert (found.used["date_field"], found.date_paths) == ("date", ["date", "year"])
    assert list(refusal("score,start_date,review_date\n1,2025-12-31,2025-01-01").choices)


def test_dates_under_unknown_names():
    assert results("score,stand\n1,2025-12-31").ages == [1]
    assert list(refusal("score,a,b\n1,2025-12-31,2025-01-01").choices) == ["a", "b"]


def test_a_rows_query_time_comes_before_now():
    assert results("score,date,query_time\n1,2025-12-01,2025-12-03\n1,2025-12-01,").ages == [2, 31]
    assert refusal(table("2025-01-01"), now="soon").option == "now"


def test_a_paste_with_iso_dates_or_epochs_loads_no_other_package():
    code = (
        "import sys, freshness.writing; from freshness.reading import read\n"
        "read('score,date,t\\n1,2025-01-01,1 May 2025\\n1,1767225600,\\n1,,')\n"
        'read("[P(score=1, date=datetime.datetime(2025, 1, 1))]")\n'
        "print({'chardet', 'dateutil', 'openpyxl', 'click', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
