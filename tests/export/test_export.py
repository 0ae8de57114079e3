"""What an export takes from the paste, and what it says. tests/engines runs the exports."""

import ast
import json
import subprocess
import sys
from dataclasses import replace

import pytest

from freshness import Decay, Exponential, FreshnessError, Gaussian, Linear, NoDecay, Policy, Step
from freshness.decay import MODELS
from freshness.errors import Question
from freshness.export import EXPORT_OPTIONS, TARGETS, ExportOptions, export
from freshness.export.formula import CURVES
from freshness.reading import read
from freshness.results import DateField, Layout
from tests.export.support import pasted, previewed

DECAY = Exponential("60d")
ENGINES = ["qdrant", "opensearch", "elasticsearch", "pgvector", "milvus"]
SAME = ExportOptions(engine_score="same")


def test_defaults_without_a_paste():
    used = export("qdrant", DECAY).used
    assert list(used) == [option.name for option in EXPORT_OPTIONS]
    assert (used["date_storage"], used["score_kind"], used["depth"]) == ("iso", "similarity", "50")


@pytest.mark.parametrize(
    ("response", "target", "dates"),
    [
        ("qdrant_query_points.json", "qdrant", "created_at,ts"),
        ("qdrant_query_points.json", "python", "payload.created_at,payload.ts"),
        ("opensearch_search.json", "pgvector", "created_at"),
        ("milvus_cosine.print.txt", "milvus", "ts"),
        ("langchain_with_score.repr.txt", "langchain", "created_at,ts"),
        ("langchain_with_score.repr.txt", "qdrant", "metadata.created_at,metadata.ts"),
        ("langchain_with_score.repr.txt", "pgvector", "cmetadata.created_at,cmetadata.ts"),
        ("langchain_with_score.repr.txt", "milvus", "created_at,ts"),
        ("llamaindex_nodes.json", "llamaindex", "created_at,ts"),
        ("llamaindex_nodes.json", "qdrant", "created_at,ts"),
        ("llamaindex_nodes.json", "opensearch", "metadata.created_at,metadata.ts"),
        ("llamaindex_nodes.json", "pgvector", "metadata_.created_at,metadata_.ts"),
        ("haystack_to_dict.json", "qdrant", "meta.created_at,meta.ts"),
        ("haystack_to_dict.json", "pgvector", "meta.created_at,meta.ts"),
        ("clients/haystack_nested.txt", "opensearch", "updated_at"),
        ("constructed_pinecone_query.json", "langchain", "created_at,ts"),
        ("chunked/qdrant_groups.json", "qdrant", "metadata.updated_at,metadata.created_at"),
        ("chunked/qdrant_groups.json", "langchain", "updated_at,created_at"),
    ],
)
def test_pasted_paths_become_the_targets_own(response, target, dates):
    results = pasted(response)
    results.scores = list(map(abs, results.scores))  # which any engine can report
    assert export(target, DECAY, SAME, results).used["date_field"] == dates


def test_a_wrapper_of_unknown_origin_is_asked_about():
    results = pasted("constructed_pinecone_query.json")
    with pytest.raises(Question) as asked:
        export("qdrant", DECAY, results=results)
    assert (asked.value.option, list(asked.value.choices)) == (
        "stored_under",
        ["none", "meta", "metadata"],
    )
    policy = Policy(DECAY, {"title=FAQ": NoDecay()})
    done = export("qdrant", policy, ExportOptions(stored_under="meta"), results)
    assert '"key": "meta.title"' in done.text
    assert '"datetime_key": "meta.created_at"' in done.text


@pytest.mark.parametrize("target", TARGETS)
def test_a_typed_field_keeps_its_pasted_storage(target):
    results = pasted("qdrant_query_points.json")
    done = export(target, DECAY, replace(SAME, date_field="payload.ts"), results)
    assert done.used["date_storage"] == "seconds"


def test_the_pasted_evergreen_rule_travels():
    results = pasted("qdrant_query_points.json", evergreen="payload.title=Undated FAQ")
    assert export("qdrant", DECAY, results=results).used["evergreen"] == "title=Undated FAQ"


