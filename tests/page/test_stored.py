"""Links and sessions.

The literal ones here, and in `version_2/`, were stored by a release: never edit them.
"""

import random
from pathlib import Path

import pytest

from freshness import Exponential, FreshnessError, Policy, Power, Step
from freshness.page import session
from freshness.page.links import open_fragment, to_fragment
from freshness.results import DateField
from tests.page.support import act, drawn, enter, grades, opened, ranked

LINK_1 = (
    "v=1&model=step&cutoff=36h&penalty=0.5&grace=1d&floor=0.1&undated=fresh"
    "&pinned.model=exponential&pinned.half_life=2y&pinned.blend=0.2"
    "&view=export&target=qdrant&metric=RR&tune.model=linear&export.depth=25&query=q2"
    "&documents=query_id,query,id,doc_id,title,score,age_days,evergreen,relevance%0A"
    "q1,First,x,x,Alone,0.1,1.0,,%0A"
    "q2,Second,a%230,a,%27%3DOld,0.8,400.0,,-1%0A"
    "q2,Second,b%230,b,Pinned,0.6,900.0,true,%0A"
    "q2,Second,c%230,c,Undated,0.7,,,2%0A"
    "&qrels=q2%200%20z%201%0Aq2%200%20c%202%0A"
)
VIEW_1 = (
    '{"v": 1, "link": "v=1&model=exponential&half_life=30d", "addresses": ["half_life=1y"], '
    '"form": {"model": "exponential", "half_life": "30 days", "cutoff": "1y", "penalty": "0.3"}, '
    '"query": "b.csv", "page": 0}'
)
DATA_1 = (
    '{"v": 1, "parts": [{"name": "", "text": "id,score,age\\nA,0.9,0", "options": {}, '
    '"edits": []}, {"name": "b.csv", '
    '"base64": "aWQsZGlzdGFuY2UsYWdlCkIsMC4yLDMwCkMsMC41LDAKRCwwLjEsMAo=", '
    '"options": {"score_kind": "cosine-distance"}, "edits": [["remove", 2, null], ["add", -1, 0], '
    '["score", -1, 0.1], ["age", -1, 60.0], ["title", -1, "Mine"], ["evergreen", 0, true], '
    '["grade", 1, 1]]}], "qrels": {"name": "q.qrels", "base64": "Yi5jc3YgMCBCIDIK"}}'
)


def test_a_version_1_link_opens_whole():
    state = opened()
    open_fragment(state, LINK_1)
    assert ranked(state) == {"c#0": 0.7, "b#0": 0.6, "a#0": 0.4}
    assert state.decay == Step("36h", penalty=0.5, grace=1, floor=0.1, undated="fresh")
    assert state.entries.pinned == Policy(Exponential("2y", blend=0.2))
    assert state.place.view == "export"
    assert state.entries.options == {
        "export.target": "qdrant",
        "export.depth": "25",
        "tune.metric": "RR",
        "tune.model": "linear",
    }
    assert not state.warning
    assert state.results.titles[1] == "=Old"
    assert state.results.query_texts == {"q1": "First", "q2": "Second"}
    assert grades(state) == {"q2": {"a": -1, "c": 2, "z": 1}}


def test_a_version_1_session_opens_whole():
    state = opened()
    session.restore(state, VIEW_1, DATA_1, "")
    assert ranked(state) == {"B": 0.8, "C": 0.5, "4": 0.025}
    assert (state.entries.form["half_life"], state.entries.form["cutoff"]) == ("30 days", "1y")
    assert state.results.titles[4] == "Mine"
    assert grades(state) == {"b.csv": {"B": 2, "C": 1}}


def version_2(name):
    return (Path(__file__).parent / "version_2" / name).read_text("utf-8").strip()


def assert_holds_the_version_2_sample(state):
    assert grades(state) == {"price": {"d": 2, "e": 1, "z": 1}}
    assert state.policy == Policy(
        Exponential(30),
        {"meta.kind=news": Exponential(2)},
        versions="meta.page",
        outdated="meta.gone",
        periods=True,
        period_cost=0.5,
    )
    assert state.entries.pinned == Policy(Power(0.04), versions="meta.page")
    assert state.entries.options == {"export.depth": "25"}
    layout = state.results.layout
    assert (layout.score, layout.score_kind) == ("distance", "cosine-distance")
    assert (layout.dates, layout.evergreen) == ((DateField("meta.updated", "iso"),), None)
    act(state, "query", "0")
    assert str(state.ranking.period) == "2024-05-01 to 2024-05-31"
    assert next(iter(ranked(state).items())) == ("b", 0.8)


def test_a_version_2_link_opens_whole():
    state = opened()
    open_fragment(state, version_2("link.txt"))
    assert list(ranked(state).items()) == [("d", 0.4), ("e", 0.35), ("f", 1), ("c", 0.225)]
    assert (state.place.view, state.warning) == ("export", "")
    assert_holds_the_version_2_sample(state)


