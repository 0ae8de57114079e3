"""What every benchmark shares: a fair race, and a row of the report."""

import gc
import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple


class Row(NamedTuple):
    what: str
    ours: str
    peer: str
    result: str
    target: str
    met: bool | None  # None where a figure is only reported


def race(*runners: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each runner's median seconds. They take turns, so that drift hits all alike."""
    times: list[list[float]] = [[] for _ in runners]
    for _ in range(repeats):
        for runner, taken in zip(runners, times, strict=True):
            gc.collect()
            start = time.perf_counter()
            runner()
            taken.append(time.perf_counter() - start)
    return [median(taken) for taken in times]
