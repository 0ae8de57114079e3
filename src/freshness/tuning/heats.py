"""Running many small heats under many settings.

Ranking each heat under each setting would spend most of its time on the calls themselves. So the
heats are laid end to end as one column, which a decay scores in one call, and each graded
document's place is then found by bisection. This is where a search spends its time.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from freshness.decay import Decay
from freshness.policy import Policy, Setting
from freshness.steps import BLOCK, Steps, within
from freshness.ties import TINY
from freshness.tuning.pruning import Heat
from freshness.values.fields import take

Counts = Sequence[int]  # by setting, how many of a heat's field beat one graded document


def run_heats(heats: Sequence[Heat], settings: Sequence[Setting]) -> Steps[list[Counts]]:
    """The counts of every heat's graded documents, in order. The settings share their rules."""
    counts: list[Counts] = []
    done = 0
    for some in _batches(heats):
        share = done / len(heats), (done := done + len(some)) / len(heats)
        counts += yield from within(*share, Batch(some, settings[0]).run(settings))
    return counts


def _batches(heats: Sequence[Heat]) -> Iterator[list[Heat]]:
    batch: list[Heat] = []
    size = 0
    for heat in heats:
        if batch and size + len(heat.hits.scores) > BLOCK:
            yield batch
            batch, size = [], 0
        batch.append(heat)
        size += len(heat.hits.scores)
    if batch:
        yield batch


class Batch:
    def __init__(self, heats: list[Heat], setting: Setting) -> None:
        self.heats = heats
        # One entry a hit, with the hits of each document side by side.
        self.scores: list[float] = []
        self.ages: list[float | None] = []
        self.ruled: dict[int, float] = {}  # the adjusted score, if a rule's own decay gives it
        # One entry a document in a heat: where its hits are.
        self.documents: list[slice] = []
        # One entry a heat: where its field is among the documents, and its graded among the next.
        self.fields: list[slice] = []
        self.graded_of: list[slice] = []
        # One entry a graded document: where it is, its heat, and whether it is in that field.
        self.graded: list[int] = []
        self.heat_of: list[int] = []
        self.in_field: list[bool] = []
        for number, heat in enumerate(heats):
            self._add(number, heat, setting)
        self._effective_ages: dict[float, Sequence[float]] = {}

    def _add(self, number: int, heat: Heat, setting: Setting) -> None:
        hits, evergreen = heat.hits, heat.hits.rulings.evergreen
        ruled = {}
        if hits.rulings.rules:
            scored = hits.scored(setting)
            ruled = {place: scored.adjusted[place] for place in chain(*scored.others.values())}
        places = defaultdict(list)
        for place, name in enumerate(hits.documents):
            places[name].append(place)

        first, positions = len(self.documents), {}
        for name in dict.fromkeys(heat.field + heat.graded):
            positions[name] = len(self.documents)
            self.documents.append(slice(len(self.scores), len(self.scores) + len(places[name])))
            for place in places[name]:
                if place in ruled:
                    self.ruled[len(self.scores)] = ruled[place]
                ageless = place in ruled or (evergreen and evergreen[place])
                self.scores.append(hits.scores[place])
                self.ages.append(0.0 if ageless else hits.ages[place])

        self.fields.append(field := slice(first, first + len(heat.field)))
        self.graded_of.append(slice(len(self.graded), len(self.graded) + len(heat.graded)))
        for name in heat.graded:
            self.graded.append(positions[name])
            self.heat_of.append(number)
            self.in_field.append(positions[name] < field.stop)

    def run(self, settings: Sequence[Setting]) -> Steps[list[Counts]]:
        by_setting = []
        for done, setting in enumerate(settings):
            by_setting.append(self._count(setting))
            yield done / len(settings)
        return list(zip(*by_setting, strict=True))

    def _count(self, setting: Setting) -> list[int]:
        """For each graded document, how many of its heat's field beat it."""
        values = self._document_scores(setting.decay if isinstance(setting, Policy) else setting)
        ascending = [sorted(values[field]) for field in self.fields]
        counts, unsure = [], set()
        for value, heat, in_field in zip(
            take(values, self.graded), self.heat_of, self.in_field, strict=True
        ):
            field = ascending[heat]
            no_higher = bisect_right(field, value)
            counts.append(len(field) - no_higher)
            equals = no_higher - bisect_left(field, value)
            if equals > (1 if in_field else 0) or -TINY < value < TINY:
                unsure.add(heat)
        for heat in unsure:  # ties and underflow have rules of their own, so ask the ranking
            counts[self.graded_of[heat]] = _count_by_ranking(self.heats[heat], setting)
        return counts

    def _document_scores(self, decay: Decay) -> list[float]:
        """Each document's highest adjusted score."""
        if decay.undated_age not in self._effective_ages:
            self._effective_ages[decay.undated_age] = decay.effective_ages(self.ages)
        adjusted = decay.adjust(self.scores, decay.factors(self._effective_ages[decay.undated_age]))
        for hit, value in self.ruled.items():
            adjusted[hit] = value
        if len(self.documents) == len(adjusted):
            return adjusted
        return [max(adjusted[hits]) for hits in self.documents]


def _count_by_ranking(heat: Heat, setting: Setting) -> list[int]:
    field, passed, counts = set(heat.field), 0, {}
    for name in heat.hits.ranked(setting):
        counts[name] = passed
        if name in field:
            passed += 1
    return [counts[name] for name in heat.graded]
