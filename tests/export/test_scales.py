"""Scores are converted between scales that are known, and otherwise the export asks."""

import json
from types import SimpleNamespace

import pytest

from freshness import Exponential, FreshnessError
from freshness.errors import Question
from freshness.export import ExportOptions, export
from freshness.reading import ReadOptions, read
from freshness.results import DateField, Layout
from tests.export.support import pasted, previewed

DECAY = Exponential("60d")
LUCENE = Layout("_score", dates=(DateField("_source.ts", "seconds"),))
REPORTED = {"cosine": 0.6, "shifted": 0.8, "inverse-l2": 1 / 1.8}  # a cosine of 0.6
REPORTED_DISTANCES = {"cosine-distance": 0.4, "squared-l2": 0.8, "l2": 0.8**0.5}


def asked(target, results, **options):
    with pytest.raises(Question) as question:
        export(target, DECAY, ExportOptions(**options), results)
    return question.value.option, list(question.value.choices)


def test_another_engines_paste_is_asked_about():
    qdrant, opensearch = pasted("qdrant_query_points.json"), pasted("opensearch_search.json")
    assert asked("opensearch", qdrant) == ("engine_score", ["same", "shifted", "inverse-l2"])
    assert asked("qdrant", opensearch) == ("engine_score", ["same", "cosine", "l2"])
    adapters_take = ["same", "cosine", *REPORTED_DISTANCES]
    assert asked("langchain", opensearch) == ("engine_score", adapters_take)
    scales = ["cosine", "shifted", "inverse-l2"]
    assert asked("qdrant", opensearch, engine_score="cosine") == ("pasted_scale", scales)


def test_keyword_scores_are_never_taken_for_cosines():
    results = previewed((14.2, 1), (9.1, 0), layout=LUCENE)
    assert export("opensearch", DECAY, results=results).native
    with pytest.raises(FreshnessError, match=r"9\.1 to 14\.2, are not on a scale"):
        export("qdrant", DECAY, ExportOptions(engine_score="cosine"), results)


def test_fused_scores_in_a_table_go_in_unconverted():
    done = export("opensearch", DECAY, results=previewed((0.032, 1), (0.016, 0)))
    assert done.native
    assert "convert" not in str(done.notes)


@pytest.mark.parametrize(("pasted_scale", "score"), REPORTED.items())
@pytest.mark.parametrize(("engine_score", "reported"), (REPORTED | REPORTED_DISTANCES).items())
def test_each_known_scale_converts_to_each_other(engine_score, reported, pasted_scale, score):
    options = ExportOptions(engine_score=engine_score, pasted_scale=pasted_scale, now="2026-01-01")
    variables = {"hits": [{"score": reported, "ts": 1767225600}]}
    exec(export("python", DECAY, options, previewed((score, 0))).text, variables)
    assert variables["ranking"][0].score == pytest.approx(score)


def test_a_cosine_distance_names_its_own_scale():
    results = pasted("pgvector_psql.csv", score_kind="cosine-distance")
    assert "must report this score: The cosine" in export("qdrant", DECAY, results=results).notes[0]
    assert "2 * hit" in export("opensearch", DECAY, results=results).text


def test_scores_that_a_reranker_gave_are_decayed_in_python():
    points = [
        {"id": 1, "score": 0.5, "payload": {"ts": 1767225600, "relevance": 0.9}},
        {"id": 2, "score": 0.9, "payload": {"ts": 1767225600, "relevance": 0.1}},
    ]
    for reading in ReadOptions(score_field="relevance"), ReadOptions(score_kind="logit"):
        results = read(json.dumps({"points": points}), reading).results
        done = export("qdrant", DECAY, results=results)
        assert not done.native
        variables = {"hits": [SimpleNamespace(**point) for point in points]}
        exec(done.text, variables)
        assert [hit.id - 1 for hit in variables["hits"]] == results.rank("", DECAY).items
