"""A value means one thing, to the library as to the reader."""

import enum
import json
import pickle
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy
import pandas
import pytest

from freshness import Exponential, FreshnessError, NoDecay, Policy, rerank
from freshness.errors import Question
from freshness.reading import ReadOptions, read

MONTH = Exponential("30d")
NOW = "2026-01-01"


def library(name, values, **options):
    hits = [{"score": 1, name: value} for value in values]
    return rerank(hits, MONTH, **{name: name, "now": NOW} | options)


def reader(name, values):
    hits = [{"score": 1, name: value} for value in values]
    return read(json.dumps(hits), ReadOptions(now=NOW, **{f"{name}_field": name})).results


@pytest.mark.parametrize(
    ("value", "days"),
    [
        (20251231, 1),
        ("20251231", 1),
        (20251231.0, 1),
        (202512, 31),
        ("202512311200", 0.5),
        (20251231120000, 0.5),
        (2025, 365),
        ("2025", 365),
        ("2025-12", 31),
        ("12/2025", 31),
        ("2025-Q4", 92),
        ("Q4 2025", 92),
        ("Wed, 31 Dec 2025 00:00:00 GMT", 1),
        ("31/12/2025", 1),
        (46022, 1),
        ("3 days ago", 3),
        ("a week ago", 7),
        ("today", 0),
        ("December 31, 2025 1:00 PM (GMT+1)", 0.5),
        ("2025/12/31 (Wed) 12:00", 0.5),
        ("D:20251231210000+09'00'", 0.5),
        ("notes/2025-12-31-fees.md", 1),
        (["2025-12-31"], 1),
        ("N/A", None),
        ("\\N", None),
    ],
)
def test_a_date_is_as_old_to_both(value, days):
    for beside in ("2025-12-02", 1764633600):
        if (value, beside) != (46022, 1764633600):  # among epochs, a number is an epoch
            assert list(library("date", [value, beside]).ages) == [days, 30]
            assert list(reader("date", [value, beside]).ages) == [days, 30]


def test_the_last_second_of_9999_among_epoch_seconds_is_in_the_future_to_both():
    dates = [253402300799, 1764633600, 1767139200]
    assert library("date", dates).ages == reader("date", dates).ages
    assert library("date", dates).factors[0] == 1


@pytest.mark.parametrize(
    "value",
    [
        numpy.int64(20251202),
        numpy.int64(1764633600),
        numpy.float64(1764633600000),
        numpy.datetime64("2025-12-02"),
        numpy.datetime64("2025-12-02T00:00:00", "ns"),
        numpy.str_("2025-12-02"),
        pandas.Timestamp("2025-12-02"),
        pandas.Timestamp("2025-12-02 01:00+01:00"),
        Decimal(1764633600),
    ],
)
def test_dates_in_other_libraries_types(value):
    assert library("date", [value, value]).ages == [30, 30]
    assert library("date", [value, pandas.NaT, numpy.datetime64("NaT", "s")]).ages == [
        30,
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("value", "days"),
    [
        (numpy.timedelta64(30, "D").astype("timedelta64[ns]"), 30),
        (numpy.timedelta64(36, "h"), 1.5),
        (numpy.timedelta64(6, "M"), 180),
        (numpy.timedelta64(2, "Y"), 730),
        (pandas.Timedelta(days=30), 30),
        (timedelta(hours=12), 0.5),
        (numpy.float32(2.5), 2.5),
        ("3 weeks ago", 21),
    ],
)
def test_ages_keep_their_unit(value, days):
    assert library("age", [value, value]).ages == [days, days]
    assert library("age", [value, numpy.timedelta64("NaT", "s"), "-"]).ages == [days, None, None]


def test_a_numpy_duration_as_a_half_life():
    assert Exponential(numpy.timedelta64(6, "M")) == Exponential("6mo")


def test_an_ages_unit_may_be_in_its_name():
    assert rerank([{"score": 1, "age_hours": 36}], MONTH, age="age_hours").ages == [1.5]


@pytest.mark.parametrize(
    "now", ["20260101", 20260101, "2026", "1 Jan 2026", 1767225600000, date(2026, 1, 1)]
)
def test_the_reference_time_is_read_as_any_date_is(now):
    assert library("date", ["2025-12-02"], now=now).ages == [30]


