"""Whether the target reports the scores that were previewed, and how to convert them if not.

Decay multiplies the score, so the same hits rank differently on another scale. Two scales are
converted only when both are known: from the paste, from the engine, or by asking.
"""

from collections.abc import Mapping
from typing import NamedTuple

from freshness.errors import FreshnessError, Question
from freshness.export.preview import Preview
from freshness.export.stores import CODE, LUCENE, METADATA, QDRANT, Store
from freshness.values.scores import KIND_LABELS


class Scale(NamedTuple):
    """A way to report a cosine as a similarity, with formulas in the number `{}`."""

    label: str
    to_cosine: str
    from_cosine: str
    lowest: float


SCALES = {
    "cosine": Scale("The cosine", "{}", "{}", -1),
    "shifted": Scale("(1 + cosine) / 2", "2 * {} - 1", "(1 + {}) / 2", 0),
    "inverse-l2": Scale(
        "1 / (1 + d²), the L2 score of unit vectors", "1.5 - 0.5 / {}", "1 / (3 - 2 * {})", 0.2
    ),
}
# The score kinds that the library itself turns into a cosine.
DISTANCES = {
    "cosine-distance": "1 - {}",
    "squared-l2": "1 - {} / 2",
    "l2": "1 - {0} * {0} / 2",
}
PASTED_SCALES = {name: scale.label for name, scale in SCALES.items()}
ENGINE_SCORES = (
    {"same": "The same numbers that I pasted"}
    | PASTED_SCALES
    | {kind: KIND_LABELS[kind].partition(":")[0] for kind in DISTANCES}
)
_ROUNDING = 1e-3  # float32 cosines stray a little past 1


class Conversion(NamedTuple):
    """How the target's score becomes the previewed one: by its kind, or else by a formula."""

    kind: str
    formula: str | None = None  # in `reported`
    note: str | None = None


def conversion(
    name: str,
    target: Store,
    origin: Store | None,
    kind: str,
    preview: Preview,
    given: Mapping[str, str],
) -> Conversion:
    """`name` is the target's. `kind` is that of the pasted scores, which came from `origin`."""
    reported = given.get("engine_score") or _known_score(target, origin, kind, preview)
    if reported is None:
        source = f"are from {origin.label}" if origin else f"are not as {name} gives them"
        raise Question(
            f"The pasted scores {source}. What does your search in {name} report?",
            "engine_score",
            {n: label for n, label in ENGINE_SCORES.items() if _can_report(target, n, kind)},
        )
    if not _can_report(target, reported, kind):
        what = f"scores of the kind {kind}" if reported == "same" else ENGINE_SCORES[reported]
        raise FreshnessError(f"{name} does not report that: {what}", "engine_score")
    if reported == "same":
        return Conversion(kind)

    pasted = "cosine" if kind in DISTANCES else _pasted_scale(kind, preview, given)
    note = f"The search must report this score: {ENGINE_SCORES[reported]}."
    if reported == pasted:
        return Conversion("similarity", None, note)
    if reported in DISTANCES and pasted == "cosine":
        return Conversion(reported, None, note)
    cosine = (DISTANCES.get(reported) or SCALES[reported].to_cosine).format("reported")
    if pasted != "cosine":
        cosine = SCALES[pasted].from_cosine.format(
            cosine if reported == "cosine" else f"({cosine})"
        )
    note += f" It is converted to the previewed scale: {SCALES[pasted].label}."
    return Conversion(reported if reported in DISTANCES else "similarity", cosine, note)


def _known_score(target: Store, origin: Store | None, kind: str, preview: Preview) -> str | None:
    possible = kind in target.kinds and not (target is LUCENE and preview.lowest < 0)
    # All three frameworks pass Qdrant's scores on unchanged. With other engines, some do not.
    passed_on = QDRANT in (target, origin) and (target in METADATA or origin in METADATA)
    reranked = kind in ("logit", "rank")  # which owe nothing to the engine
    if possible and (target is CODE or origin in (None, target) or passed_on or reranked):
        return "same"
    if kind == "cosine-distance" and target not in METADATA:  # the paste names its metric
        return target.cosine or "same"
    return None


def _can_report(target: Store, score: str, kind: str) -> bool:
    if score == "same":
        return kind in target.kinds
    if target in METADATA and score in SCALES:  # an adapter converts only by score kind
        return score == "cosine"
    if target.cosine and score in SCALES:  # only Lucene, which has no negative scores, shifts them
        return (score != "cosine") == (target is LUCENE)
    return score in SCALES or score in target.kinds


def _pasted_scale(kind: str, preview: Preview, given: Mapping[str, str]) -> str:
    fitting = {
        name: scale.label
        for name, scale in SCALES.items()
        if scale.lowest - _ROUNDING <= preview.lowest and preview.highest <= 1 + _ROUNDING
    }
    chosen = given.get("pasted_scale")
    if kind != "similarity" or not fitting or (chosen and chosen not in fitting):
        raise FreshnessError(
            f"The previewed scores, from {preview.lowest:.4g} to {preview.highest:.4g}, are not on "
            "a scale that can be converted. Preview a response from the search you will decay",
            "pasted_scale" if chosen else "engine_score",
        )
    if chosen is None:
        raise Question(
            "Which scale are the pasted scores on? Keyword, fused and reranked scores are on none "
            "of these: preview a response from the search you will decay instead.",
            "pasted_scale",
            fitting,
        )
    return chosen
