"""The models: how an age becomes a factor, and a factor an adjusted score.

Everything works on whole columns, which is what makes plain Python fast enough. Two laws hold for
every setting: getting older never helps, and a higher score never hurts.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import repeat
from operator import mul
from typing import Any, ClassVar, Self

from freshness.axes import TIME, Axis
from freshness.errors import FreshnessError, quoted
from freshness.parameters import (
    COST,
    CUTOFF,
    HALF_LIFE,
    ONSET,
    PARAMETERS,
    PENALTY,
    SHARED,
    Parameter,
)
from freshness.ties import Numbers, best_first
from freshness.values.durations import Duration

MODELS: dict[str, type["Decay"]] = {}


class Decay:
    """A model and its parameters. Immutable, with durations in days.

    A model is a subclass with a `name`, a `summary`, its `own` parameters (the main one first)
    and a `curve`. Defining it adds it to the page, the command line and the tuner.
    """

    name: ClassVar[str]
    summary: ClassVar[str]
    formula: ClassVar[str] = "curve({age})"  # how a row explains its factor
    own: ClassVar[tuple[Parameter, ...]] = ()
    oldest: ClassVar[float] = math.inf  # the age that `undated="oldest"` stands for
    axis: ClassVar[Axis] = TIME  # that of its main parameter

    grace: float
    floor: float
    blend: float | None
    undated: str | float

    def __init_subclass__(cls) -> None:
        MODELS.setdefault(cls.name, cls)
        if cls.own and cls.own[0].axis:
            cls.axis = cls.own[0].axis

    def __init__(self, /, *args: Duration, **values: Any) -> None:
        given = dict(zip((p.name for p in self.own), args, strict=False))
        names = [p.name for p in self.own + SHARED]
        for name in values:
            if name not in names or name in given:
                raise FreshnessError(
                    f"The {self.name} model takes {', '.join(names)}, not {name}", name
                )
        if len(args) > len(given):
            raise FreshnessError(f"Give the {self.name} model's options by name")
        given |= values
        vars(self).update({p.name: p.read(given.get(p.name)) for p in self.own + SHARED})

    def curve(self, ages: Numbers) -> list[float]:
        """The curve at each age past the grace period, from 0 up to and including infinity."""
        raise NotImplementedError

    def log_curve(self, ages: Numbers) -> list[float]:
        """Its base-2 logarithm. A model whose curve can underflow works this out directly."""
        return [math.log2(value) if value > 0 else -math.inf for value in self.curve(ages)]

    @property
    def undated_age(self) -> float:
        """The age that a row with no date is scored at."""
        if isinstance(self.undated, str):
            return 0.0 if self.undated == "fresh" else self.oldest
        return self.undated

    def effective_ages(
        self,
        ages: Sequence[float | None],
        evergreen: Sequence[object] | None = None,
        rows: Sequence[int] | None = None,
    ) -> Numbers:
        """The age each row is scored at: 0 if future or evergreen, and by rule if undated.

        `rows` are their numbers in the whole input, for an error to name.
        """
        if evergreen:
            ages = [0.0 if keep else age for age, keep in zip(ages, evergreen, strict=True)]
        known: Any = ages
        try:
            if not ages or min(known) >= 0:
                return known  # type: ignore[no-any-return]
        except TypeError:  # some row is undated
            if self.undated == "error":
                row = rows[ages.index(None)] if rows else ages.index(None)
                message = f"Row {row + 1} has no date, and undated is set to error"
                raise FreshnessError(message, "undated") from None
        assumed = self.undated_age
        return [assumed if age is None else age if age > 0 else 0.0 for age in ages]

    def factors(self, ages: Numbers) -> list[float]:
        """The factor at each effective age."""
        values, floor = self.curve(self._past_grace(ages)), self.floor
        return [value if value > floor else floor for value in values] if floor else values

    def log_factors(self, ages: Numbers) -> list[float]:
        """Their base-2 logarithms, which still differ where factors are too small for a float."""
        logs = self.log_curve(self._past_grace(ages))
        return list(map(max, logs, repeat(math.log2(self.floor)))) if self.floor else logs

    def factor(self, age: float) -> float:
        """The factor at one age in days."""
        return self.factors([max(age, 0.0)])[0]

    def adjust(self, scores: Numbers, factors: Numbers) -> list[float]:
        """Each score with its factor folded in."""
        if weight := self.blend:
            rest = 1 - weight
            return [rest * s + weight * f for s, f in zip(scores, factors, strict=True)]
        if not scores or min(scores) >= 0:
            return list(map(mul, scores, factors))
        # Multiplying a negative score would reward age. One merged formula would round small
        # factors away, so these stay two branches.
        return [s * f if s >= 0 else s * (2 - f) for s, f in zip(scores, factors, strict=True)]

    def rank(self, scores: Numbers, ages: Numbers) -> tuple[list[int], list[float], list[float]]:
        """Row numbers from best to worst, then each row's factor and adjusted score.

        `ages` are effective ages. Ties go to the higher score, the higher factor, the earlier row.
        """
        factors = self.factors(ages)
        adjusted = self.adjust(scores, factors)
        order = best_first(scores, factors, adjusted, lambda: self.log_factors(ages))
        return order, factors, adjusted

    def _past_grace(self, ages: Numbers) -> Numbers:
        grace = self.grace
        return [age - grace if age > grace else 0.0 for age in ages] if grace else ages

    @property
    def scale(self) -> float | None:
        """The main parameter, if the model has one: a half-life or cutoff in days, or a cost."""
        return getattr(self, self.own[0].name) if self.own else None

    def with_scale(self, value: float) -> Self:
        return self.replace(**{self.own[0].name: value})

    def replace(self, **changes: Any) -> Self:
        """A copy with some parameters changed."""
        return type(self)(**vars(self) | changes)

    def to_dict(self) -> dict[str, str]:
        """The model, its penalty and each parameter that is not at its default, as text."""
        return {"model": self.name} | {
            name: PARAMETERS[name].show(value)
            for name, value in vars(self).items()
            if value != PARAMETERS[name].default or name == PENALTY.name
        }

    @staticmethod
    def from_dict(setting: Mapping[str, Any]) -> "Decay":
        """Build a setting from `model` (exponential if absent) and that model's parameters."""
        values = dict(setting)
        if "v" in values:
            raise FreshnessError("This is a whole policy: read it with Policy.from_dict")
        name = values.pop("model", "exponential")
        if not isinstance(name, str) or name not in MODELS:
            raise FreshnessError(f"Model {quoted(name)} is not one of {', '.join(MODELS)}", "model")
        return MODELS[name](**values)

    def __str__(self) -> str:
        if self.scale is None:
            return "no decay" + (f", blend {self.blend:g}" if self.blend else "")
        _, _, *others = self.to_dict().items()
        scale = f"{self.own[0].label.lower()} {self.axis.words(self.scale)}"
        return ", ".join([self.name, scale, *(f"{name} {text}" for name, text in others)])

    def __repr__(self) -> str:
        _, *parameters = self.to_dict().items()
        arguments = (
            f'{name}="{text}"' if text[-1].isalpha() else f"{name}={text}"
            for name, text in parameters
        )
        return f"{type(self).__name__}({', '.join(arguments)})"

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A setting cannot be changed: use .replace({name}=...)")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((self.name, *vars(self).values()))