@pytest.mark.parametrize("now", ["soon", "03/04/2026", "", 0, 540])
def test_a_bad_reference_time(now):
    with pytest.raises(FreshnessError, match="reference time"):
        library("date", ["2025-12-02"], now=now)


def test_day_or_month_first_is_asked_and_can_be_answered():
    with pytest.raises(Question):
        library("date", ["02/12/2025"])
    assert library("date", ["02/12/2025"], date_format="day-first").ages == [30]


def marked(rule, *values):
    hits = [{"score": 1, "age": 30, rule.partition("=")[0]: value} for value in values]
    ranking = rerank(hits, MONTH, age="age", evergreen=rule)
    return [factor == 1 for factor in ranking.factors]


@pytest.mark.parametrize(
    "value",
    [
        *["N/A", "-", "\\N", "FALSCH", "Faux", "no", "0", "", " ", None, False, 0, 0.0, []],
        *[pandas.NA, pandas.NaT, float("nan"), numpy.False_, numpy.int64(0), [False]],
    ],
    ids=repr,
)
def test_what_is_blank_or_false_is_no_mark(value):
    assert marked("pinned", value, "WAHR", True, numpy.True_, 1) == [False, True, True, True, True]


class Kind(str, enum.Enum):  # noqa: UP042 (this is the form whose str() is "Kind.FAQ")
    FAQ = "faq"
    NEWS = "news"


@pytest.mark.parametrize(
    ("rule", "value", "other"),
    [
        ("doc_type=faq", "FAQ", "faqs"),
        ("doc_type=FAQ", " faq ", None),
        ("pinned=true", True, False),
        ("pinned=true", "True", "False"),
        ("cat=1", 1.0, 1.5),
        ("cat=1", "1.0", "10"),
        ("cat=1.0", numpy.int64(1), True),
        ("version=1.10", "1.10", "1.1"),
        ("doc_type=faq", Kind.FAQ, Kind.NEWS),
        ("tags=faq", ["help", "FAQ"], ["help", "news"]),
        ("tags=faq", numpy.array(["help", "faq"]), numpy.array([], dtype=str)),
        ("tags=faq", "['help', 'faq']", "['faqs']"),
        ("tags=faq", "{help,faq}", "{}"),
        ('team="Sales, EMEA",hr', "Sales, EMEA", "Sales"),
    ],
)
def test_a_value_matches_however_it_is_typed(rule, value, other):
    assert marked(rule, value, other) == [True, False]


@pytest.mark.parametrize("option", ["evergreen", "query_time"])
def test_a_field_that_no_hit_has_gets_a_notice(option):
    [notice] = library("date", ["2025-12-02"], **{option: "pinnned"}).notices
    assert (notice.kind, notice) == (
        "missing-field",
        "No row has 'pinnned'. Fields found: score, date.",
    )


def test_a_field_that_is_there_but_empty_gets_none():
    hits = [{"score": 1, "meta": {"age": 1, "superseded_by": None}}]
    assert rerank(hits, Policy(MONTH, outdated="superseded_by"), age="meta.age").notices == []


def test_a_rule_that_matches_no_row_lists_the_values_found():
    hits = [{"score": 1, "age": n, "type": kind} for n, kind in enumerate(["FAQs", "news"])]
    by_option = rerank(hits, NoDecay(), age="age", evergreen="type=faq")
    by_rule = rerank(hits, Policy(NoDecay(), {"type=faq": MONTH}), age="age")
    expected = ["'type=faq' matches no row. Values found: FAQs, news."]
    assert by_option.notices == by_rule.notices == expected


def test_a_mark_that_is_really_a_category_is_pointed_out():
    hits = [{"score": 1, "age": n, "type": kind} for n, kind in enumerate(["faq", "news"])]
    [notice] = rerank(hits, NoDecay(), age="age", evergreen="type").notices
    assert "'type' is set on every row" in notice


def test_logits_are_decayed_as_odds():
    hits = [{"score": -1, "age": 0}, {"score": 0, "age": 60}]
    adjusted = rerank(hits, MONTH, age="age", score_kind="logit").adjusted
    assert adjusted == pytest.approx([0.3679, 0.25], abs=1e-4)