def test_a_version_2_link_whose_documents_came_from_version_1_opens_as_they_did():
    rows = "".join(f"%0A{name},0.{n},0" for n, name in enumerate("abcdef", 1))
    open_fragment(
        state := opened(), f"v=2&model=none&documents_v=1&documents=id,score,age{rows}&end=1"
    )
    assert list(ranked(state)) == list("fedcba")  # rising scores, which raise no question


def test_a_version_2_session_opens_whole():
    state, records = opened(), (version_2("view.json"), version_2("data.json"))
    visits, _ = session.restore(state, *records, "", "035d85692e6d compare")
    assert ranked(state) == {"G": 0.4}  # the last good result of a paste that cannot be read
    assert (state.box_text, state.place.grading) == ("id,score,age\nG,high,30", True)
    assert_holds_the_version_2_sample(state)
    act(state, "query", "1")
    assert ranked(state) == {"d": 0.4, "e": 0.35, "7": 0.2, "f": 1, "c": 0.225}
    assert state.draft("cell.score", 6).text == "0."
    visits.arrive(state, "3b8fabe0755c compare", "")
    assert ranked(state) == {"1": 0.25}


def test_a_version_1_sessions_edits_follow_their_rows_when_the_text_changes():
    state = opened()
    session.restore(state, VIEW_1, DATA_1, "")
    act(state, "paste", "id,distance,age\nD,0.1,0\nC,0.5,0\nB,0.2,30")
    assert ranked(state) == {"B": 0.8, "C": 0.5, "4": 0.025}


@pytest.mark.parametrize("link", [LINK_1.partition("&qrels")[0], version_2("link.txt")])
def test_a_link_cut_within_its_documents_says_so(link):
    state = opened()
    open_fragment(state, link[: link.index("relevance") + 30])
    assert "cut short" in state.warning


def test_a_field_that_shares_a_name_with_a_links_own_column_travels():
    state, other = opened(), opened()
    act(state, "paste", "id,doc_id,title,score,age\n1,a,Old,0.9,9\n2,b,New,0.5,1")
    act(state, "setting.outdated", "title=Old")
    enter(state, "cell.title", "Renamed", 0)
    open_fragment(other, to_fragment(state, documents=True))
    assert list(ranked(other)) == list(ranked(state)) == ["2", "1"]


def test_a_new_link_wins_over_the_session_but_keeps_its_data():
    state = opened()
    session.restore(state, VIEW_1, DATA_1, "v=1&half_life=60d")
    assert ranked(state)["4"] == 0.05


@pytest.mark.parametrize(("fragment", "days"), [("half_life=1y", 30), ("half_life=2d", 2)])
def test_a_reload_ignores_only_an_address_that_the_session_has_outgrown(fragment, days):
    state = opened()
    session.restore(state, VIEW_1, DATA_1, fragment, reloaded=True)
    state.refresh()
    assert state.decay == Exponential(days)


def test_a_link_keeps_labels_for_documents_that_were_not_retrieved():
    state, other = opened(), opened()
    act(state, "files", files=[("my.qrels", "(unnamed) 0 3 1\n(unnamed) 0 missed 2")])
    open_fragment(other, to_fragment(state, documents=True))
    assert grades(other) == {"": {"3": 1, "missed": 2}}


def test_what_cannot_be_opened_says_so():
    state = opened()
    open_fragment(state, "v=3&half_life=1d")
    assert "newer" in drawn(state)["warnings"]
    state = opened()
    session.restore(state, "{", None, "half_life=1d")
    assert "could not be read" in drawn(state)["warnings"]
    assert state.decay == Exponential(1)


@pytest.mark.parametrize("seed", range(40))
def test_documents_come_back_from_a_link_exactly(seed):
    rng, state = random.Random(seed), opened()
    titles = [
        "=1+1",
        "a, b",
        'say "x"',
        "Total",
        "'",
        "50% & #1",
        "日本語",
        "-3",
        "",
        "{a}",
        "a\tb",
    ]
    for row in range(3):
        enter(state, "cell.title", rng.choice(titles), row)
        enter(state, "cell.score", repr(rng.uniform(-1, 1) * 10 ** -rng.randrange(12)), row)
        enter(state, "cell.age", rng.choice(["", "-2", "0", repr(rng.uniform(0, 900))]), row)
    act(state, "evergreen", row=rng.randrange(3))
    other = opened()
    open_fragment(other, to_fragment(state, documents=True))
    assert list(ranked(other).items()) == list(ranked(state).items())
    assert list(other.results.titles) == state.results.titles


def test_too_many_documents_for_a_link():
    state = opened()
    act(state, "paste", "title,score,age\n" + "A long enough title,0.5,1\n" * 20_000)
    with pytest.raises(FreshnessError, match="too many for a link"):
        to_fragment(state, documents=True)
    assert len(to_fragment(state)) < 100


def test_documents_that_a_link_could_not_open_are_refused():
    state = opened()
    for row in range(3):
        enter(state, "cell.age", "", row)
    with pytest.raises(FreshnessError, match="at least one document with an age"):
        to_fragment(state, documents=True)
