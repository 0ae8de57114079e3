"""Long work, run a slice at a time between frames so that the page stays alive."""

import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from freshness.errors import FreshnessError
from freshness.steps import Steps

T = TypeVar("T")


class Job(Generic[T]):
    """It ends with a `result` or an `error`, or with neither if it is cancelled."""

    def __init__(self, key: object, start: Callable[[], Steps[T]]) -> None:
        self.key, self._start = key, start
        self._steps: Steps[T] | None = None
        self.running, self.progress = True, 0.0
        self.result: T | None = None
        self.error: FreshnessError | None = None

    def work(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        # Held here only while it runs: an import that must wait for its download kills the
        # generator, and the next call then starts another.
        steps, self._steps = self._steps, None
        try:
            steps = steps or self._start()
            self.progress = next(steps)
            while time.perf_counter() < end:
                self.progress = next(steps)
        except StopIteration as finished:
            self.running, self.result = False, finished.value
        except FreshnessError as error:
            self.fail(error)
        else:
            self._steps = steps

    def fail(self, error: FreshnessError) -> None:
        self.running, self.error, self._steps = False, error, None

    def cancel(self) -> None:
        self.running, self._steps = False, None


class Jobs:
    """Jobs by name. One runs only while it is wanted, and starts afresh when its key changes."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job[Any]] = {}
        self._wanted: list[str] = []

    def want(self, name: str, key: object, start: Callable[[], Steps[T]]) -> Job[T]:
        if name not in self._jobs or self._jobs[name].key != key:
            self._jobs[name] = Job(key, start)
        self._wanted.append(name)
        return self._jobs[name]

    def get(self, name: str) -> Job[Any] | None:
        """The job, if it is wanted for the state as it is now."""
        return self._jobs.get(name) if name in self._wanted else None

    def forget(self, name: str) -> None:
        self._jobs.pop(name, None)

    def pause_all(self) -> None:
        self._wanted = []

    @property
    def next(self) -> tuple[str, Job[Any]] | None:
        """The first that has work to do, and its name."""
        wanted = ((name, self.get(name)) for name in self._wanted)
        return next(((name, job) for name, job in wanted if job and job.running), None)
