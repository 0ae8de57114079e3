"""What a search found, as figures and as the sentences that the page and the command print."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from freshness.decay import Decay, Exponential, NoDecay, Power
from freshness.errors import quoted
from freshness.policy import Policy, Setting
from freshness.tuning.advice import Advice
from freshness.tuning.breakdown import Breakdown, Change
from freshness.tuning.candidates import is_plain
from freshness.tuning.choice import Verdict
from freshness.tuning.evaluation import Evaluation
from freshness.tuning.intervals import EQUAL, WORTHWHILE
from freshness.tuning.plain_data import to_plain

LABELS = {
    "best": "Tuned, in sample",
    "advice": "Advice without labels",
    "baseline": "No decay",
    "current": "Your setting",
    "off": "No decay, with your rules",
}
_IN_JSON = """verdict headline setting proven notes best metric baseline in_sample held_out interval
current current_score advice advice_score wins ties losses stale_metric stale stale_at_1 stuck
unanswerable unjudged queries_needed expires fold_picks settings_tried breakdowns changes curves"""


class Curve(NamedTuple):
    """The metric along a main parameter. `setting.with_scale(value)` is a point's main decay."""

    label: str
    setting: Decay
    points: list[tuple[float, float]]


class Figure(NamedTuple):
    """A line of the summary. What is not known is None."""

    label: str
    value: float
    stale: float | None = None
    stale_at_1: float | None = None
    setting: Setting | None = None


