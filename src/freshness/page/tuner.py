"""The page's search for a setting, run a slice at a time between frames."""

import time
from collections.abc import Generator
from typing import TYPE_CHECKING

from freshness.errors import FreshnessError

if TYPE_CHECKING:
    from freshness.page.state import State
    from freshness.tuning import Report

USUAL_METRIC = "nDCG@10"


class Tuner:
    def __init__(self) -> None:
        self.metric, self.model = USUAL_METRIC, ""
        self.steps: Generator[float, None, object] | None = None  # while a search runs
        self.progress = 0.0
        self.report: Report | None = None
        self.error: FreshnessError | None = None
        self._asked: object = None

    def follow(self, state: "State") -> None:
        """Start a search if what it depends on has changed since the last one started."""
        from freshness.tuning import search
        from freshness.tuning.labels import has_labels

        results, data = state.results, state.data
        asked = (
            state.loaded,
            data.qrels,
            self.metric,
            self.model,
            state.decay.undated,
        )
        if asked == self._asked:
            return
        self.steps, self.progress, self.report, self.error = None, 0.0, None, None
        try:
            if has_labels(results, qrels := state.qrels):
                models = [self.model] if self.model else None
                self.steps = search(
                    results, metric=self.metric, qrels=qrels, models=models, current=state.decay
                )
        except FreshnessError as error:
            self.error = error
        self._asked = asked

    def work(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        try:
            while self.steps and time.perf_counter() < end:
                self.progress = next(self.steps)
        except StopIteration as finished:
            self.steps, self.report = None, finished.value
        except FreshnessError as error:
            self.steps, self.error = None, error
        except BaseException:  # the generator is dead, so the next look starts another
            self.restart()
            raise

    def cancel(self) -> None:
        self.steps = None

    def restart(self) -> None:
        self.steps = self._asked = None
