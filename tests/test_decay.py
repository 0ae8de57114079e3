"""The scoring rules: hand-computed values, the two laws, and an independent reference."""

import pickle
import random
from datetime import timedelta
from decimal import MIN_EMIN, Decimal, localcontext

import pytest
from pytest import approx

from freshness import (
    Decay,
    Exponential,
    FreshnessError,
    Gaussian,
    Linear,
    NoDecay,
    Power,
    Step,
    rerank,
)
from freshness.decay import MODELS


def ranked(rows, decay, **options):
    hits = [dict(zip(("id", "score", "age"), row, strict=True)) for row in rows]
    return {hit.item["id"]: hit.adjusted for hit in rerank(hits, decay, age="age", **options)}


def test_worked_example():
    hits = [{"score": 0.91, "age": 540}, {"score": 0.87, "age": 170}, {"score": 0.83, "age": 14}]
    ranking = rerank(hits, Exponential(half_life="60d"), age="age")
    assert [hit.factor for hit in ranking] == approx([0.8507, 0.1403, 0.001953], rel=3e-4)
    assert [hit.adjusted for hit in ranking] == approx([0.7061, 0.1221, 0.001777], rel=3e-4)
    assert [(hit.original_rank, hit.rank) for hit in ranking] == [(3, 1), (2, 2), (1, 3)]


@pytest.mark.parametrize(
    ("decay", "age", "factor"),
    [
        (Exponential(10), 20, 0.25),
        (Exponential(10, grace=5), 5, 1),
        (Exponential(10, grace=5), 15, 0.5),
        (Exponential(10, floor=0.3), 20, 0.3),
        (Exponential("1h"), 59 / 1440, 0.5058),
        (Linear("7d"), 3.5, 0.5),
        (Linear("168h"), 3.5, 0.5),
        (Linear(timedelta(weeks=1)), 8, 0),
        (Step(30), 30, 1),
        (Step(30), 30.0001, 0.3),
        (Step(30, penalty=0), 31, 0),
        (Gaussian(10), 10, 0.5),
        (Gaussian(10), 20, 0.0625),
        (Gaussian(1e-200), 1e200, 0),
        (Power(0.04), 1, 0.96),
        (Power("4%"), 7, 0.96**3),
        (Power(0.5, onset="10d"), 30, 10 / 40),
        (Power(0.5, grace=5, floor=0.3), 6, 0.5),
        (NoDecay(), 1e9, 1),
    ],
)
def test_factor(decay, age, factor):
    assert decay.factor(age) == approx(factor, rel=1e-4)


@pytest.mark.parametrize(
    ("decay", "rows", "expected"),
    [
        (Exponential(23.105), [("A", 0.95, 242), ("B", 0.3, 1)], {"B": 0.2911, "A": 0.00067}),
        (
            Exponential(23.105, floor=0.7),
            [("A", 0.95, 242), ("B", 0.3, 1)],
            {"A": 0.665, "B": 0.2911},
        ),
        (
            Exponential(1),
            [("A", 0.9, 30), ("B", 0.6, 10), ("C", 0.3, 0)],
            {"C": 0.3, "B": 0.6 / 2**10, "A": 0.9 / 2**30},
        ),
        (Exponential(30), [("old", -2, 60), ("new", -2, 0)], {"new": -2, "old": -3.5}),
        (
            Exponential(30, blend=0.3),
            [("A", 0.0164, 90), ("B", 0.0083, 0)],
            {"B": 0.3058, "A": 0.049},
        ),
        (Exponential(30), [("A", 0.8, None), ("B", 0.8, 7)], {"B": 0.6805, "A": 0}),
        (Exponential(30), [("A", 0.5, -30)], {"A": 0.5}),
        (Exponential(30), [("A", "9.1E-8", 0), ("B", 0.2, 0)], {"B": 0.2, "A": 9.1e-8}),
    ],
)
def test_known_faults(decay, rows, expected):
    result = ranked(rows, decay)
    assert list(result) == list(expected)
    assert result == approx(expected, rel=4e-3)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("cosine-distance", [0.7143, 0.1587]),
        ("squared-l2", [0.7540, 0.4762]),
        ("l2", [0.7897, 0.5397]),
        ("negated", [-0.1206, -0.9650]),
        ("distance", [0.7215, 0.4409]),
    ],
)
def test_score_kinds(kind, expected):
    result = ranked([("B", 0.8, 10), ("A", 0.1, 10)], Exponential(30), score_kind=kind)
    assert list(result) == ["A", "B"]
    assert list(result.values()) == approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("decay", "factor"),
    [
        (Exponential(30), 0),
        (Exponential(30, floor=0.2), 0.2),
        (Step(30, penalty=0.4), 0.4),
        (Power(0.5), pytest.approx(1 / 36501)),
        (NoDecay(), 1),
        (Exponential(30, undated="fresh"), 1),
        (Exponential(30, undated="60d"), 0.25),
    ],
)
def test_undated(decay, factor):
    assert ranked([("A", 1, None), ("B", 1, 1)], decay)["A"] == factor