@dataclass(frozen=True)
class Report:
    """Apply `setting`. The figures describe `best`, which differs only if decay does not help."""

    verdict: Verdict
    metric: str
    stale_metric: str  # such as Stale@10
    # By the names best, baseline, advice, current (if given) and off: no decay, with the user's
    # own rules. The figure of `best` is on the queries that chose it, and so flatters it.
    scored: dict[str, Figure]
    held_out: float  # each query under the settings that the other folds chose
    interval: tuple[float, float]  # 99%, on held_out - baseline
    advice: Advice  # what the results alone suggest
    settings_tried: int
    fold_picks: list[Setting]  # what is chosen with each fifth of the queries left out
    stuck: dict[str, list[str]]  # outdated document -> queries whose top k it never leaves
    changes: list[Change]
    breakdowns: list[Breakdown]
    queries_needed: int | None  # in all, if inconclusive
    unanswerable: list[str]  # the queries none of whose hits is relevant
    unjudged: int  # among the top results under `best`
    coverage: list[str]  # what the labels leave out
    curves: list[Curve]  # each model's plain setting, then the family of `best` if that is another

    @property
    def recommended(self) -> Figure:
        return self.scored["off" if self.verdict == "no-decay" else "best"]

    @property
    def setting(self) -> Setting:
        """The recommendation, and what one click applies."""
        return self.recommended.setting or NoDecay()

    @property
    def best(self) -> Setting:
        return self.scored["best"].setting or NoDecay()

    @property
    def current(self) -> Setting | None:
        return self.scored["current"].setting if "current" in self.scored else None

    @property
    def baseline(self) -> float:
        return self.scored["baseline"].value

    @property
    def in_sample(self) -> float:
        return self.scored["best"].value

    @property
    def advice_score(self) -> float:
        return self.scored["advice"].value

    @property
    def current_score(self) -> float | None:
        return self.scored["current"].value if "current" in self.scored else None

    @property
    def stale(self) -> dict[str, float]:
        """Stale@k for baseline, best and current. Empty if nothing is graded -1."""
        return {name: f.stale for name, f in self._compared.items() if f.stale is not None}

    @property
    def stale_at_1(self) -> dict[str, float]:
        pairs = self._compared.items()
        return {name: f.stale_at_1 for name, f in pairs if f.stale_at_1 is not None}

    @property
    def _compared(self) -> dict[str, Figure]:
        return {n: self.scored[n] for n in ("baseline", "best", "current") if n in self.scored}

    @property
    def proven(self) -> bool:
        return self.verdict != "inconclusive"

    @property
    def expires(self) -> bool:
        """Whether the setting leans on ages that these hits will grow out of."""
        decay = Policy.of(self.setting).decay
        return not (isinstance(decay, NoDecay | Exponential | Power) and is_plain(decay))

    @property
    def helped(self) -> list[Change]:
        """The queries that gain, those that gain most first."""
        return sorted((c for c in self.changes if c.gain > EQUAL), key=lambda c: -c.gain)

    @property
    def hurt(self) -> list[Change]:
        """The queries that lose, those that lose most first."""
        return sorted((c for c in self.changes if c.gain < -EQUAL), key=lambda c: c.gain)

    @property
    def wins(self) -> int:
        return len(self.helped)

    @property
    def losses(self) -> int:
        return len(self.hurt)

    @property
    def ties(self) -> int:
        return len(self.changes) - self.wins - self.losses

    @property
    def figures(self) -> list[Figure]:
        """The summary, with the figure to trust first."""
        names = ["best", "advice", "baseline", "current"]
        if self.verdict == "no-decay" and isinstance(self.setting, Policy):
            names.append("off")
        lines = [self.scored[name] for name in names if name in self.scored]
        return [Figure("Tuned, held out", self.held_out), *lines]

    @property
    def warnings(self) -> list[str]:
        """The groups of queries that the recommended setting hurts."""
        if self.setting != self.best:
            return []
        return [warning for breakdown in self.breakdowns for warning in breakdown.warnings]

    @property
    def headline(self) -> str:
        if self.verdict == "no-decay":
            return "Decay does not help on these queries. Leave it off."
        if isinstance(self.best, NoDecay):
            return "Not enough evidence yet. So far, no setting clearly beats no decay."
        if self.verdict == "decay":
            helps = "Rules help" if Policy.of(self.best).decay.scale is None else "Decay helps"
            but = ", though not on every kind of query" if self.warnings else ""
            return f"{helps}{but}. Use {self.best}."
        headline = f"Not enough evidence yet. The best setting so far, unproven, is {self.best}."
        if self.held_out < self.baseline - EQUAL:
            headline += " On held-out queries, tuning did worse than no decay."
        return headline

    @property
    def notes(self) -> list[str]:
        """Every sentence that goes under the headline."""
        return self.findings + self.coverage

    @property
    def findings(self) -> list[str]:
        """The evidence for the headline, then what to do next."""
        low, high = self.interval
        notes = [
            f"On held-out queries, tuning changes {self.metric} by "
            f"{self.held_out - self.baseline:+.3f} (99% interval {low:+.3f} to {high:+.3f})."
        ]
        if self.verdict == "no-decay":
            notes[0] += f" Any gain is below {WORTHWHILE}."
        notes += self.warnings
        if self.queries_needed:
            notes.append(
                f"A verdict needs roughly {self.queries_needed:,} labelled queries with a relevant "
                f"document; you have labelled {len(self.changes):,}. "
                "Add queries that already work too, or the harm decay does to them goes unseen."
            )
        if self.current_score is not None and self.current_score < self.baseline - WORTHWHILE:
            notes.append(f"Your setting ({self.current}) scores worse than no decay.")
        return notes + self._on_the_pick() + self._on_outdated()

    def _on_the_pick(self) -> list[str]:
        notes, guess = [], self.advice.versions
        if self.setting == self.advice.setting and self.advice.verdict == "advice":
            notes.append(
                "The results alone suggest this same setting, and the labels show no better one."
            )
        elif self.verdict == "decay" and set(self.fold_picks) != {self.best}:
            same = self.fold_picks.count(self.best)
            notes.append(
                "The exact setting is not settled: with a fifth of the queries left out, it is "
                f"chosen in {same} of {len(self.fold_picks)} tries."
            )
        if guess and Policy.of(self.setting).versions:
            notes.append(
                f"The field {quoted(guess.field)} was taken to name one page across its versions. "
                "Check that it does."
            )
        if self.expires:
            notes.append(
                "This setting will expire: its curve fits the ages that these hits have today, and "
                "their order will change as the clock moves. Tune again as they age."
            )
        return notes

    def _on_outdated(self) -> list[str]:
        notes, top = [], f"top {self.stale_metric.partition('@')[2]}"
        if share := self.recommended.stale:
            notes.append(
                f"With the recommended setting, {share:.1%} of queries still have an outdated "
                f"document in the {top}, where a model may read it."
            )
        if self.stuck:
            names = ", ".join(map(quoted, list(self.stuck)[:5]))
            more = f" and {len(self.stuck) - 5:,} more" if len(self.stuck) > 5 else ""
            notes.append(
                "Remove from the index the outdated documents that no query needs and no setting "
                f"gets out of the {top}: {names}{more}."
            )
        return notes

    def with_current(self, found: Evaluation | None) -> "Report":
        """The same report beside another setting of the user's, or none, with no new search."""
        scored = {name: figure for name, figure in self.scored.items() if name != "current"}
        if found:
            stale = found.metrics.get(self.stale_metric), found.stale_at_1.get("setting")
            value = found.metrics[self.metric]
            scored["current"] = Figure(LABELS["current"], value, *stale, found.setting)
        return replace(self, scored=scored)

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON. Settings are as `Policy.from_dict` reads them."""
        return {name: to_plain(getattr(self, name)) for name in _IN_JSON.split()}
