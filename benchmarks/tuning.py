"""The tuner's speed, scaling and honesty.

`python -m benchmarks.tuning` runs the honesty simulations in full.
"""

import math
import random
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean

import pytrec_eval

from benchmarks.harness import Row, race
from freshness import Decay, Exponential
from freshness.results import Results, take
from freshness.steps import finish
from freshness.tuning import evaluate, tune
from freshness.tuning.candidates import candidates

TRUE_HALF_LIFE = 90


def simulate(
    rng: random.Random, queries: int = 200, hits: int = 30, half_life: float = TRUE_HALF_LIFE
) -> Results:
    """Queries whose one relevant hit has the highest log of decayed score, give or take noise."""
    scores = [rng.uniform(0.6, 0.9) for _ in range(queries * hits)]
    ages = [rng.uniform(0, 730) for _ in scores]
    merit = [
        math.log(score * 0.5 ** (age / half_life)) + rng.gauss(0, 0.1)
        for score, age in zip(scores, ages, strict=True)
    ]
    ids = [f"d{row}" for row in range(len(scores))]
    rows = {f"q{n}": range(n * hits, (n + 1) * hits) for n in range(queries)}
    expected = {query: [ids[max(span, key=merit.__getitem__)]] for query, span in rows.items()}
    return Results(ids, ids, scores, ages, dict(rows), expected=expected)


def finds_the_half_life(results: Results) -> bool:
    report = tune(results, models=["exponential"])
    ratio = (report.setting.scale or math.inf) / TRUE_HALF_LIFE
    return report.verdict == "decay" and 0.5 <= ratio <= 2


def honesty(with_signal: int, without: int) -> Iterator[Row]:
    rng = random.Random()
    sets = (simulate(rng) for _ in range(with_signal))
    outcomes = [(tune(one).verdict == "decay", finds_the_half_life(one)) for one in sets]
    found, close = map(sum, zip(*outcomes, strict=True))
    for what, count in ("says decay", found), ("exponential lands within 2× of 90 days", close):
        share = count / with_signal
        what = f"Tune, true half-life 90 days: {what}"
        yield Row(what, f"{count} of {with_signal} sets", "", f"{share:.0%}", "≥ 90%", share >= 0.9)
    fooled = sum(tune(simulate(rng, half_life=math.inf)).verdict == "decay" for _ in range(without))
    what, share = "Tune, age irrelevant: says decay", fooled / without
    yield Row(what, f"{fooled} of {without} sets", "", f"{share:.1%}", "≤ 5%", share <= 0.05)


def users_loop(results: Results, settings: Sequence[Decay]) -> list[float]:
    """Re-score, then pytrec_eval, for each setting. It re-scores with our own fast columns."""
    qrels = {query: dict.fromkeys(wanted, 1) for query, wanted in results.expected.items()}
    judge = pytrec_eval.RelevanceEvaluator(qrels, {"ndcg_cut.10"})
    ages = settings[0].effective_ages(results.ages)
    queries = [
        (query, take(results.ids, rows), take(results.scores, rows), take(ages, rows))
        for query, rows in results.queries.items()
    ]
    means = []
    for decay in settings:
        run = {
            query: dict(zip(ids, decay.adjust(scores, decay.factors(days)), strict=True))
            for query, ids, scores, days in queries
        }
        means.append(fmean(figures["ndcg_cut_10"] for figures in judge.evaluate(run).values()))
    return means


def speed() -> Iterator[Row]:
    for queries, hits, target in (200, 50, 4), (40, 1000, 20):
        results = simulate(random.Random(), queries, hits)
        settings = finish(candidates(Exponential(1).effective_ages(results.ages), None, "oldest"))
        ours, peer = race(partial(tune, results), partial(users_loop, results, settings), repeats=3)
        yield Row(
            f"Tune {queries} queries × {hits:,} candidates, {len(settings)} settings",
            f"{ours:.2f} s",
            f"{peer:.2f} s (re-score, then pytrec_eval)",
            f"{peer / ours:.1f}× faster",
            f"≥ {target}×",
            peer / ours >= target,
        )


def peak_bytes(job: Callable[[], object]) -> int:
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def scaling() -> Iterator[Row]:
    inputs = [simulate(random.Random(), queries, 50) for queries in (100, 1000)]
    for name, jobs in (
        ("Evaluate", [partial(evaluate, results, Exponential(90)) for results in inputs]),
        ("Tune", [partial(tune, results) for results in inputs]),
    ):
        seconds, megabytes = race(*jobs, repeats=3), [peak_bytes(job) / 1e6 for job in jobs]
        for what, unit, (small, large) in ("time", "s", seconds), ("memory", "MB", megabytes):
            yield Row(
                f"{name}, {what}, from 100 to 1,000 queries",
                f"{small:.3g} to {large:.3g} {unit}",
                "",
                f"{large / small:.1f}×",
                "≤ 12×",
                large / small <= 12,
            )


def run() -> Iterator[Row]:
    yield from speed()
    yield from scaling()
    yield from honesty(with_signal=50, without=200)


if __name__ == "__main__":
    for row in honesty(with_signal=200, without=200):
        print(row.what, row.ours, row.result, f"target {row.target}", sep=" | ")
