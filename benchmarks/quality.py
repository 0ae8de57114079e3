"""What each way of choosing a setting does to real rankings.

`python -m benchmarks.quality FOLDER [--versions FIELD]` reads each results file in a folder that
has a `.qrels` beside it. `--versions` confirms a field in the sets that have it.
"""

import argparse
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from freshness import Exponential, NoDecay, Policy
from freshness.decay import GENTLE
from freshness.policy import Setting
from freshness.reading import read
from freshness.results import Results
from freshness.tuning import (
    Report,
    advise,
    contenders,
    evaluate,
    grades_in,
    grading_queue,
    read_qrels,
    tune,
)
from freshness.tuning.grading import GRADING_METRIC
from freshness.tuning.qrels import Qrels

FEW = 10  # labelled queries
GRADED = 40  # queries taken from the queue


def langchain(score: float, days: float) -> float:
    """TimeWeightedVectorStoreRetriever, at its default decay rate of 0.01 an hour."""
    return score + float(0.99 ** (24 * days))


def onyx(score: float, days: float) -> float:
    return score * max(1 / (1 + 0.5 * days / 365), 0.75)


class Dataset(NamedTuple):
    name: str
    results: Results  # with no labels in them
    qrels: Qrels
    own: Policy  # no decay, and the versions field if it is confirmed

    def score(self, setting: Setting, qrels: Qrels | None = None) -> float:
        return evaluate(self.results, setting, qrels=qrels or self.qrels).metrics["nDCG@10"]

    def score_formula(self, formula: Callable[[float, float], float]) -> float:
        """Both formulas leave a hit with no date to the caller, so here it counts as new."""
        pairs = zip(self.results.scores, self.results.ages, strict=True)
        scores = [formula(score, max(age or 0, 0)) for score, age in pairs]
        return self._replace(results=replace(self.results, scores=scores)).score(NoDecay())

    def only(self, queries: Iterable[str]) -> "Dataset":
        kept = {query: self.results.queries[query] for query in queries}
        qrels = {query: self.qrels[query] for query in kept}
        return self._replace(results=replace(self.results, queries=kept), qrels=qrels)

    def tuned(self, qrels: Qrels, metric: str = "nDCG@10") -> Report:
        report = tune(self.results, qrels=qrels, metric=metric, current=self.own)
        assert isinstance(report, Report)
        return report


def datasets(folder: Path, versions: str | None) -> Iterator[Dataset]:
    for path in sorted(folder.iterdir()):
        if path.suffix != ".qrels" and (labels := path.with_suffix(".qrels")).exists():
            results = read(path.read_bytes()).results
            own, given = grades_in(results), read_qrels(labels.read_text("utf-8"))
            merged = {query: own.get(query, {}) | given.get(query, {}) for query in results.queries}
            qrels = {query: grades for query, grades in merged.items() if grades}
            policy = Policy(NoDecay(), versions=versions if versions in results.fields else None)
            yield Dataset(path.stem, replace(results, grades=None, expected={}), qrels, policy)


def without_labels(data: Dataset) -> dict[str, float]:
    return {
        "No decay": data.score(NoDecay()),
        "Exponential, 60 days": data.score(Exponential(60)),
        "LangChain": data.score_formula(langchain),
        "Onyx": data.score_formula(onyx),
        "Power, 2%": data.score(GENTLE),
        "Advice": data.score(advise(data.results, data.own).setting),
    }


def with_labels(data: Dataset, draws: int) -> dict[str, float]:
    """Tune on a few queries and score the rest; then tune on all, held out."""
    rng, among_all, alone = random.Random(0), [], []
    for _ in range(draws):
        few = data.only(rng.sample(sorted(data.qrels), FEW))
        rest = {query: grades for query, grades in data.qrels.items() if query not in few.qrels}
        baseline = data.score(NoDecay(), rest)
        among_all.append(data.score(data.tuned(few.qrels).setting, rest) - baseline)
        alone.append(data.score(few.tuned(few.qrels).setting, rest) - baseline)
    return {
        "Gain from ten labelled among all": fmean(among_all),
        "Gain from those ten alone": fmean(alone),
        "All labels, held out": data.tuned(data.qrels).held_out,
    }


def from_the_queue(data: Dataset, draws: int) -> dict[str, float]:
    """Grade only what the queue asks for, with the set's labels as the grader.

    Beside it, every hit of the same queries is graded. Each draw takes other queries.
    """
    settings = contenders(advise(data.results, data.own))
    queue = [item for item in grading_queue(data.results, settings) if item.query in data.qrels]
    rng, rows = random.Random(0), []
    for _ in range(draws):
        rng.shuffle(queue)
        asked = {
            query: {document: data.qrels[query].get(document, 0) for document in documents}
            for query, documents in islice(queue, GRADED)
        }
        partly = data.tuned(asked, GRADING_METRIC)
        fully = data.tuned({query: data.qrels[query] for query in asked}, GRADING_METRIC)
        rest = {query: grades for query, grades in data.qrels.items() if query not in asked}
        reports = {"queue": partly, "all": fully}.items()
        row = {"Hits graded a query": fmean(map(len, asked.values()))}
        row |= {f"Says `decay`, {name}": r.verdict == "decay" for name, r in reports}
        row |= {f"Gain shown, {name}": r.held_out - r.baseline for name, r in reports}
        row |= {f"Pick on the rest, {name}": data.score(r.setting, rest) for name, r in reports}
        rows.append(row)
    return {name: fmean(row[name] for row in rows) for name in rows[0]}


def print_table(sets: Sequence[Dataset], measure: Callable[[Dataset], dict[str, float]]) -> None:
    rows = {f"`{data.name}`": measure(data) for data in sets}
    names = list(next(iter(rows.values())))
    rows["Mean"] = {name: fmean(row[name] for row in rows.values()) for name in names}
    print(f"\n| Set | {' | '.join(names)} |\n" + "| --- " * (len(names) + 1) + "|")
    for label, row in rows.items():
        print(f"| {label} | {' | '.join(f'{row[name]:.3f}' for name in names)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--versions", metavar="FIELD")
    parser.add_argument("--draws", type=int, default=40)
    arguments = parser.parse_args()
    if not (sets := list(datasets(arguments.folder, arguments.versions))):
        parser.error("the folder has no results file with a .qrels beside it")
    print_table(sets, without_labels)
    if large := [data for data in sets if len(data.qrels) > GRADED]:
        print_table(large, lambda data: with_labels(data, arguments.draws))
        print_table(large, lambda data: from_the_queue(data, arguments.draws))


if __name__ == "__main__":
    main()
