"""Dropping, once, the hits that no main decay can make matter.

The two laws say that a hit stays behind one that scores at least as well and is no older. They
hold only among hits that the same curve scores, so hits are compared within such a lane. An
outdated hit comes after every current one, whatever their lanes.
"""

from bisect import insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from freshness.policy import Setting
from freshness.steps import BLOCK, Steps, blocks
from freshness.tuning.lineup import Lineup
from freshness.values.fields import take

Lane = tuple[int | None, bool]  # the rule that scores a hit, if any, and whether it is undated
MAIN: Lane = (None, False)


class Heat(NamedTuple):
    """A question for each setting: how many of the `field` beat each of the `graded`?"""

    hits: Lineup
    field: list[str]
    graded: list[str]


class Contest(NamedTuple):
    """What is left of a query. A metric needs only the ranks of documents graded other than 0.

    Such a document's rank is 1, plus its count in `ahead`, plus those who beat it in each heat.
    """

    contenders: Lineup  # the hits that may reach the top k
    ahead: dict[str, int]
    heats: list[Heat]


def contest(hits: Lineup, setting: Setting, grades: Mapping[str, int], k: int) -> Steps[Contest]:
    """Reduce a query to what can affect its top `k` documents, or its whole list if `k` is 0."""
    lanes, k = Lanes(hits), k or len(hits.scores)
    contenders: list[int] = []
    ahead: dict[str, int] = {}
    heats: list[Heat] = []
    above = 0  # the documents in the tier before
    for tier in _tiers(hits):
        if above >= k:
            break
        survivors = yield from lanes.survivors(tier, k - above)
        contenders += survivors
        if not hits.rulings.period:
            sure, more = yield from _heats(lanes, survivors, grades)
            ahead |= {name: above + count for name, count in sure.items()}
            heats += more
        above = len({hits.documents[place] for place in survivors})
    left = hits.only(contenders)
    if hits.rulings.period:  # the main decay has no say, so one ranking settles it
        ahead = {name: n for n, name in enumerate(left.ranked(setting)) if grades.get(name)}
    return Contest(left, ahead, heats)


def _tiers(hits: Lineup) -> list[Sequence[int]]:
    """The current hits, then those of the documents that have only outdated ones."""
    places, outdated = range(len(hits.scores)), hits.rulings.outdated
    if not outdated:
        return [places]
    current = [place for place in places if place not in outdated]
    placed = {hits.documents[place] for place in current}
    return [current, [place for place in sorted(outdated) if hits.documents[place] not in placed]]


class Lanes:
    """Each hit's lane, and the age by which it is compared there."""

    def __init__(self, hits: Lineup) -> None:
        rulings, count = hits.rulings, len(hits.scores)
        ages: Any = rulings.distances or hits.ages
        rules = None if rulings.period else rulings.rules
        self.hits = hits
        self.lanes: Sequence[Lane] = [MAIN] * count
        self.ages: Sequence[float] = ages
        if rules or rulings.evergreen or None in ages or min(self.ages, default=0) < 0:
            evergreen = rulings.evergreen or [False] * count
            rows = list(zip(ages, rules or [None] * count, evergreen, strict=True))
            # The undated have a lane of their own, since models differ on how old they are.
            self.lanes = [MAIN if keep else (rule, age is None) for age, rule, keep in rows]
            self.ages = [0.0 if keep or age is None else max(age, 0.0) for age, _, keep in rows]

    def survivors(self, places: Sequence[int], k: int) -> Steps[list[int]]:
        """The hits that can be their document's best and among the first `k` documents."""
        by_lane: dict[Lane, Sequence[int]] = {MAIN: places}
        if len(kinds := set(self.lanes)) > 1:
            by_lane = {lane: [p for p in places if self.lanes[p] == lane] for lane in kinds}
        settled: list[int] = []
        for lane in by_lane.values():
            kept: list[int] = []
            for block in blocks(lane):
                if len(kept) > BLOCK:  # sieving these again would make the steps long
                    settled += kept
                    kept = []
                kept = self._sieve([*kept, *block], k)
                yield 0
            settled += kept
        return settled

    def _sieve(self, places: list[int], k: int) -> list[int]:
        """Going down by score, keep each hit that is younger than what is already ahead of it."""
        ages, documents = self.ages, self.hits.documents
        kept = []
        youngest: dict[str, float] = {}  # by document
        bar: list[float] = []  # the k lowest of those ages
        for place in sorted(sorted(places), key=self.hits.scores.__getitem__, reverse=True):
            age = ages[place]
            if len(bar) == k and bar[-1] <= age:
                continue  # k documents always beat it
            if (own := youngest.get(documents[place])) is not None:
                if own <= age:
                    continue  # another chunk of its document always does
                if own <= bar[-1]:
                    bar.remove(own)
            youngest[documents[place]] = age
            insort(bar, age)
            del bar[k:]
            kept.append(place)
        return kept

    def rivals(self, others: list[int], graded: list[int]) -> tuple[list[int], set[str]]:
        """The hits that may or may not beat a graded one, and the documents that beat them all."""
        scores, ages, documents = self.hits.scores, self.ages, self.hits.documents
        lane, *more = {self.lanes[place] for place in graded}
        if more:
            return others, set()
        worst, best = min(take(scores, graded)), max(take(scores, graded))
        youngest, oldest = min(take(ages, graded)), max(take(ages, graded))
        rivals, winners = [], set()
        for place in others:
            if self.lanes[place] != lane:
                rivals.append(place)
            elif scores[place] > best and ages[place] <= youngest:
                winners.add(documents[place])
            elif scores[place] >= worst or ages[place] < oldest:
                rivals.append(place)
        return [place for place in rivals if documents[place] not in winners], winners


def _heats(
    lanes: Lanes, places: list[int], grades: Mapping[str, int]
) -> Steps[tuple[dict[str, int], list[Heat]]]:
    """For one tier: how many documents always beat each graded one, and heats for the rest."""
    hits = lanes.hits
    graded = [place for place in places if grades.get(hits.documents[place])]
    if not graded:
        return {}, []
    others = [place for place in places if not grades.get(hits.documents[place])]
    rivals, winners = lanes.rivals(others, graded)
    names = list(dict.fromkeys(take(hits.documents, graded)))
    by_document = defaultdict(list)
    for place in graded + rivals:
        by_document[hits.documents[place]].append(place)
    heats = []
    for field in blocks(list(by_document)):  # a huge query runs as several heats, to pause between
        entered = {place for name in field for place in by_document[name]}.union(graded)
        if len(by_document) > 1:
            heats.append(Heat(hits.only(list(entered)), list(field), names))
        yield 0
    return dict.fromkeys(names, len(winners)), heats
