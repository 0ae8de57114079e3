"""Every target's copied text, run on its engine and compared with the library."""

import time
from dataclasses import replace
from importlib import import_module

import pytest

from freshness import Exponential, Gaussian, Linear, NoDecay, Policy, Step
from freshness.export import ExportOptions, export
from freshness.results import DateField, Layout, Results
from freshness.values.dates import to_iso
from tests.engines.cases import DAY, NOW, Case, aged, check, draw, expected, exported

DRAWS = 240  # every other one with a policy
EMBEDDED = ["qdrant.QdrantEdge", "qdrant.QdrantEdgeIndexed", "qdrant.QdrantLocal", "milvus.Milvus"]
IN_PYTHON = [f"frameworks.{name}" for name in ("Python", "LangChain", "LlamaIndex", "Haystack")]
NODE = ["node.Node"]
SERVERS = [
    pytest.param(f"servers.{name}", marks=pytest.mark.server)
    for name in ("OpenSearch", "Elasticsearch", "Postgres")
]
HOSTILE = [
    "it's a date",
    'x"); DROP TABLE documents; --',
    "line\nbreak */ # \"\"\" ''' \\",
    "${now} {0} %s %(x)s $1",
    "d\u00e9j\u00e0 \u202evu\x1b[2J",
    "$score",
    "end\u2028of line `${1}`",
]


@pytest.fixture(scope="module", params=EMBEDDED + SERVERS + NODE + IN_PYTHON)
def engine(request, tmp_path_factory):
    module, name = request.param.split(".")
    opened = getattr(import_module(f"tests.engines.{module}"), name)(tmp_path_factory.mktemp(name))
    yield opened
    opened.close()


def test_random_settings_and_corpora(engine):
    # Milvus can do little, so it gets as many plain draws again. The rest test its fallback.
    cases = [draw(seed, engine.kinds) for seed in range(DRAWS)]
    if engine.target == "milvus":
        cases += [draw(seed, plain=True) for seed in range(DRAWS, 2 * DRAWS)]
    native = []
    for number, case in enumerate(cases):
        try:
            check(engine, case)
        except Exception as error:
            error.add_note(f"Draw {number}: {case.decay!r} {case.dates} {case.evergreen}")
            raise
        if engine.in_python or not engine.ranked_in_python:
            native.append(isinstance(case.decay, Policy))
    assert native.count(False) >= 100
    assert native.count(True) >= 80 or engine.target == "milvus"


def test_the_check_catches_a_wrong_half_life(engine):
    case = aged(Exponential("60d"), (0.9, 60), (0.451, 0), (0.3, 200))
    assert check(engine, case).native
    with pytest.raises(AssertionError):
        check(engine, case, lambda text: text.replace("5184000", "5270400").replace("60d", "61d"))


def test_the_time_is_taken_when_the_query_runs(engine, monkeypatch):
    now = time.time()
    case = replace(aged(Exponential("1y"), (0.9, 365), (0.5, 1), now=now), now=None)
    iso = [{"updated_at": to_iso(document["ts"])} for document in case.documents]
    for one in case, replace(case, documents=iso, dates={"updated_at": "iso"}):
        engine.load(one)
        ranking = expected(engine, one)
        with monkeypatch.context() as last_year:
            last_year.setattr(time, "time", lambda: now - 365 * DAY)
            done = exported(engine, one, ranking)
        assert to_iso(now)[:4] + "-" not in done.text
        (first, _), (second, score) = engine.run(done.text, done.language, one)
        assert (first, second) == (1, 0)
        assert score is None or score == pytest.approx(ranking[1].score / 2, rel=1e-3)


@pytest.mark.parametrize("decay", [Linear("30d"), Step("30d", penalty=0)], ids=str)
def test_hits_at_zero_keep_the_order_of_their_scores(engine, decay):
    case = aged(decay, (0.5, 40), (0.7, None), (0.1, 1), (0.9, 500), (0.6, 31), (0.8, None))
    assert check(engine, case).native or engine.target == "milvus"


@pytest.mark.parametrize("engine", EMBEDDED + SERVERS + IN_PYTHON, indirect=True)
@pytest.mark.parametrize("decay", [Exponential("1h"), Gaussian("1d")], ids=str)
def test_previewed_scores_that_underflow_are_ranked_in_python(engine, decay):
    done = check(engine, aged(decay, (0.9, 200), (0.5, 100), (0.1, 0)))
    assert engine.in_python or (not done.native and "too small" in done.notes[0])


@pytest.mark.parametrize("engine", EMBEDDED + SERVERS, indirect=True)
@pytest.mark.parametrize("source", ["raw", "shifted"])
def test_a_paste_from_an_engine_with_another_scale(engine, source):
    # Cosine 0.9 aged 20 days beats a new 0.6, and loses to it on the (1 + cos) / 2 scale.
    case = aged(Exponential("60d"), (0.9, 20), (0.6, 0))
    scores, layout = [0.9, 0.6], Layout("score", dates=(DateField("payload.ts", "seconds"),))
    if source == "shifted":
        scores, layout = [0.95, 0.8], Layout("_score", dates=(DateField("_source.ts", "seconds"),))
    results = Results(["0", "1"], ["", ""], scores, [20, 0], {"": range(2)}, layout=layout)
    preview = results.rank("", case.decay)
    assert preview.items == ([0, 1] if source == "raw" else [1, 0])
    engine.load(case)
    reported = "shifted" if engine.target.endswith("search") else "cosine"
    pasted = "cosine" if source == "raw" else "shifted"
    options = ExportOptions(now=str(NOW), engine_score=reported, pasted_scale=pasted)
    done = export(engine.target, case.decay, options, results)
    assert engine.run(done.text, done.language, case) == [
        (hit.item, pytest.approx(hit.adjusted, rel=1e-5)) for hit in preview
    ]


