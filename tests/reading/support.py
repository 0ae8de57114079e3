from pathlib import Path

import pytest

from freshness.errors import FreshnessError
from freshness.reading import ReadOptions, read

RESPONSES = Path(__file__).parents[1] / "responses"
NOW = "2026-01-01T00:00:00Z"


def reading(data, **options):
    return read(data, ReadOptions(**{"now": NOW} | options))


def results(data, **options):
    return reading(data, **options).results


def refusal(data, **options):
    with pytest.raises(FreshnessError) as caught:
        reading(data, **options)
    return caught.value


def assert_example(found, queries=1):
    """The worked example's scores and ages, once for each query."""
    assert list(found.scores) == pytest.approx([0.91, 0.87, 0.83] * queries, abs=1e-6)
    assert list(found.ages) == pytest.approx([540, 170, 14] * queries)
    assert len(found.queries) == queries
