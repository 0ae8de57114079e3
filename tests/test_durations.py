import random
from datetime import timedelta

import pytest

from freshness import FreshnessError
from freshness.values.durations import to_days, to_text, to_words


@pytest.mark.parametrize(
    ("value", "days"),
    [
        ("90min", 0.0625),
        ("36h", 1.5),
        ("60d", 60),
        ("2w", 14),
        ("6mo", 180),
        ("1y", 365),
        (" 1.5 Years ", 547.5),
        ("2,297 days", 2297),
        ("45", 45),
        (45, 45),
        (timedelta(hours=6), 0.25),
    ],
)
def test_reads(value, days):
    assert to_days(value) == days


@pytest.mark.parametrize("value", ["6m", "soon", "", "1,5d", "1,500y", "1e999", True, None, "3 ms"])
def test_refuses(value):
    with pytest.raises(FreshnessError):
        to_days(value)


def test_text_reads_back_exactly():
    rng = random.Random(0)
    for days in [10 ** rng.uniform(-6, 6) for _ in range(500)]:
        assert to_days(to_text(days)) == days
    texts = [to_text(days) for days in (0, 0.0625, 1.5, 60, 3650)]
    assert texts == ["0d", "90min", "36h", "60d", "10y"]


def test_words():
    assert [to_words(days) for days in (1 / 24, 1, 60, 2297)] == [
        "60 minutes",
        "1 day",
        "60 days",
        "6.29 years",
    ]