@pytest.mark.parametrize("engine", ["milvus.Milvus"], indirect=True)
@pytest.mark.parametrize(
    "surprise", [[(-0.2, 300), (-0.25, 1)], [(0.9, NOW / DAY), (0.1, 1)]], ids=["negative", "zero"]
)
def test_milvus_copes_with_hits_that_the_preview_lacked(engine, surprise):
    decay = Exponential("50y" if surprise[0][0] > 0 else "60d")
    done = check(engine, aged(decay, (0.9, 200), (0.5, 1)))
    assert done.native
    engine.load(case := aged(decay, *surprise))
    assert [row for row, _ in engine.run(done.text, "python", case)] == [1, 0]


@pytest.mark.parametrize("engine", ["qdrant.QdrantEdge", "milvus.Milvus"], indirect=True)
def test_distances_taken_for_similarities_stop_a_ranking_in_python(engine):
    case = aged(Exponential("60d"), (0.9, 1), (0.5, 1), kind=engine.kinds[1])
    engine.load(case)
    done = export(engine.target, case.decay, ExportOptions(date_field="ts", rank_in="python"))
    assert "Euclidean" in str(done.notes)
    with pytest.raises(ValueError, match="score_kind"):
        engine.run(done.text, done.language, case)


def test_undated_set_to_error_stops_the_query(engine):
    decay = Exponential("60d", undated="error")
    case = aged(decay, (0.9, 200), (0.5, 1))
    done = check(engine, case)
    engine.load(aged(decay, (0.9, 200), (0.5, None)))
    # Qdrant edge stops too, but reports only that the operation was cancelled.
    with pytest.raises(Exception, match=r"no date|\bts\b|cancelled"):
        engine.run(done.text, done.language, case)


@pytest.mark.parametrize("previewed", [True, False])
@pytest.mark.parametrize("setting", [Exponential("60d"), Step("9d", undated="fresh")], ids=str)
def test_hits_of_which_none_has_a_date_stop_the_query(engine, setting, previewed):
    case = aged(setting, (0.9, 200), (0.5, 1), previewed=previewed)
    iso = [{"updated_at": to_iso(document["ts"])} for document in case.documents]
    for one in case, replace(case, documents=iso, dates={"updated_at": "iso"}):
        done = check(engine, one)
        engine.load(replace(one, documents=[{"level": 1}, {"level": 2}]))
        with pytest.raises(Exception, match=f"No (hit|row) has a date.*{next(iter(one.dates))}"):
            engine.run(done.text, done.language, one)


def test_evergreen_hits_need_no_date(engine):
    case = aged(Exponential("60d"), (0.9, 200), (0.5, 1), evergreen="doc_type=faq", previewed=False)
    done = check(engine, case)
    engine.load(replace(case, documents=[{"doc_type": "faq"}, {"doc_type": "FAQ"}]))
    assert [row for row, _ in engine.run(done.text, done.language, case)] == [0, 1]
    engine.load(replace(case, documents=[{"doc_type": "faq"}, {"doc_type": "news"}]))
    with pytest.raises(Exception, match="has a date"):
        engine.run(done.text, done.language, case)


def test_a_policy_worked_by_hand(engine):
    rules = {"doc_type=news": Exponential("3d"), "doc_type=faq": NoDecay()}
    policy = Policy(Exponential("60d"), rules, outdated="superseded_by")
    case = aged(policy, (0.95, 0), (0.9, 6), (0.8, 60), (0.5, 900), (0.7, 60))
    more = [{"superseded_by": "4"}, {"doc_type": "News"}, {}, {"doc_type": "faq"}, {}]
    more[3]["superseded_by"] = "4"
    case.documents = [a | b for a, b in zip(case.documents, more, strict=True)]
    done = check(engine, case)
    assert done.native or engine.target == "milvus"
    # 0.5, 0.8 / 2, 0.7 / 2 and 0.9 / 4, and then the best match, which is outdated.
    assert [row for row, _ in engine.run(done.text, done.language, case)] == [3, 2, 4, 1, 0]


@pytest.mark.parametrize("name", HOSTILE, ids=range(len(HOSTILE)))
def test_hostile_names_and_values_stay_text(engine, name):
    mark, value = f"{name} mark", " ".join(f"{name} value".splitlines())
    old, new = to_iso(NOW - 300 * DAY), to_iso(NOW - DAY)
    documents = [{name: old, mark: "x"}, {name: old, mark: value}, {name: new}]
    case = Case(Exponential("60d"), documents, [0.9, 0.8, 0.7], {name: "iso"}, depth=3)
    check(engine, case)
    quoted = '"' + value.replace('"', '""') + '"'
    for one in (
        replace(case, evergreen=f"{mark}={quoted}"),
        replace(case, decay=Policy(case.decay, {f"{mark}={quoted}": NoDecay()}, periods=True)),
    ):
        done = check(engine, one)
        assert [row for row, _ in engine.run(done.text, done.language, one)] == [1, 2, 0]
        assert done.text.replace("\n", "").isprintable()