def test_the_depth_is_that_of_the_longest_query():
    results = replace(previewed(*[(0.5, 1)] * 5), queries={"a": [0, 1], "b": [2, 3, 4]})
    assert export("qdrant", DECAY, results=results).used["depth"] == "3"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (ExportOptions(depth="7"), "deeper list"),
        (ExportOptions(depth="2"), "will be missing"),
        (ExportOptions(now="2026-01-01"), "pinned"),
        (ExportOptions(date_field="edited"), "did not use 'edited'"),
        (
            ExportOptions(evergreen="faq", field_types="faq=bool"),
            "not the one that the preview used",
        ),
        (ExportOptions(score_kind="cosine-distance"), "not cosine-distance"),
    ],
)
def test_what_departs_from_the_preview_is_noted(options, words):
    results, decay = pasted("qdrant_query_points.json"), Exponential("1y")
    usual = export("qdrant", decay, ExportOptions(depth=" 6 ", now=""), results).notes
    assert ["shards" in note for note in usual] == [True]
    (note,) = set(export("qdrant", decay, options, results).notes) - set(usual)
    assert words in note


@pytest.mark.parametrize("target", TARGETS)
def test_what_was_changed_in_the_preview_is_said_to_be_left_out(target):
    assert export(target, DECAY).left_out == []
    said = export(target, DECAY, changed={"now", "age", "score", "evergreen"}).left_out
    starts = ["The preview's pinned", "Ages edited", "Scores edited", "Evergreen marks made"]
    assert list(map(str.startswith, said, starts)) == [True] * 4
    assert export(target, DECAY, ExportOptions(now="2026-01-01"), changed={"now"}).left_out == []


def test_a_query_time_travels_only_where_hits_bring_it():
    results = pasted("parking/longmemeval_dates.jsonl", now=None)
    iso = ExportOptions(date_storage="iso")
    assert 'query_time="question_date"' in export("python", DECAY, results=results).text
    for target in "qdrant", "langchain", "javascript":
        assert "query time" in export(target, DECAY, iso, results).left_out[0]


def test_a_table_of_ages_exports_its_age_field():
    results = read("title,score,age_hours\nOld,0.9,2880\nNew,0.5,0").results
    variables = {"hits": [{"score": 0.9, "age_hours": 2880}, {"score": 0.5, "age_hours": 0}]}
    exec(export("python", DECAY, results=results).text, variables)
    assert [hit.adjusted for hit in variables["ranking"]] == [0.5, 0.225]
    assert 'age="age_hours"' in export("haystack", DECAY, results=results).text
    assert "taken to be created_at" in export("qdrant", DECAY, results=results).notes[0]


def test_a_day_order_that_the_paste_proved_is_passed_on():
    results = read("id,score,date\na,0.9,31/12/2025\nb,0.5,01/02/2025").results
    variables = {"hits": [{"score": 1, "date": "01/11/2025"}]}
    exec(export("python", DECAY, ExportOptions(now="2025-12-31"), results).text, variables)
    assert variables["ranking"][0].factor == 0.5


@pytest.mark.parametrize(
    ("policy", "target", "words"),
    [
        (Policy(DECAY, versions="page"), "qdrant", "only by dropping hits"),
        (Policy(DECAY, versions="page"), "opensearch", "only by dropping hits"),
        (Policy(DECAY, outdated="valid"), "pgvector", "marks or dates"),
        (Policy(DECAY, {"a=b": Linear("1y", blend=0.5)}), "opensearch", "one blend"),
        (Policy(DECAY, {f"a={n}": DECAY for n in range(500)}), "qdrant", "20 rules"),
    ],
    ids=range(5),
)
def test_what_an_engine_cannot_do_of_a_policy_is_left_to_python(policy, target, words):
    done = export(target, policy)
    assert not done.native
    assert words in done.notes[0]
    assert done.imports_library


def test_epochs_that_are_stored_as_text_are_left_to_python():
    points = [{"id": 1, "score": 0.9, "payload": {"created_at": "1766016000"}}]
    done = export("qdrant", DECAY, results=read(json.dumps({"points": points})).results)
    assert not done.native


def test_the_age_at_which_float32_gives_out_is_noted():
    assert "about 110 days" in export("qdrant", Exponential("1d")).notes[-1]
    assert "float32" not in str(export("qdrant", Exponential("1d", floor=0.1)).notes)


def test_only_scores_that_really_vanish_force_the_fallback():
    def native(decay, *rows, target="qdrant"):
        return export(target, decay, results=previewed(*rows)).native

    assert native(Exponential("1d"), (0.9, 100), (0.8, None), (-0.2, 900))
    assert not native(Exponential("1d"), (0.9, 120))
    assert native(Exponential("1d"), (0.9, 120), target="pgvector")
    assert native(Exponential("1d", floor=0.1), (0.9, 120))
    assert native(Exponential("1d", blend=0.1), (0.9, 120))
    assert not native(Exponential("1d", undated="1y"), (0.9, 1), (0.8, None))
    assert not native(Linear("1d"), (1e-40, 0), (0.9, 120))


