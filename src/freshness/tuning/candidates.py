"""The decays that a search tries, derived from the models and from the ages in the results."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from freshness.decay import MODELS, Decay, Exponential, NoDecay, Power
from freshness.errors import FreshnessError, quoted
from freshness.steps import Steps, blocks
from freshness.values.durations import rounded

# Tried first. Power suits the most searches, and an exponential's order ignores the clock.
FAVOURED = (Power, Exponential)
# Each takes about 1.4 times as much from a score as the one before.
COSTS = (
    *(0.001, 0.002, 0.0035, 0.005, 0.007, 0.01, 0.014, 0.02, 0.028, 0.04),
    *(0.056, 0.08, 0.11, 0.15, 0.2, 0.27, 0.35, 0.5, 0.65, 0.8),
)
SHARES = (0.5, 0.75, 0.9)  # floors, and values for a model's own shares such as step's penalty
BLENDS = (0.03, 0.1, 0.3)
BEYOND = 128  # similarities differ so little that a useful scale can be this many oldest ages
SHORTEST = 1 / 1440


class Candidates(NamedTuple):
    """Each list is in order of preference: simpler first, then gentler."""

    first: list[list[Decay]]  # a list for each favoured model, the first led by no decay
    others: list[Decay]  # these must win clearly


class AgeRange(NamedTuple):
    youngest: float
    young: float  # the youngest of a sample, which does not fall as the input grows
    oldest: float
    sample: Sequence[float]


def candidates(
    ages: Sequence[float | None], models: Iterable[str] | None, undated: str | float
) -> Steps[Candidates]:
    chosen = _models(models)
    span = yield from _age_range(ages)
    favoured = [model for model in FAVOURED if model in chosen] or chosen[:1]
    first: list[list[Decay]] = []
    others: list[Decay] = []
    for model in favoured + [model for model in chosen if model not in favoured]:
        plain = model(0.5, undated=undated)
        if model in favoured:
            first.append(list(map(plain.with_scale, _scales(plain, span))))
        else:  # a lead that is clear shows on every other step too
            others += map(plain.with_scale, _scales(plain, span)[::2])
        # Floors and blends give much the same curves on any model, so one model stands for all.
        shared = model is Exponential or (models is not None and model is not Power)
        for variant in _variants(plain, shared):
            # A second parameter adds little on long scales, where all curves are nearly flat.
            scales = _scales(variant, span)[::2]
            others += (variant.with_scale(s) for s in scales if s <= max(4 * span.oldest, 1))
            yield 0
    first[0].insert(0, NoDecay(undated=undated))

    merit = {}
    for decay in others:
        kept = decay.adjust([1.0] * len(span.sample), decay.factors(span.sample))
        merit[decay] = (not is_plain(decay), -sum(kept))
        yield 1
    return Candidates(first, sorted(merit, key=merit.__getitem__))


def is_plain(decay: Decay) -> bool:
    """Whether nothing but its main parameter shapes it."""
    return not (decay.floor or decay.blend or decay.grace) and all(
        getattr(decay, parameter.name) == parameter.default for parameter in decay.own[1:]
    )


def _models(names: Iterable[str] | None) -> list[type[Decay]]:
    wanted = list(MODELS if names is None else [names] if isinstance(names, str) else names)
    for name in wanted:
        if name not in MODELS:
            raise FreshnessError(f"Model {quoted(name)} is not one of {', '.join(MODELS)}", "model")
    if models := [model for name, model in MODELS.items() if name in wanted and model.own]:
        return models
    raise FreshnessError("No decay is always a candidate: name a model to try against it", "model")


def _age_range(ages: Sequence[float | None]) -> Steps[AgeRange]:
    youngest, oldest = math.inf, 0.0
    for block in blocks(ages):
        real = [age for age in block if age and age > 0]
        youngest, oldest = min([youngest, *real]), max([oldest, *real])
        yield 0
    if not oldest:
        return AgeRange(1, 1, 1, [1])
    sample = sorted(age for age in ages[:: len(ages) // 2000 + 1] if age and age > 0) or [youngest]
    return AgeRange(youngest, sample[0], oldest, [*sample[:: len(sample) // 30 + 1], oldest])


def _scales(decay: Decay, span: AgeRange) -> Sequence[float]:
    """Values of its main parameter, gentlest first."""
    if not decay.axis.is_time:
        return COSTS
    # Half-octave steps through 30 days, so that other data meet the same values.
    low = math.floor(2 * math.log2(max(span.youngest / 2, SHORTEST) / 30))
    high = 2 * math.ceil(math.log2(max(span.oldest * BEYOND, 1) / 30))
    scales = {step: rounded(30 * 2 ** (step / 2)) for step in range(high, low - 1, -1)}
    # The more rows, the younger the youngest. One scale stands for the few at that extreme.
    return [days for step, days in scales.items() if step == low or days >= span.young / 3]


def _variants(plain: Decay, shared: bool) -> Iterator[Decay]:
    """A second parameter's values: the model's own shares and, if `shared`, floors and blends."""
    own = [p.name for p in plain.own[1:] if isinstance(p.default, float) and 0 < p.default < 1]
    for name in own or (["floor"] if shared else []):  # a floor would only repeat a penalty
        yield from (plain.replace(**{name: share}) for share in SHARES)
    if shared:
        yield from (plain.replace(blend=weight) for weight in BLENDS)