def test_an_age_exactly_at_the_cutoff_survives_rounding():
    for grace in range(1, 30):
        for cutoff in range(1, 30):
            age, options = (grace + cutoff) * 3600 / 86400, {"grace": f"{grace}h"}
            assert Step(f"{cutoff}h", **options).factor(age) == 1
            assert Step(f"{cutoff}h", **options).factor(age + 1e-9) == 0.3
            assert Linear(f"{cutoff}h", **options).factor(age) == 0


def test_undated_can_be_an_error():
    with pytest.raises(FreshnessError, match="Row 2 has no date"):
        ranked([("A", 1, 1), ("B", 1, None)], Exponential(30, undated="error"))


def test_ties_go_to_score_then_factor_then_input_order():
    assert list(ranked([("new", 0.25, 0), ("old", 0.5, 30)], Exponential(30))) == ["old", "new"]
    assert list(ranked([("old", 0, 9), ("new", 0, 1)], Exponential(30))) == ["new", "old"]
    assert list(ranked([("a", 0.5, 90), ("b", 0.5, 60)], Linear(30))) == ["a", "b"]
    rows = [("a", 0.5, 2), ("b", 0.5, 1), ("c", 0, None), ("d", 0, None)]
    assert list(ranked(rows, Exponential(1e18))) == ["a", "b", "c", "d"]  # both factors are 1
    assert list(ranked([("a", 0.4, 60), ("b", 0.5, 90)], Linear(30))) == ["b", "a"]


@pytest.mark.parametrize("decay", [Exponential("1h"), Gaussian("1h"), Exponential("1h", blend=0.5)])
@pytest.mark.parametrize("score", [0.9, 0, -0.5])
def test_underflow_keeps_the_younger_first(decay, score):
    rows = [("undated", score, None), ("200", score, 200), ("100", score, 100)]
    assert list(ranked(rows, decay)) == ["100", "200", "undated"]


def test_underflow_weighs_score_against_age():
    rows = [("weak", 0.1, 100), ("strong", 0.9, 100 + 2 / 24), ("older", 1, 101)]
    assert list(ranked(rows, Exponential("1h"))) == ["strong", "weak", "older"]


def random_decay(rng):
    model = rng.choice(list(MODELS.values()))
    values = {"half_life": 10 ** rng.uniform(-3, 4), "penalty": rng.choice([0, 1, rng.random()])}
    values |= {
        "cost": rng.choice([0.04, rng.uniform(1e-6, 0.999)]),
        "onset": rng.choice([1, 0.01, 30]),
    }
    values["cutoff"] = rng.choice([30, values["half_life"]])
    return model(
        **{parameter.name: values[parameter.name] for parameter in model.own},
        grace=rng.choice([0, 0, 7]),
        floor=rng.choice([0, 0, 1, rng.random()]),
        blend=rng.choice([None, None, rng.uniform(0.01, 0.99)]),
        undated=rng.choice(["oldest", "fresh", 45]),
    )


def random_rows(rng):
    def score():
        return rng.choice([0, 0.5, -0.5, rng.uniform(-1, 1), rng.random(), rng.uniform(0, 30)])

    def age():
        return rng.choice([None, 0, -3, 30, 37, rng.uniform(0, 100), rng.uniform(0, 5000)])

    return [(0, score(), 10.0)] + [(n, score(), age()) for n in range(1, 12)]