def test_ranks_come_from_a_field_or_from_the_order():
    hits = [{"age": 30, "place": 4}, {"age": 0, "place": 0}]
    assert rerank(hits, MONTH, age="age", score_kind="rank").adjusted == [0.5 / 61, 1 / 62]
    by_field = rerank(hits, MONTH, age="age", score="place", score_kind="rank")
    assert by_field.adjusted == [0.5 / 64, 1 / 60]


@pytest.mark.parametrize(("kind", "score"), [("rank", 0.9), ("distance", -2), ("logit", 1000)])
def test_a_score_outside_its_kind_is_refused(kind, score):
    with pytest.raises(FreshnessError, match=f"Row 1, score: {score}"):
        rerank([{"score": score, "age": 1}], MONTH, age="age", score_kind=kind)


def test_hamming_distances_under_a_bounded_kind_get_a_notice():
    hits = [{"score": 3, "age": 1}, {"score": 12, "age": 2}]
    [notice] = rerank(hits, NoDecay(), age="age", score_kind="cosine-distance").notices
    assert "choose the score kind distance" in notice


@pytest.mark.parametrize("first", ["2025-12-02", "2025-12-02T00:00Z"])
def test_an_epoch_among_iso_dates_is_not_taken_for_a_compact_date(first):
    assert (
        library("date", [first, "1701011200000"]).ages[1] == library("date", [1701011200]).ages[0]
    )


def test_a_functions_answer_is_true_or_false_as_python_has_it():
    hits = [{"score": 1, "age": 30, "mark": "no"}, {"score": 1, "age": 30, "mark": ""}]
    assert rerank(hits, MONTH, age="age", evergreen=lambda hit: hit["mark"]).factors == [1, 0.5]


def test_a_data_frame_with_numbered_columns():
    assert rerank(pandas.DataFrame([(0.9, 30)]), MONTH, score="0", age="1").adjusted == [0.45]


def test_a_data_frame():
    frame = pandas.DataFrame(
        {"score": [0.9, 0.8, 0.1], "at": pandas.to_datetime(["2025-12-02", "2026-01-01", None])},
        index=pandas.Index(["old", "new", "undated"], name="id"),
    )
    ranking = rerank(frame, MONTH, date="at", now=datetime(2026, 1, 1, tzinfo=UTC))
    assert [(hit.item["id"], hit.adjusted) for hit in ranking] == [
        ("new", 0.8),
        ("old", 0.45),
        ("undated", 0),
    ]
    assert list(frame.iloc[ranking.order].index) == ["new", "old", "undated"]


@pytest.mark.parametrize(
    ("hits", "setting", "options", "words"),
    [
        ([{"score": 1, "age": 1}], "60d", {}, r'Exponential\("60d"\)'),
        ([], Exponential, {}, "A setting is"),
        (None, MONTH, {}, "as a list"),
        ({"score": 1, "age": 1}, MONTH, {}, "as a list"),
        ([{"score": 1, "age": 1}], MONTH, {"score": 1}, "dotted path"),
        ([{"score": 1, "age": 1}], MONTH, {"query": [0.1]}, "the text"),
        ([{"score": 1, "age": 1}], MONTH, {"one_per_document": True}, "needs document="),
    ],
)
def test_a_wrong_argument_gets_our_own_error(hits, setting, options, words):
    with pytest.raises(FreshnessError, match=words):
        rerank(hits, setting, age="age", **options)


@pytest.mark.parametrize("dates", [["02/12/2025"], ["soon", "later"], [None]])
def test_errors_cross_to_another_process_whole(dates):
    with pytest.raises(FreshnessError) as caught:
        library("date", dates)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy), vars(copy)) == (
        caught.type,
        str(caught.value),
        vars(caught.value),
    )


def test_rankings_and_their_notices_cross_too():
    hits = [{"score": 0.95, "age": 242}, {"score": 0.3, "age": 1}]
    ranking = rerank(hits, Policy(MONTH, versions="page"), age="age")
    remedy = ranking.notices[-1].remedy
    copy = pickle.loads(pickle.dumps(ranking))
    assert (list(copy), copy.notices[-1].remedy) == (list(ranking), remedy)
