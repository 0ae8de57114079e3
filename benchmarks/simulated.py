"""Synthetic labelled results, in which it is known whether age matters."""

import math
import random

from freshness.results import Results

TRUE_HALF_LIFE = 90


def simulate(
    rng: random.Random, queries: int = 200, hits: int = 30, half_life: float = TRUE_HALF_LIFE
) -> Results:
    """Queries whose one relevant hit has the highest log of decayed score, give or take noise."""
    scores = [rng.uniform(0.6, 0.9) for _ in range(queries * hits)]
    ages = [rng.uniform(0, 730) for _ in scores]
    return _labelled(rng, [f"d{row}" for row in range(len(scores))], scores, ages, hits, half_life)


def shared_corpus(
    rng: random.Random, queries: int = 200, hits: int = 30, documents: int = 150
) -> Results:
    """Age is irrelevant, but every query draws on a few documents, of which some match anything.

    Those are by chance younger or older than the rest, which a test over queries takes for a law.
    """
    corpus = [(rng.gauss(0.7, 0.04), 10 ** rng.uniform(0, 3.3)) for _ in range(documents)]
    ids, scores, ages = [], [], []
    for _ in range(queries):
        for number in rng.sample(range(documents), hits):
            appeal, age = corpus[number]
            ids.append(f"d{number}")
            scores.append(appeal + rng.gauss(0, 0.04))
            ages.append(age)
    return _labelled(rng, ids, scores, ages, hits, math.inf)


def _labelled(
    rng: random.Random,
    ids: list[str],
    scores: list[float],
    ages: list[float],
    hits: int,
    half_life: float,
) -> Results:
    merit = [
        math.log(score * 0.5 ** (age / half_life)) + rng.gauss(0, 0.1)
        for score, age in zip(scores, ages, strict=True)
    ]
    rows = {f"q{n}": range(n * hits, (n + 1) * hits) for n in range(len(ids) // hits)}
    expected = {query: [ids[max(span, key=merit.__getitem__)]] for query, span in rows.items()}
    return Results(ids, ids, scores, ages, dict(rows), expected=expected)
