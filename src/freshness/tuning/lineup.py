"""Some of one query's hits, with what a policy has ruled on them."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from freshness.policy import Setting
from freshness.results import Results
from freshness.rulings import Ages, Rulings
from freshness.scored import Scored
from freshness.steps import Steps, blocks
from freshness.values.fields import take


class Lineup(NamedTuple):
    """The columns are in input order. A hit's number in them is its place."""

    documents: Sequence[str]
    scores: Sequence[float]
    ages: Ages
    rulings: Rulings

    @staticmethod
    def of(results: Results, query: str, setting: Setting) -> "Lineup":
        rows = results.queries[query]
        return Lineup(
            take(results.documents or results.ids, rows),
            take(results.scores, rows),
            take(results.ages, rows),
            results.rulings(query, setting),
        )

    def only(self, places: Sequence[int]) -> "Lineup":
        """Fewer hits, which keep their rulings: an old version stays old without the new one."""
        places, ruled = sorted(places), self.rulings
        outdated = {
            new: ruled.outdated[old] for new, old in enumerate(places) if old in ruled.outdated
        }
        rulings = Rulings(
            ruled.evergreen and take(ruled.evergreen, places),
            ruled.rules and take(ruled.rules, places),
            outdated,
            ruled.period,
            ruled.distances and take(ruled.distances, places),
        )
        documents, scores = take(self.documents, places), take(self.scores, places)
        return Lineup(documents, scores, take(self.ages, places), rulings)

    def scored(self, setting: Setting) -> Scored:
        """Under a setting with the rules that made the rulings, and any main decay."""
        return Scored(setting, self.scores, self.ages, self.rulings)

    def ranked(self, setting: Setting) -> list[str]:
        """The documents from best to worst, each placed by its best hit."""
        return list(dict.fromkeys(take(self.documents, self.scored(setting).order)))

    def top(self, setting: Setting, k: int) -> Steps[list[str]]:
        """The first `k` of those. Each block of hits is ranked with the leaders so far."""
        leaders: dict[str, int] = {}
        for block in blocks(range(len(self.scores))):
            places = sorted([*islice(leaders.values(), k), *block])
            some = self if len(places) == len(self.scores) else self.only(places)
            leaders = {}
            for place in take(places, some.scored(setting).order):
                leaders.setdefault(self.documents[place], place)
            yield 0
        return list(islice(leaders, k))
