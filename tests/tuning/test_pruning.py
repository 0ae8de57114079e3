"""Pruning, batching and splitting never change a figure, under any policy."""

import random

import pytest

from freshness import Exponential, Gaussian, Linear, NoDecay, Policy, Power, Step, steps
from freshness.policy import with_decay
from freshness.results import Results
from freshness.steps import finish
from freshness.tuning import evaluate, heats, parse_metric, pruning, trials, tune
from freshness.tuning.labels import label
from freshness.tuning.lineup import Lineup

SCALES = dict.fromkeys((Exponential, Linear, Step, Gaussian), (0.01, 30, 3000))
DECAYS = [
    NoDecay(),
    *(
        model(scale, **extra)
        for model, scales in (SCALES | {Power: (0.01, 0.3)}).items()
        for scale in scales
        for extra in ({}, {"floor": 0.8, "grace": 5}, {"blend": 0.1})
    ),
    Step(30, penalty=0),
]


def awkward(rng):
    """Ties, chunks, and negative, zero, future, ancient, undated and evergreen rows."""
    count, documents = 120, rng.choice([12, 60, 10**6])
    ids = [f"d{rng.randrange(documents)}" for _ in range(count)]
    low, digits = rng.choice([-1, 0, 0.6]), rng.choice([1, 2, 9])
    days = [None, -3, 0, 50000, *(10 ** rng.uniform(0, 3) for _ in range(rng.choice([3, 100])))]
    graded, pages, marked = rng.choice([0.05, 0.4]), rng.choice([2, 30]), rng.choice([0.1, 0.9])
    return Results(
        ids,
        ids,
        scores=[round(rng.uniform(low, 1), digits) for _ in ids],
        ages=rng.choices(days, k=count),
        queries={"a": range(60), "b": list(range(60, 120, 2)), "c": list(range(61, 120, 2))},
        evergreen=rng.choice([None, [rng.random() < 0.05 for _ in ids]]),
        grades=[rng.choice([-1, 1, 2]) if rng.random() < graded else 0 for _ in ids],
        query_texts={"b": "what changed in March 2025"},
        fields={
            "type": rng.choices(["news", "faq", "guide", None], k=count),
            "page": [rng.choice([None, f"p{rng.randrange(pages)}"]) for _ in ids],
            "gone": [rng.random() < marked for _ in ids],
        },
        now=1767225600,
    )


def random_policy(rng):
    rules = {"type=news": rng.choice(DECAYS), "type=faq": NoDecay(), "page=p1": rng.choice(DECAYS)}
    return Policy(
        NoDecay(undated=rng.choice(["oldest", "fresh", "20d"])),
        rng.sample(list(rules.items()), rng.randrange(4)),
        versions=rng.choice([None, "page"]),
        outdated=rng.choice([None, None, "gone"]),
        periods=rng.random() < 0.5,
    )


def random_metric(rng):
    return rng.choice(["nDCG@10", "nDCG@3", "P@1", "R@5", "AP", "RR"])


@pytest.mark.parametrize("seed", range(120))
def test_trials_equal_ranking_every_hit(seed, monkeypatch):
    rng = random.Random(seed)
    if seed % 3 == 0:  # so that these queries count as large ones
        for module in steps, pruning, heats, trials:
            monkeypatch.setattr(module, "BLOCK", 7)
    results, policy, metric = awkward(rng), random_policy(rng), parse_metric(random_metric(rng))
    rules = policy.simplest if seed % 5 else policy.decay
    decays = [decay.replace(undated=policy.decay.undated) for decay in rng.sample(DECAYS, 20)]
    settings = [with_decay(rules, decay) for decay in decays]
    queries, k = finish(label(results, None)).queries, metric.stale.k
    found = finish(trials.run_trials(results, queries, settings, metric, {}))

    for query, trial in zip(queries, found, strict=True):
        stuck = {document for document, grade in query.grades.items() if grade == -1}
        for setting, figure in zip(settings, trial.figures, strict=True):
            rows = results.rank(query.name, setting).items
            ranked = list(dict.fromkeys(results.ids[row] for row in rows))
            graded = [(rank, query.grades[name]) for rank, name in enumerate(ranked, 1)]
            assert figure == metric.score(graded, query.ideal)
            assert finish(trial.contenders.top(setting, k)) == ranked[:k]
            stuck &= set(ranked[:k])
        assert trial.stuck == stuck


@pytest.mark.parametrize("seed", range(25))
def test_every_figure_of_a_report_is_what_evaluate_gives(seed):
    rng = random.Random(seed)
    results, policy, metric = awkward(rng), random_policy(rng), random_metric(rng)
    current = policy.replace(decay=rng.choice(DECAYS).replace(undated=policy.decay.undated))
    report = tune(results, metric=metric, current=current)
    assert report.current == current.simplest
    assert Policy.of(report.best).rules == policy.rules
    assert Policy.of(report.setting).outdated == policy.outdated
    for figure in report.scored.values():
        found = evaluate(results, figure.setting, [metric])
        assert figure.value == pytest.approx(found.metrics[metric])
        assert figure.stale == found.metrics.get(report.stale_metric)
        assert figure.stale_at_1 == found.stale_at_1.get("setting")


def test_pruning_drops_what_the_two_laws_allow():
    ids = ["a", "a", "b", "c", "d", "e"]
    scores, ages = [0.9, 0.8, 0.7, 0.6, 0.5, 0.4], [10, 5, 20, 20, 19, 30]
    hits = Lineup.of(Results(ids, ids, scores, ages, {"q": range(6)}), "q", NoDecay())
    left = finish(pruning.contest(hits, NoDecay(), {"d": 1}, 2))
    assert left.contenders.documents == ["a", "a", "b", "d"]
    assert (left.ahead, left.heats[0].hits.documents) == ({"d": 1}, ["b", "d"])