class Exponential(Decay):
    name = "exponential"
    summary = "Halves the score every half-life."
    formula = "0.5 ^ ({age} / {half_life})"
    own = (HALF_LIFE,)
    half_life: float

    def curve(self, ages: Numbers) -> list[float]:
        half_life = self.half_life
        return [0.5 ** (age / half_life) for age in ages]

    def log_curve(self, ages: Numbers) -> list[float]:
        per_halving = -self.half_life
        return [age / per_halving for age in ages]


class Linear(Decay):
    name = "linear"
    summary = "Falls in a straight line to zero at the cutoff."
    formula = "max(0, 1 − {age} / {cutoff})"
    own = (CUTOFF,)
    cutoff: float

    def curve(self, ages: Numbers) -> list[float]:
        cutoff, edge = self.cutoff, self.cutoff - _rounding(self)
        return [1 - age / cutoff if age < edge or not age else 0.0 for age in ages]


class Step(Decay):
    name = "step"
    summary = "Full score up to the cutoff, a fixed share after it."
    formula = "(1 if {age} ≤ {cutoff}, else {penalty})"
    own = (CUTOFF, PENALTY)
    cutoff: float
    penalty: float

    def curve(self, ages: Numbers) -> list[float]:
        edge, penalty = self.cutoff + _rounding(self), self.penalty
        return [1.0 if age <= edge else penalty for age in ages]


class Gaussian(Decay):
    name = "gaussian"
    summary = "Nearly flat at first, then drops fast past the half-life."
    formula = "0.5 ^ (({age} / {half_life})²)"
    own = (HALF_LIFE,)
    half_life: float

    def curve(self, ages: Numbers) -> list[float]:
        half_life = self.half_life
        return [0.5 ** ((x := age / half_life) * x) for age in ages]

    def log_curve(self, ages: Numbers) -> list[float]:
        return [-(x := age / self.half_life) * x for age in ages]


class Power(Decay):
    name = "power"
    summary = "Each doubling of age costs the same share, so old documents stay in reach."
    formula = "(1 − {cost}) ^ log₂(1 + {age} / {onset})"
    own = (COST, ONSET)
    oldest = 100 * 365.0  # not infinity, so that a gentle curve never zeroes a hit
    cost: float
    onset: float

    @property
    def exponent(self) -> float:
        """The same curve is (1 + age / onset) to this power, which is below 0."""
        return math.log1p(-self.cost) / math.log(2)

    def curve(self, ages: Numbers) -> list[float]:
        onset, exponent = self.onset, self.exponent
        return [(1 + age / onset) ** exponent for age in ages]

    def log_curve(self, ages: Numbers) -> list[float]:
        onset, exponent = self.onset, self.exponent
        return [exponent * math.log2(1 + age / onset) for age in ages]


class NoDecay(Decay):
    name = "none"
    summary = "Ignores age."
    formula = "no decay"

    def curve(self, ages: Numbers) -> list[float]:
        return [1.0] * len(ages)


GENTLE = Power(cost=0.02)  # where to start when nothing is known about the search


def _rounding(decay: Linear | Step) -> float:
    """How far taking off the grace period can move an age that is exactly at the cutoff."""
    return 4 * math.ulp(decay.grace + decay.cutoff) if decay.grace else 0.0
