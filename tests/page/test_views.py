"""Actions and views, under plain Python."""

import json
import random
from html.parser import HTMLParser

import pytest

from freshness import Decay
from freshness.decay import MODELS
from freshness.markup import join
from freshness.page import session, slider
from freshness.page.cells import number
from freshness.page.links import open_fragment, to_fragment
from freshness.page.visits import Visits
from tests.page.support import act, drawn, enter, grades, opened, ranked

MARKUP = "\"'><blink onclick=x>"
FIELDS = ["half_life", "cutoff", "penalty", "cost", "onset"]
FIELDS += ["versions", "outdated", "periods", "period_cost"]


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.ids = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names |= {tag, *dict(attrs)}
        self.ids += [value for name, value in attrs if name == "id"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.70605, "0.706"), (0.00177734, "0.001777"), (1.8e-9, "1.8e-9"), (-3.5, "-3.5"), (0, "0")],
)
def test_numbers(value, text):
    assert number(value) == text


@pytest.mark.parametrize("model", ["exponential", "power"])
def test_every_stop_of_the_slider_is_a_value_of_its_own(model):
    axis = MODELS[model].axis
    for stop in range(slider.STOPS + 1):
        assert (
            round(axis.position(slider.value_at(axis, stop / slider.STOPS)) * slider.STOPS) == stop
        )


def test_an_underflowed_score_is_not_shown_as_zero():
    state = opened()
    act(state, "setting.half_life", "1min")
    assert drawn(state)["comparison"].count("&lt;1e-308") == 6
    assert list(ranked(state)) == ["3", "2", "1"]


def test_undated_as_an_error_is_reported_beside_its_field():
    state = opened()
    enter(state, "cell.age", "", 0)
    act(state, "setting.undated", "error")
    assert "Row 1 has no date" in drawn(state)["parameters"]
    act(state, "remove", row=0)
    assert not state.obstacle


def test_equal_ages_offer_the_other_date():
    state = opened()
    rows = "A,0.9,2026-01-01,2020-01-01\nB,0.8,2026-01-01,2025-12-01"
    act(state, "paste", f"id,score,updated_at,published_at\n{rows}")
    assert 'data-action="read.date_field" value="published_at"' in drawn(state)["notices"]
    act(state, "read.date_field", "published_at")
    assert list(ranked(state)) == ["B", "A"]


def test_a_list_in_which_every_row_can_win_is_not_charted():
    state = opened()
    rows = "".join(f"{1 - n / 40_000},{20_000 - n}\n" for n in range(20_000))
    act(state, "paste", f"score,age\n{rows}")
    act(state, "explain", row=0)
    assert "too many to chart" in drawn(state)["winners"]


def test_a_new_model_needs_only_its_class(monkeypatch):
    monkeypatch.setitem(MODELS, "reciprocal", None)
    del MODELS["reciprocal"]

    class Reciprocal(Decay):
        name, summary, own = "reciprocal", "Has a long tail.", MODELS["exponential"].own

        def curve(self, ages):
            return [1 / (1 + age / self.half_life) for age in ages]

    state = opened()
    act(state, "setting.model", "reciprocal")
    act(state, "explain", row=0)
    assert ranked(state)["1"] == pytest.approx(0.091)
    assert "Has a long tail." in drawn(state)["model"]


