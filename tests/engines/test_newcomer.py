"""Paste a Qdrant response, export a setting, run it on Qdrant, and get the previewed ranking."""

import json
from pathlib import Path

import pytest

from freshness import NoDecay
from tests.engines.cases import QUERY, Case
from tests.engines.commands import freshness
from tests.engines.qdrant import QdrantEdge

RESPONSES = Path(__file__).parent.parent / "responses"
POINTS = json.loads((RESPONSES / "qdrant_query_points.json").read_text())["points"]


@pytest.fixture(scope="module")
def qdrant(tmp_path_factory):
    engine = QdrantEdge(tmp_path_factory.mktemp("qdrant"))
    yield engine
    engine.close()


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        ("qdrant_query_points.json", "similarity"),
        ("qdrant_query_points.print.txt", "similarity"),
        ("qdrant_euclid.json", "l2"),
    ],
)
@pytest.mark.parametrize(
    ("setting", "native"),
    [
        ("--half-life 60d --now 2026-01-01", True),
        ("--half-life 5y --floor 0.2", True),  # by the clock
        ("--model linear --cutoff 90d --now 2026-01-01", True),
        ("--model step --cutoff 160d --grace 10d --undated fresh --now 2026-01-01", True),
        ("--model gaussian --half-life 1y --blend 0.3 --now 2026-01-01", True),
        ("--half-life 1d --now 2026-01-01", False),
    ],
)
def test_the_export_ranks_as_the_preview(qdrant, response, kind, setting, native):
    payloads, cosines = [p["payload"] for p in POINTS], [p["score"] for p in POINTS]
    qdrant.load(case := Case(NoDecay(), payloads, cosines, {}, kind=kind))
    arguments = [str(RESPONSES / response), *setting.split()]
    arguments += ["--score-kind", kind] if kind == "l2" else []
    preview = [
        (int(row["id"]) - 1, pytest.approx(row["adjusted"], rel=1e-5, abs=1e-37 if native else 0))
        for row in json.loads(freshness("rerank", *arguments, "--format", "json"))["results"]
    ]

    text = freshness("export", "qdrant", *arguments)
    assert ("FormulaQuery" in text) == native
    assert qdrant.run(text, "python", case) == preview

    if native and "--now" in setting:
        body = freshness("export", "qdrant", *arguments, "--format", "json")
        search = json.dumps({"query": QUERY, "limit": 6})
        points = qdrant.send(json.loads(body.replace('"{{search}}"', search)))
        assert list(map(qdrant.pair, points)) == preview