@pytest.mark.parametrize("seed", range(8))
def test_older_never_helps_and_a_higher_score_never_hurts(seed):
    rng = random.Random(seed)
    for _ in range(250):
        decay, (_, *others) = random_decay(rng), random_rows(rng)
        place = rng.randrange(len(others))
        score, age = rng.choice([0, rng.uniform(-1, 1)]), rng.uniform(-5, 400)

        def outcome(score, age, decay=decay, others=others, place=place):
            result = ranked([*others[:place], (0, score, age), *others[place:]], decay)
            return result[0], list(result).index(0)

        adjusted, rank = outcome(score, age)
        older, older_rank = outcome(score, age + 10 ** rng.uniform(-6, 4))
        better, better_rank = outcome(score + 10 ** rng.uniform(-6, 0), age)
        assert older <= adjusted <= better, decay
        assert older_rank >= rank >= better_rank, decay


def exact(decay, score, age):
    """The rules as the docs state them, in decimals that do not underflow."""
    if age is None:
        age = {"oldest": 36500 if decay.name == "power" else "inf", "fresh": 0}.get(
            decay.undated, decay.undated
        )
    a = max(Decimal(0), Decimal(age) - Decimal(decay.grace))
    x = a / Decimal(decay.scale or 1)
    curve = {
        "exponential": lambda: Decimal("0.5") ** x,
        "linear": lambda: max(Decimal(0), 1 - x),
        "step": lambda: Decimal(1 if x <= 1 else decay.penalty),
        "gaussian": lambda: Decimal("0.5") ** (x * x),
        "power": lambda: (
            (1 - Decimal(decay.cost)) ** ((1 + a / Decimal(decay.onset)).ln() / Decimal(2).ln())
        ),
        "none": lambda: Decimal(1),
    }[decay.name]()
    factor, score = max(Decimal(decay.floor), curve), Decimal(score)
    if decay.blend:
        return (1 - Decimal(decay.blend)) * score + Decimal(decay.blend) * factor
    return score * factor if score >= 0 else score * (2 - factor)


def test_matches_exact_arithmetic():
    rng = random.Random(1)
    with localcontext(prec=30, Emin=MIN_EMIN):
        for _ in range(600):
            decay, rows = random_decay(rng), random_rows(rng)
            result = ranked(rows, decay)
            truth = [exact(decay, *rows[n][1:]) for n in result]
            assert list(result.values()) == approx(list(map(float, truth)), rel=1e-9, abs=1e-15)
            for above, below in zip(truth, truth[1:], strict=False):  # noqa: RUF007
                assert above >= below - abs(below) * Decimal("1e-9"), decay


def test_settings_survive_text_repr_and_pickle():
    rng = random.Random(2)
    names = {model.__name__: model for model in MODELS.values()}
    for _ in range(300):
        decay = random_decay(rng)
        assert Decay.from_dict(decay.to_dict()) == decay
        assert eval(repr(decay), names) == decay
        assert pickle.loads(pickle.dumps(decay)) == decay


@pytest.mark.parametrize(
    ("setting", "option", "message"),
    [
        ({}, "half_life", "is needed"),
        ({"half_life": 0}, "half_life", "above 0"),
        ({"half_life": "-3d"}, "half_life", "above 0"),
        ({"half_life": float("nan")}, "half_life", "not a duration"),
        ({"half_life": "5m"}, "half_life", "5min or 5mo"),
        ({"half_life": 1, "floor": 1.1}, "floor", "0 to 1"),
        ({"half_life": 1, "blend": 1}, "blend", "below 1"),
        ({"half_life": 1, "blend": 0}, "blend", "above 0"),
        ({"half_life": 1, "grace": -1}, "grace", "negative"),
        ({"half_life": 1, "undated": "newest"}, "undated", "oldest, fresh"),
        ({"half_life": 1, "cutoff": 2}, "cutoff", "not cutoff"),
        ({"model": "step", "cutoff": 1, "penalty": -0.1}, "penalty", "0 to 1"),
        ({"model": "power"}, "cost", "such as 4%"),
        ({"model": "power", "cost": 4}, "cost", "0.04 or 4%"),
        ({"model": "power", "cost": "100%"}, "cost", "below 1"),
        ({"model": "power", "cost": 0}, "cost", "above 0"),
        ({"model": "power", "cost": 0.1, "onset": 0}, "onset", "above 0"),
        ({"model": "cubic"}, "model", "not one of"),
    ],
)
def test_bad_settings(setting, option, message):
    with pytest.raises(FreshnessError, match=message) as caught:
        Decay.from_dict(setting)
    assert caught.value.option == option


def test_a_setting_cannot_be_changed_behind_its_checks():
    with pytest.raises(AttributeError, match="replace"):
        Exponential(1).floor = 7
