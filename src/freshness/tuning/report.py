"""What a search found, as figures and as the sentences that the page and the command print."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from freshness.decay import Decay, NoDecay
from freshness.errors import quoted
from freshness.tuning.validation import EQUAL, WORTHWHILE, Verdict


class Change(NamedTuple):
    """One query's figure without decay and under the best setting."""

    query: str
    before: float
    after: float

    @property
    def gain(self) -> float:
        return self.after - self.before


class Curve(NamedTuple):
    """The metric at each time scale in days. `setting.with_scale(days)` is a point's setting."""

    label: str
    setting: Decay
    points: list[tuple[float, float]]


class Figure(NamedTuple):
    """A line of the summary. `stale` is None where it is not known."""

    label: str
    value: float
    stale: float | None


@dataclass(frozen=True)
class Report:
    """Apply `setting`. The figures describe `best`, which differs only if decay does not help."""

    verdict: Verdict
    best: Decay
    metric: str
    baseline: float  # without decay
    in_sample: float  # `best` on the queries that chose it, and so flattered
    held_out: float  # each query under the setting that the other folds chose
    interval: tuple[float, float]  # 99%, on held_out - baseline
    settings_tried: int
    current: Decay | None
    current_score: float | None
    stale_metric: str  # such as Stale@10
    stale: dict[str, float]  # for baseline, best and current; empty if nothing is graded -1
    stuck: dict[str, list[str]]  # outdated document -> queries whose top k it never leaves
    changes: list[Change]
    queries_needed: int | None  # in all, if inconclusive
    unjudged: int  # among the top results under `best`
    coverage: list[str]  # what the labels leave out
    curves: list[Curve]  # each model's plain setting, then the family of `best` if that is another

    @property
    def setting(self) -> Decay:
        """The recommendation, and what one click applies."""
        return NoDecay(undated=self.best.undated) if self.verdict == "no-decay" else self.best

    @property
    def proven(self) -> bool:
        return self.verdict != "inconclusive"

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
        lines = [
            Figure("Tuned, held out", self.held_out, None),
            Figure("Tuned, in sample", self.in_sample, self.stale.get("best")),
            Figure("No decay", self.baseline, self.stale.get("baseline")),
        ]
        if self.current_score is not None:
            lines.append(Figure("Your setting", self.current_score, self.stale.get("current")))
        return lines

    @property
    def headline(self) -> str:
        if self.verdict == "decay":
            return f"Decay helps. Use {self.setting}."
        if self.verdict == "no-decay":
            return "Decay does not help on these queries. Leave it off."
        if self.best.scale is None:
            return "Not enough evidence yet. So far, no setting beats no decay."
        lost = " On held-out queries, tuning did worse than no decay." * (
            self.held_out < self.baseline
        )
        return f"Not enough evidence yet. The best setting so far, unproven, is {self.best}.{lost}"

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
        if self.queries_needed:
            notes.append(
                f"A verdict needs roughly {self.queries_needed:,} labelled queries with a relevant "
                f"document; you have labelled {len(self.changes):,}. "
                "Add queries that already work too, or the harm decay does to them goes unseen."
            )
        if self.current_score is not None and self.current_score < self.baseline - WORTHWHILE:
            notes.append(f"Your setting ({self.current}) scores worse than no decay.")
        top = f"top {self.stale_metric.partition('@')[2]}"
        if share := self.stale.get("baseline" if self.verdict == "no-decay" else "best"):
            notes.append(
                f"With the recommended setting, {share:.1%} of queries still have an outdated "
                f"document in the {top}, where a model may read it."
            )
        if self.stuck:
            names = ", ".join(map(quoted, list(self.stuck)[:5]))
            more = f" and {len(self.stuck) - 5:,} more" if len(self.stuck) > 5 else ""
            notes.append(
                "Remove from the index the outdated documents that no setting gets out of the "
                f"{top}: {names}{more}."
            )
        return notes

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON. Settings are as `Decay.from_dict` reads them."""
        derived = ("headline", "setting", "proven", "wins", "ties", "losses", "notes")
        names = ["verdict", *derived, *vars(self)]
        return {name: _plain(getattr(self, name)) for name in names if name != "coverage"}


def _plain(value: Any) -> Any:
    if isinstance(value, Change | Curve):
        return {name: _plain(part) for name, part in value._asdict().items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.to_dict() if isinstance(value, Decay) else value
