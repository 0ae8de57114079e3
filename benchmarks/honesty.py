"""How often the tuner is right on synthetic sets: `python -m benchmarks.honesty [SETS]`."""

import math
import random
import sys
from collections.abc import Callable

from benchmarks.simulated import TRUE_HALF_LIFE, shared_corpus, simulate
from freshness import NoDecay, Policy
from freshness.results import Results
from freshness.tuning import advise, tune

AGE_IS_IRRELEVANT: dict[str, Callable[[random.Random], Results]] = {
    "200 queries": lambda rng: simulate(rng, half_life=math.inf),
    "30 queries": lambda rng: simulate(rng, 30, half_life=math.inf),
    "200 queries on 150 shared documents": shared_corpus,
}


def finds_the_half_life(results: Results) -> bool:
    report = tune(results, models=["exponential"])
    ratio = (Policy.of(report.setting).decay.scale or math.inf) / TRUE_HALF_LIFE
    return report.verdict == "decay" and 0.5 <= ratio <= 2


def main(sets: int) -> None:
    rng = random.Random(0)
    print("| Age is irrelevant | Advised without labels | Verdict `decay` | An unproven decay |")
    print("| --- " * 4 + "|")
    for name, make in AGE_IS_IRRELEVANT.items():
        advised = proven = unproven = 0
        for _ in range(sets):
            results = make(rng)
            report = tune(results)
            advised += advise(results).setting != NoDecay()
            proven += report.verdict == "decay"
            unproven += not report.proven and report.setting != NoDecay()
        shares = (f"{count / sets:.1%}" for count in (advised, proven, unproven))
        print(f"| {name} | {' | '.join(shares)} |", flush=True)

    found = close = 0
    for _ in range(sets):
        results = simulate(rng)
        found += tune(results).verdict == "decay"
        close += finds_the_half_life(results)
    print(
        f"\nWith a true half-life of {TRUE_HALF_LIFE} days, the verdict is `decay` in {found} of "
        f"{sets} sets, and the exponential lands within a factor of two in {close}."
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