@pytest.mark.parametrize(
    ("decay", "row", "words"),
    [
        (Exponential("1y", floor=0.1, blend=0.5), (0.9, 1), "a floor, or for a blend"),
        (Linear("1y"), (0.9, 1), "linear model"),
        (Gaussian("1y", undated="fresh"), (0.9, 1), "undated"),
        (Exponential("1y"), (-0.9, 1), "negative scores"),
        (Exponential("1y"), (0.9, None), "undated hits"),
    ],
)
def test_the_fallback_says_which_part_is_lacking(decay, row, words):
    done = export("milvus", decay, results=previewed((0.5, 2), row))
    assert (done.native, done.body) == (False, None)
    assert words in done.notes[0]
    assert f"decay = {decay!r}" in done.text


def test_built_in_curves_are_used_where_exact():
    assert "exp_decay" in export("qdrant", DECAY).text
    assert "gauss_decay" in export("qdrant", Gaussian("1y")).text
    assert '"linear"' in export("opensearch", Linear("1y")).text
    assert "script" not in export("elasticsearch", Exponential("1y", floor=0.1, blend=0.2)).text


def test_every_model_has_a_formula():
    ours = {model for model in MODELS.values() if model.__module__ == "freshness.decay"}
    assert ours == set(CURVES)


@pytest.mark.parametrize("target", ENGINES)
def test_a_model_without_a_formula_falls_back(target, monkeypatch):
    monkeypatch.delitem(CURVES, Gaussian)
    done = export(target, Gaussian("1y"))
    assert not done.native
    assert "no formula for the gaussian model" in done.notes[0]


@pytest.mark.parametrize("target", ENGINES)
@pytest.mark.parametrize("decay", [Exponential(1e300), Step(1e-300)], ids=["long", "short"])
def test_extreme_durations_fall_back(target, decay):
    assert not export(target, decay, ExportOptions(date_storage="seconds")).native


@pytest.mark.parametrize("target", sorted(TARGETS.keys() - {"javascript"}))  # Node runs that one
@pytest.mark.parametrize("option", ["collection", "vector_field", "score_field"])
def test_other_names_stay_text(target, option):
    name = 'a"\'\n); danger() # \\ """'
    options = ExportOptions(date_storage="seconds", **{option: name})
    done = export(target, Decay.from_dict({"half_life": "1y"}), options)
    if done.language == "python":
        names = {node.id for node in ast.walk(ast.parse(done.text)) if isinstance(node, ast.Name)}
        assert "danger" not in names
    elif done.language == "sql" and option != "score_field":
        assert 'U&"a""\'\\+00000A); danger() # \\+00005C """""""' in done.text


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("depth", "0"),
        ("depth", "1.5"),
        ("depth", "9" * 5000),
        ("date_field", ","),
        ("date_storage", "other"),
        ("score_kind", "near"),
        ("evergreen", "=faq"),
        ("now", "soon"),
        ("search", "any"),
        ("field_types", "pinned"),
        ("field_types", "unused=bool"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_options_are_named(option, value):
    with pytest.raises(FreshnessError) as caught:
        export("qdrant", DECAY, ExportOptions(**{option: value}))
    assert caught.value.option == option


def test_dates_that_only_the_reader_understands_are_asked_about():
    results = previewed((0.9, 1), layout=Layout(dates=(DateField("day", "other"),)))
    with pytest.raises(FreshnessError, match="How is it stored") as caught:
        export("pgvector", DECAY, results=results)
    assert caught.value.option == "date_storage"
    assert export("pgvector", DECAY, ExportOptions(date_storage="iso"), results).native


def test_exporting_needs_only_the_standard_library():
    code = (
        "import sys; before = set(sys.modules); import freshness.export;"
        "print({n.split('.')[0] for n in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "{'freshness'}\n"


@pytest.mark.parametrize(
    "rows", ["Old,2y,0.9\nNew,1d,0.8", "Old,2024-01-01,0.9\nNew,2026-01-01,0.8"]
)
def test_rows_with_no_header_lend_no_field_names(rows):
    done = export("python", Exponential("60d"), results=read(rows).results)
    assert 'score="score", date="created_at"' in done.text
    assert "taken to be created_at" in done.notes[0]
