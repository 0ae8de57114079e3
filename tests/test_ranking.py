"""`rerank`: the caller's objects, their fields and their dates."""

import copy
import subprocess
import sys
import time
from collections import defaultdict
from datetime import UTC, date, datetime
from types import SimpleNamespace

import pandas
import pytest

from freshness import Exponential, FreshnessError, rerank

MONTH = Exponential("30d")
NOW = "2026-01-31T00:00Z"
NEW_YEAR = [
    "2026-01-01",
    "2026-01-01T00:00:00",
    "2026-01-01T05:30:00+05:30",
    "2026-01-01 00:00:00+00",
    "2026-01-01T00:00:00.000000000Z",
    "1767225600",
    1767225600,
    1767225600.0,
    1767225600000,
    1767225600000000,
    1767225600000000000,
    date(2026, 1, 1),
    datetime(2026, 1, 1),
    datetime(2026, 1, 1, tzinfo=UTC),
]


def dated(*dates, **options):
    hits = [{"score": 1, "at": at} for at in dates]
    return rerank(hits, MONTH, date="at", **{"now": NOW} | options)


@pytest.mark.parametrize("value", NEW_YEAR)
def test_each_kind_of_date(value):
    assert dated(value).factors == [0.5]


def test_kinds_of_date_mixed():
    assert dated(*NEW_YEAR).factors == [0.5] * len(NEW_YEAR)


def test_the_local_zone_plays_no_part(monkeypatch):
    monkeypatch.setenv("TZ", "XXX-9")
    time.tzset()
    try:
        assert dated("2026-01-01T00:00:00", datetime(2026, 1, 1)).factors == [0.5, 0.5]
    finally:
        monkeypatch.undo()
        time.tzset()


def test_an_epoch_string_is_not_taken_for_a_compact_date():
    assert dated("1701011200000").ages == dated(1701011200).ages


@pytest.mark.parametrize(
    "blank",
    [0, "", None, float("nan"), pandas.NA, pandas.NaT, "0001-01-01T00:00:00Z", "1970-01-01"],
)
def test_placeholders_are_undated(blank):
    for real in (1767225600, "2026-01-01"):
        ranking = dated(blank, real)
        assert [hit.age_days for hit in ranking] == [30, None]
        assert "undated" in [notice.kind for notice in ranking.notices]


@pytest.mark.parametrize("value", ["9999-12-31", 253402214400, 32503593600])
def test_far_future(value):
    ranking = dated(value, 1767225600)
    assert (ranking[0].factor, ranking[0].age_days) == (1, 0)
    assert "future" in [notice.kind for notice in ranking.notices]


def test_milliseconds_in_the_seventies_follow_their_column():
    assert dated(31536000000, 1767225600000, 1767225600000).ages[0] == dated("1971-01-01").ages[0]


@pytest.mark.parametrize(
    ("dates", "message"),
    [(["2026-01-01", "last week"], "Row 2, at: 'last week'"), ([540, 14], "2 things")],
)
def test_bad_dates(dates, message):
    with pytest.raises(FreshnessError, match=message):
        dated(*dates)


def test_reference_time_is_query_time_then_now_then_the_clock():
    hits = [
        {"score": 1, "at": "2026-01-01", "asked": "2026-01-11"},
        {"score": 1, "at": "2026-01-01"},
    ]
    assert rerank(hits, MONTH, date="at", now=NOW, query_time="asked").ages == [10, 30]
    assert dated(time.time() - 86400, now=None).ages == pytest.approx([1], abs=1e-3)


def test_each_hit_takes_the_first_date_it_has():
    hits = [
        SimpleNamespace(score=0.9, payload={"updated": None, "created": "2026-01-01"}),
        SimpleNamespace(score=0.8, payload={"updated": "2026-01-30", "created": "2020-01-01"}),
        SimpleNamespace(score=0.7, payload=None),
    ]
    ranking = rerank(hits, MONTH, date=["payload.updated", "payload.created"], now=NOW)
    assert ranking.ages == [30, 1, None]
    assert ranking[0].item is hits[1]
    assert ranking[-1].rank == 3
    assert [hit.rank for hit in ranking[1:]] == [2, 3]


def test_callables_tuples_dotted_keys_and_generators():
    pairs = [({"meta.age": "2mo"}, 0.8), ({"meta.age": 0}, 0.3)]
    assert rerank(iter(pairs), MONTH, score="1", age="0.meta.age").items == pairs[::-1]
    assert rerank(pairs, MONTH, score=lambda p: p[1], age=lambda p: 0).items == pairs


def test_hits_are_untouched_so_nothing_decays_twice():
    hits = [defaultdict(list, score=0.8, age=30), defaultdict(list, score=0.1)]
    before = copy.deepcopy(hits)
    once = rerank(hits, MONTH, age="age")
    twice = rerank(once.items, MONTH, age="age")
    assert once[0].adjusted == twice[0].adjusted == 0.4
    assert hits == before


@pytest.mark.parametrize("rule", ["pinned", "type=faq, policy", lambda hit: hit["type"] == "faq"])
def test_evergreen(rule):
    hits = [
        {"score": 0.5, "type": "faq", "pinned": True},
        {"score": 0.8, "type": "news", "pinned": "false", "age": 30},
    ]
    ranking = rerank(hits, MONTH.replace(undated="error"), age="age", evergreen=rule)
    assert [(hit.factor, hit.evergreen) for hit in ranking] == [(1, True), (0.5, False)]


def test_a_wrong_field_names_those_that_exist():
    hits = [SimpleNamespace(score=1, payload={"created_at": "2026-01-01"})]
    with pytest.raises(FreshnessError, match=r"'made'.*score, payload\.created_at"):
        rerank(hits, MONTH, date="made")
    with pytest.raises(FreshnessError, match=r"a score in 'sim'.*payload\.created_at"):
        rerank(hits, MONTH, score="sim", date="payload.created_at")


@pytest.mark.parametrize("score", [float("nan"), float("inf"), None, "high"])
def test_a_bad_score_names_its_row(score):
    with pytest.raises(FreshnessError, match="Row 2"):
        rerank([{"score": 1, "age": 1}, {"score": score, "age": 1}], MONTH, age="age")


def test_no_hits():
    ranking = rerank([], MONTH, date="at")
    assert (ranking.items, ranking.notices) == ([], [])


def test_import_loads_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules); import freshness; "
        "print({n.split('.')[0] for n in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{'freshness'}\n"
