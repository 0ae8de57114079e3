"""One query's rows under a setting: their factors, their adjusted scores and their order."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from freshness.decay import Decay
from freshness.policy import Policy, Setting, with_decay
from freshness.rulings import Ages, Rulings
from freshness.ties import Numbers, best_first
from freshness.values.fields import take

NO_RULINGS = Rulings()


class Scored:
    """The columns stay in input order, and `order` lists their row numbers from best to worst.

    An age is negative if future and None if undated. `effective_ages` are what each row's decay
    was given: under a period they are distances from it. `rows` number the rows in the whole input.
    `near` is an order under a similar setting, which only saves time.
    """

    def __init__(
        self,
        setting: Setting,
        scores: Numbers,
        ages: Ages,
        rulings: Rulings = NO_RULINGS,
        rows: Sequence[int] | None = None,
        near: Sequence[int] | None = None,
    ) -> None:
        self.setting, self.scores, self.ages = setting, scores, ages
        self.rulings, self.rows = rulings, rows
        self.evergreen, self.period = rulings.evergreen, rulings.period
        self.decay = setting.decay if isinstance(setting, Policy) else setting  # the main one
        # `usual` scores every row but those in `others`, which rules gave another decay.
        self.usual: Decay = self.decay
        self.others: dict[int, list[int]] = {}
        if rulings.period:
            self.usual, ages = self.policy.period_decay, rulings.distances or ages
        elif rulings.rules:
            self.others = _rows_by_rule(rulings)

        if self.others:  # whose own decay says what to do if they are undated
            ages = list(ages)
            for row in chain(*self.others.values()):
                ages[row] = 0.0
        self.effective_ages = self.usual.effective_ages(ages, rulings.evergreen, rows)
        self.factors = self.usual.factors(self.effective_ages)
        self.adjusted = self.usual.adjust(scores, self.factors)
        if self.others:
            self._score_others()
        self.order = best_first(scores, self.factors, self.adjusted, self.log_factors, near)
        if outdated := rulings.outdated:
            self.order.sort(key=outdated.__contains__)  # a stable sort, so both keep their order

    def _score_others(self) -> None:
        effective_ages = self.effective_ages = list(self.effective_ages)
        for rule, rows in self.others.items():
            decay = self.policy.rules[rule].decay
            numbers = take(self.rows, rows) if self.rows else rows
            ages = decay.effective_ages(take(self.ages, rows), None, numbers)
            factors = decay.factors(ages)
            adjusted = decay.adjust(take(self.scores, rows), factors)
            for row, age, factor, value in zip(rows, ages, factors, adjusted, strict=True):
                effective_ages[row], self.factors[row], self.adjusted[row] = age, factor, value

    def log_factors(self) -> list[float]:
        """Each factor's base-2 logarithm, which is finite even where the factor has underflowed."""
        logs = self.usual.log_factors(self.effective_ages)
        for rule, rows in self.others.items():
            own = self.policy.rules[rule].decay.log_factors(take(self.effective_ages, rows))
            for row, log in zip(rows, own, strict=True):
                logs[row] = log
        return logs

    @cached_property
    def policy(self) -> Policy:
        return Policy.of(self.setting)

    def decay_of(self, row: int) -> Decay:
        """The decay that scored a row. An evergreen row has the usual one, at age 0."""
        rule = self.rulings.rules[row] if self.rulings.rules else None
        if rule not in self.others or (self.evergreen and self.evergreen[row]):
            return self.usual
        return self.policy.rules[rule].decay

    @cached_property
    def current_rows(self) -> Sequence[int]:
        """The rows that can come first: those that are not outdated, unless all are."""
        rows, outdated = range(len(self.scores)), self.rulings.outdated
        if not outdated:
            return rows
        return [row for row in rows if row not in outdated] or rows

    @cached_property
    def main_rows(self) -> Sequence[int]:
        """Of those, the rows that the main decay scores."""
        if self.period:
            return []
        elsewhere = set(chain(*self.others.values()))
        if not elsewhere:
            return self.current_rows
        return [row for row in self.current_rows if row not in elsewhere]

    def among(self, rows: Sequence[int], decay: Decay) -> "Scored":
        """Just these current rows, numbered afresh, under another main decay and no period."""
        evergreen, rules = self.rulings.evergreen, self.rulings.rules
        rulings = Rulings(evergreen and take(evergreen, rows), rules and take(rules, rows))
        setting = with_decay(self.setting, decay)
        return Scored(setting, take(self.scores, rows), take(self.ages, rows), rulings)

    @cached_property
    def original_order(self) -> list[int]:
        """Row numbers from best to worst by score alone."""
        return sorted(range(len(self.scores)), key=self.scores.__getitem__, reverse=True)

    @cached_property
    def original_ranks(self) -> list[int]:
        """Each row's rank by score alone, in input order."""
        ranks = [0] * len(self.scores)
        for rank, row in enumerate(self.original_order, 1):
            ranks[row] = rank
        return ranks


def _rows_by_rule(rulings: Rulings) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    evergreen = rulings.evergreen
    for row, rule in enumerate(rulings.rules or ()):
        if rule is not None and not (evergreen and evergreen[row]):
            found.setdefault(rule, []).append(row)
    return found
