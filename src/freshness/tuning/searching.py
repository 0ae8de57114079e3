"""One search on labelled queries: try the settings, choose one, and gather the report."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

from freshness.policy import Setting
from freshness.results import Results
from freshness.steps import Steps, within
from freshness.tuning import choice
from freshness.tuning.advice import Advice
from freshness.tuning.breakdown import Change, find_breakdowns
from freshness.tuning.intervals import estimate, mean
from freshness.tuning.labels import Labelled, count_unjudged, date_notes
from freshness.tuning.metrics import OUTDATED, Metric
from freshness.tuning.report import LABELS, Figure, Report
from freshness.tuning.space import SearchSpace
from freshness.tuning.trials import Known, Trial, run_trials


class Search:
    """`figures` has a row a query, with the columns of the space and then one for the baseline."""

    def __init__(
        self, results: Results, labelled: Labelled, metric: Metric, space: SearchSpace
    ) -> None:
        self.results, self.labelled, self.metric, self.space = results, labelled, metric, space
        # By name, so that the order of the input does not decide which queries share a fold.
        self.queries = sorted(labelled.queries, key=lambda query: query.name)
        self.trials: list[list[Trial]] = []  # by variant, then by query; the baseline's are last
        self.figures: list[Sequence[float]] = []
        self.baseline = len(space.variants) * len(space.decays)

    def try_settings(self) -> Steps[None]:
        results, queries, space = self.results, self.queries, self.space
        known: Known = {}
        for done, variant in enumerate(space.variants):
            trials = run_trials(results, queries, space.settings(variant), self.metric, known)
            share = done / len(space.variants), (done + 1) / len(space.variants)
            self.trials.append((yield from within(*share, trials)))
        if space.off in space.variants:
            plain = self.trials[space.variants.index(space.off)]
        else:
            plain = yield from within(
                1, 1, run_trials(results, queries, [space.off], self.metric, {})
            )
        for *own, baseline in zip(*self.trials, plain, strict=True):
            columns = chain(*(trial.figures for trial in own), baseline.figures[:1])
            self.figures.append(array("d", columns))
            yield 1
        self.trials.append(plain)

    def report(
        self, advice: Advice, current: Setting | None, by: str | None, seed: int
    ) -> Steps[Report]:
        results, labelled, space, figures = self.results, self.labelled, self.space, self.figures
        totals = yield from within(0, 0.1, choice.add_up(figures, self.baseline + 1))
        plan, means = space.plan, [total / len(figures) for total in totals]
        best = choice.choose(figures, totals, plan)
        gains = yield from within(
            0.1, 0.6, choice.held_out_changes(figures, totals, plan, self.baseline)
        )
        folds = yield from within(0.6, 0.7, choice.choose_by_fold(figures, totals, plan, seed))
        gain, usable = estimate(gains), sum(bool(query.ideal) for query in self.queries)
        verdict = choice.verdict(*gain.interval, usable)
        if verdict == "inconclusive" and not choice.is_promising(gain, usable):
            best = plan.start

        rules_alone = advice.policy.replace(decay=space.off, versions=None, periods=False)
        columns = {"best": best, "advice": space.column(advice.setting), "baseline": self.baseline}
        columns["off"] = space.column(rules_alone)
        if current:
            columns["current"] = space.column(current)
        tops, scored = {}, {}
        for name, column in columns.items():
            if column not in tops and (labelled.outdated or name == "best"):
                tops[column] = yield from within(0.7, 0.9, self._tops(column))
            stale, first = self._stale(tops[column]) if labelled.outdated else (None, None)
            scored[name] = Figure(LABELS[name], means[column], stale, first, self._setting(column))

        rows = {query.name: row for query, row in zip(self.queries, figures, strict=True)}
        changes = [
            Change(name, rows[name][self.baseline], rows[name][best])
            for name, _, _ in labelled.queries
        ]
        breakdowns = yield from find_breakdowns(results, labelled.grades, changes, by)
        unjudged, unjudged_notes = count_unjudged(self.queries, tops[best], self.metric.stale.k)
        unmatched = map(str, results.unmatched(advice.setting))
        dates = yield from date_notes(results, space.off)
        return Report(
            verdict=verdict,
            metric=str(self.metric),
            stale_metric=str(self.metric.stale),
            scored=scored,
            held_out=means[self.baseline] + gain.mean,
            interval=gain.interval,
            advice=advice,
            settings_tried=space.tried,
            fold_picks=[space.setting(column) for _, column in folds],
            stuck=self._stuck(),
            changes=changes,
            breakdowns=breakdowns,
            queries_needed=choice.queries_needed(gain, usable)
            if verdict == "inconclusive"
            else None,
            unanswerable=labelled.unanswerable,
            unjudged=unjudged,
            coverage=[*unmatched, *labelled.notes, *dates, *unjudged_notes],
            curves=space.curves(means, best),
        )

    def _setting(self, column: int) -> Setting:
        return self.space.off if column == self.baseline else self.space.setting(column)

    def _tops(self, column: int) -> Steps[list[list[str]]]:
        """Each query's first documents under one setting."""
        setting, tops = self._setting(column), []
        for trial in self.trials[column // len(self.space.decays)]:
            tops.append((yield from trial.contenders.top(setting, self.metric.stale.k)))
        return tops

    def _stale(self, tops: list[list[str]]) -> tuple[float, float]:
        """The share of queries with an outdated document in their top k, and in first place."""
        grades = [list(map(q.grades.get, top)) for q, top in zip(self.queries, tops, strict=True)]
        return mean([OUTDATED in g for g in grades]), mean([OUTDATED in g[:1] for g in grades])

    def _stuck(self) -> dict[str, list[str]]:
        """The outdated documents that no setting moves out, less those that some query needs."""
        stuck = defaultdict(list)
        for query, *trials in zip(self.queries, *self.trials[:-1], strict=True):
            everywhere = set.intersection(*(trial.stuck for trial in trials))
            for document in sorted(everywhere - self.labelled.relevant):
                stuck[document].append(query.name)
        return dict(stuck)
