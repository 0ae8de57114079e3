"""The tuner's speed and scaling. How good its answers are is for `quality` and `honesty`."""

import random
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean

import pytrec_eval

from benchmarks.harness import Row, race
from benchmarks.simulated import simulate
from freshness import Decay, Exponential
from freshness.results import Results
from freshness.steps import finish
from freshness.tuning import advise, evaluate, tune
from freshness.tuning.candidates import candidates
from freshness.values.fields import take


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
        first, others = finish(candidates(results.ages, None, "oldest"))
        settings = [decay for decays in (*first, others) for decay in decays]
        ours, peer = race(partial(tune, results), partial(users_loop, results, settings), repeats=3)
        yield Row(
            f"Tune {queries} queries × {hits:,} candidates, {len(settings)} settings",
            f"{ours:.2f} s",
            f"{peer:.2f} s (re-score, then pytrec_eval)",
            f"{peer / ours:.1f}× faster",
            f"≥ {target}×",
            peer / ours >= target,
        )
    [seconds] = race(partial(advise, simulate(random.Random(), 400, 50)))
    yield Row("Advise on 400 queries × 50 candidates", f"{seconds * 1000:.0f} ms", "", "", "", None)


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
        ("Advise", [partial(advise, results) for results in inputs]),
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
