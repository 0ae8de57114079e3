"""The settings of one search: each candidate decay under each choice of rules."""

from collections.abc import Sequence

from freshness.decay import Decay
from freshness.policy import Policy, Setting, with_decay
from freshness.tuning.advice import Advice
from freshness.tuning.candidates import Candidates, is_plain
from freshness.tuning.choice import Plan, Round
from freshness.tuning.report import Curve


class SearchSpace:
    """A setting's column is its number: the decays of the first variant, then of the next.

    A variant is the user's own rules with versions and periods on or off. The advised one is first.
    """

    def __init__(self, candidates: Candidates, advice: Advice, current: Setting | None) -> None:
        self.candidates = candidates
        tried = [decay for decays in (*candidates.first, candidates.others) for decay in decays]
        self.off, advised = tried[0], advice.policy
        self.variants = _variants(advised.replace(decay=self.off), advice)
        allowed = any(type(decay) is type(advised.decay) for decay in tried)
        self.start = advised.decay if allowed else self.off
        self.tried = len({*tried, self.start}) * len(self.variants)
        # The user's setting is scored but cannot be chosen: these very labels may have led to it.
        beside = [advised.decay, Policy.of(current or self.off).decay]
        self.decays = list(dict.fromkeys([*tried, *beside]))
        self._places = {decay: place for place, decay in enumerate(self.decays)}

    def settings(self, variant: Setting) -> list[Setting]:
        return [with_decay(variant, decay) for decay in self.decays]

    def setting(self, column: int) -> Setting:
        variant, place = divmod(column, len(self.decays))
        return with_decay(self.variants[variant], self.decays[place])

    def column(self, setting: Setting) -> int:
        decay = Policy.of(setting).decay
        variant = self.variants.index(with_decay(Policy.of(setting).simplest, self.off))
        return variant * len(self.decays) + self._places[decay]

    def _columns(self, decays: Sequence[Decay]) -> list[int]:
        starts = range(0, len(self.variants) * len(self.decays), len(self.decays))
        return [start + self._places[decay] for decay in decays for start in starts]

    @property
    def plan(self) -> Plan:
        """The advice stands until the labels show something better."""
        rounds = [Round(self._columns(decays), False) for decays in self.candidates.first]
        if self.candidates.others:
            rounds.append(Round(self._columns(self.candidates.others), True))
        return Plan(self._places[self.start], rounds)

    def curves(self, means: Sequence[float], best: int) -> list[Curve]:
        """Under the rules of `best`: each model's plain decay, and the family of its own."""
        first, chosen = best - best % len(self.decays), Policy.of(self.setting(best)).decay
        family = chosen.own and chosen.with_scale(0.5)
        offered = {*self.candidates.others, self.start}.union(*self.candidates.first)
        curves: dict[tuple[bool, str], Curve] = {}
        for decay, mean in zip(self.decays, means[first:], strict=False):
            if decay.scale is None or decay not in offered:
                continue
            if is_plain(decay):
                curve = Curve(decay.name, decay, [])
            elif type(decay) is type(chosen) and decay.with_scale(0.5) == family:
                curve = Curve(", ".join([chosen.name, *str(chosen).split(", ")[2:]]), chosen, [])
            else:
                continue
            curve = curves.setdefault((not is_plain(decay), curve.label), curve)
            curve.points.append((decay.scale, mean))
        return [curve._replace(points=sorted(curve.points)) for _, curve in sorted(curves.items())]


def _variants(advised: Policy, advice: Advice) -> list[Setting]:
    field = advised.versions or (advice.versions.field if advice.versions else None)
    return [
        advised.replace(versions=versions, periods=periods).simplest
        for versions in dict.fromkeys([advised.versions, None, field])
        for periods in dict.fromkeys([advised.periods, False, advice.periods.queries > 0])
    ]
