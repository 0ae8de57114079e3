"""Long jobs as generators that pause often, so that a page with one thread stays responsive."""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
Steps = Generator[float, None, T]  # yields the share done, returns the result

BLOCK = 1500  # the rows that one step handles


def blocks(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    return (rows[start : start + BLOCK] for start in range(0, len(rows), BLOCK))


def within(low: float, high: float, steps: Steps[T]) -> Steps[T]:
    """Run a job as the part from `low` to `high` of a larger one. Progress never goes back."""
    reached = low
    while True:
        try:
            done = next(steps)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        reached = max(reached, min(low + (high - low) * done, high))
        yield reached


def finish(steps: Steps[T], progress: Callable[[float], object] | None = None) -> T:
    """Run a job to its end, telling `progress` the share done."""
    while True:
        try:
            done = next(steps)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        if progress:
            progress(done)