def random_action(rng, state):
    row = state.ranking.hits[rng.choice(state.shown)] if state.ranking else None
    texts = ["", "0", "1", "0.5", "-2", "3h", "1e300", "1e-300", "error", "fresh", MARKUP]
    pastes = [
        "",
        MARKUP,
        "A,1,0.5",
        "id,distance,age\nA,0.1,5\nB,0.3,",
        f"query,id,score,age,relevance\n{MARKUP[1:]},a,0,1,1\nq,b,-1,2,0\nq,c,1,,-1",
    ]
    choices = [
        ("setting.model", rng.choice(list(MODELS))),
        (
            f"setting.{rng.choice(FIELDS)}",
            rng.choice(texts),
        ),
        (f"setting.{rng.choice(['grace', 'floor', 'blend', 'undated'])}", rng.choice(texts)),
        (f"export.{rng.choice(['depth', 'date_field', 'evergreen'])}", rng.choice(texts)),
        (f"read.{rng.choice(['now', 'score_field', 'evergreen'])}", rng.choice(["", MARKUP])),
        ("read.score_kind", "l2"),
        ("export.target", rng.choice(["qdrant", "pgvector", "milvus", "opensearch"])),
        ("slider", str(rng.randrange(400))),
        ("paste", rng.choice(pastes)),
        ("show", rng.choice(["compare", "compare", "tune", "export"])),
        ("query", str(rng.randrange(3))),
        ("share.documents", "yes"),
        ("period", rng.choice(["", "off", "May 2023", MARKUP])),
        ("add_rule", json.dumps(["doc_type", rng.choice(["news", MARKUP])])),
        ("select_input", str(rng.choice(state.entries.inputs).number)),
        ("remove_input", str(rng.choice(state.entries.inputs).number)),
        *(
            (name, "")
            for name in (
                "undo",
                "pin",
                "share",
                "show_grades",
                "add_query",
                "apply",
                "redo",
                "pin.back",
                "rules_example",
            )
        ),
    ]
    if state.editable:
        choices += [("add_row", "")]
        if row is not None:
            choices += [(name, "", row) for name in ("remove", "remove", "evergreen", "explain")]
            choices += [(f"cell.{n}", rng.choice(texts), row) for n in ("age", "score", "title")]
            choices += [("grade", rng.choice(["", "-1", "1"]), row)]
    return rng.choice(choices)


def act_at_random(rng, state):
    name, *arguments = random_action(rng, state)
    (enter if name.startswith(("cell.", "read.", "period")) else act)(state, name, *arguments)


@pytest.mark.parametrize("seed", range(30))
def test_any_state_comes_back_from_a_reload_and_from_a_link(seed):
    rng, state = random.Random(seed), opened()
    for _ in range(40):
        act_at_random(rng, state)
        record, reloaded = session.records(state, Visits("one"))[0](), opened()
        session.restore(reloaded, record.view, session.dump_data(record.contents), "")
        assert ranked(reloaded) == pytest.approx(ranked(state), rel=1e-3)
        assert (reloaded.box_text, reloaded.obstacle) == (state.box_text, state.obstacle)
        assert grades(reloaded) == grades(state)
        if any(age is not None for age in state.ranking.ages) and not state.obstacle:
            open_fragment(linked := opened(), to_fragment(state, documents=True))
            assert list(ranked(linked)) == list(ranked(state))
            assert ranked(linked) == pytest.approx(ranked(state), rel=1e-3)  # the clock moves on


@pytest.mark.parametrize("seed", range(40))
def test_any_run_of_actions_draws_sound_markup(seed):
    rng, state = random.Random(seed), opened(embedded=seed % 5 == 0)
    for _ in range(60):
        act_at_random(rng, state)
        tags = Tags(join(drawn(state).values()))
        assert tags.names.isdisjoint({"blink", "onclick"})
        assert len(set(tags.ids)) == len(tags.ids)


@pytest.mark.parametrize("view", ["compare", "tune", "export"])
def test_a_link_full_of_nonsense_still_draws(view):
    state = opened()
    names = "model half_life metric tune.model target export.x pinned.self documents query"
    open_fragment(state, f"view={view}&" + "&".join(f"{name}={MARKUP}" for name in names.split()))
    assert "no model called" in drawn(state)["model"]
    assert list(ranked(state)) == ["3", "2", "1"]


def test_a_field_of_expiry_dates_that_holds_others_is_reported_beside_its_control():
    state = opened()
    act(state, "paste", "id,score,age,valid_until\nA,0.9,,2020-01-01\nB,0.8,0,when it rains")
    act(state, "setting.outdated", "valid_until")
    assert "when it rains" in drawn(state)["rules"]
    act(state, "setting.undated", "error")
    assert state.obstacle
    assert list(ranked(state)) == ["B", "A"]
