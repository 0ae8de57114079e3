"""The settings that a search tries, derived from the models and the ages in the results."""

import math
from collections.abc import Iterable, Iterator, Sequence

from freshness.decay import MODELS, Decay, NoDecay
from freshness.errors import FreshnessError, quoted
from freshness.steps import Steps, blocks
from freshness.values.durations import rounded

SHARES = (0.5, 0.75, 0.9)  # floors, and values for a model's own shares such as step's penalty
BLENDS = (0.03, 0.1, 0.3)
BEYOND = 128  # similarities differ so little that a useful scale can be this many oldest ages
SHORTEST = 1 / 1440


def candidates(
    ages: Sequence[float], models: Iterable[str] | None, undated: str | float
) -> Steps[list[Decay]]:
    """No decay, then the others in order of preference: simpler first, then gentler."""
    youngest, oldest = math.inf, 0.0
    for block in blocks(ages):
        real = [age for age in block if 0 < age < math.inf]
        youngest, oldest = min([youngest, *real]), max([oldest, *real])
        yield 0
    youngest, oldest = (youngest, oldest) if oldest else (1, 1)
    # Half-octave steps through 30 days, so that other data meet the same values.
    low = math.floor(2 * math.log2(max(youngest / 2, SHORTEST) / 30))
    high = math.ceil(2 * math.log2(max(oldest * BEYOND, 1) / 30))
    scales = {step: rounded(30 * 2 ** (step / 2)) for step in range(low, high + 1)}
    # The more rows, the younger the youngest. One scale stands for the few at that extreme.
    young = min((age for age in ages[:: len(ages) // 2000 + 1] if 0 < age < oldest), default=0)
    scales = {step: days for step, days in scales.items() if step == low or days >= young / 3}
    sample = [youngest, oldest, *ages[:: len(ages) // 50 + 1]]

    merit: dict[Decay, tuple[int, float]] = {NoDecay(undated=undated): (0, 0)}
    for model in _models(models):
        for family in _families(model(1, undated=undated)):
            level = complexity(family)
            for step, scale in scales.items():
                # A second parameter adds little on long scales, where all curves are nearly flat.
                if level == 1 or (step % 2 == 0 and scale <= 4 * oldest):
                    decay = family.with_scale(scale)
                    kept = decay.adjust([1.0] * len(sample), decay.factors(sample))
                    merit[decay] = (level, -sum(kept))
            yield 1
    return sorted(merit, key=merit.__getitem__)


def complexity(decay: Decay) -> int:
    """How many parameters the search has set: 0 for no decay, 1 for a time scale alone."""
    if decay.scale is None:
        return 0
    others = sum(getattr(decay, p.name) != p.default for p in decay.own[1:])
    return 1 + others + bool(decay.floor) + bool(decay.blend)


def _models(names: Iterable[str] | None) -> list[type[Decay]]:
    wanted = list(MODELS if names is None else [names] if isinstance(names, str) else names)
    for name in wanted:
        if name not in MODELS:
            raise FreshnessError(f"Model {quoted(name)} is not one of {', '.join(MODELS)}", "model")
    if models := [
        model
        for name, model in MODELS.items()
        if name in wanted and model.own and model.axis.is_time
    ]:
        return models
    raise FreshnessError("No decay is always a candidate: name a model to try against it", "model")


def _families(plain: Decay) -> Iterator[Decay]:
    """The plain setting and its variants, less any that only repeat another's curve."""
    shares = [p.name for p in plain.own[1:] if isinstance(p.default, float) and 0 < p.default < 1]
    variants = [plain.replace(**{name: share}) for name in (*shares, "floor") for share in SHARES]
    seen = set()
    for decay in plain, *variants, *(plain.replace(blend=weight) for weight in BLENDS):
        shape = (decay.blend, *decay.factors([0.1, 0.5, 1, 2, math.inf]))
        if shape not in seen:
            seen.add(shape)
            yield decay
