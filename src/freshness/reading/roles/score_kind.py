"""Which kind of score the score field holds. A distance taken for a similarity ranks backwards."""

import math
from collections.abc import Sequence

from freshness.errors import FreshnessError, Question, quoted
from freshness.reading import engines, vocabulary
from freshness.reading.order import Numbers, Trend, trend
from freshness.reading.roles.rivals import Candidates
from freshness.values.scores import KIND_LABELS, SCORE_KINDS, out_of_range, score_kind

Lists = Sequence[Sequence[int]]

_A_FEW_STEPS = 4  # typed rows are in any order, and five of them may rise by chance
_LARGEST = {name: kind.largest for name, kind in SCORE_KINDS.items() if kind.largest < math.inf}
_ROUNDING = 1e-3


def find_score_kind(fields: Candidates, score: str, rank: str, lists: Lists) -> str:
    """The kind that the user gave or that nothing speaks against, or else a question."""
    given = fields.options.score_kind
    if given:
        score_kind(given)
    if not score:
        if given not in (None, "", "rank"):
            raise FreshnessError("Without a score field, the score kind is rank", "score_kind")
        return "rank"
    scores = fields.numbers(score)
    known = [number for number in scores if number is not None]
    if given:
        if known and not _fits(given, known) and given in _LARGEST:
            fields.notices.append(
                f"{quoted(score)} runs from {min(known):g} to {max(known):g}, "
                f"but {out_of_range(given)}"
            )
        return given
    if score == rank:
        fields.notices.append(f"The hits have no scores, so {quoted(rank)} stands in for them.")
        return "rank"
    if known and (doubt := _doubt(fields, score, scores, rank, lists)):
        choices = {kind: _label(kind) for kind in KIND_LABELS if _fits(kind, known)}
        message = f"{quoted(score)} {doubt}. Which kind of score is it?"
        raise Question(message, "score_kind", choices)
    if known and min(known) < -1 < 1 < max(known) and not fields.table.is_ours:
        fields.notices.append(
            f"{quoted(score)} runs from {min(known):g} to {max(known):g}. If these are a "
            "reranker's logits, choose the score kind logit."
        )
    return "similarity"


def _doubt(fields: Candidates, score: str, scores: Numbers, rank: str, lists: Lists) -> str:
    """Why the scores may not be similarities, or "" if nothing suggests it."""
    table = fields.table
    if table.is_ours:
        return ""
    order = trend(scores, lists)
    if vocabulary.is_distance(score):
        misnamed = score == engines.SCORE_CALLED_DISTANCE and table.is_response and order.only_falls
        return "" if misnamed else "is named like a distance"
    if "logit" in vocabulary.words(score):
        return "is named like a logit"
    if rank:
        against = _rises(trend(scores, _by_rank(fields.numbers(rank), lists)))
        return f"rises with {quoted(rank)}, as a distance does" if against else ""
    if not _rises(order):
        return ""
    all_negative = all(number is None or number < 0 for number in scores)
    several_lists = sum(len(rows) > 1 for rows in lists) > 1
    if table.is_response or all_negative or several_lists or order.rises > _A_FEW_STEPS:
        return "rises down the list, as a distance does"
    return ""


def _by_rank(ranks: Numbers, lists: Lists) -> Lists:
    known = {row: rank for row, rank in enumerate(ranks) if rank is not None}
    return [sorted(filter(known.__contains__, rows), key=known.__getitem__) for rows in lists]


def _rises(order: Trend) -> bool:
    """Nearly always: a few rows may have been added or moved by hand."""
    return order.rises > 9 * order.falls


def _fits(kind: str, scores: list[float]) -> bool:
    """Whether scores lie where those of this kind can."""
    if kind == "rank":
        return min(scores) >= 0 and not any(score % 1 for score in scores)
    if kind == "distance" or kind in _LARGEST:
        largest = _LARGEST.get(kind, float("inf"))
        return min(scores) >= -_ROUNDING and max(scores) <= largest + _ROUNDING
    return True


def _label(kind: str) -> str:
    reporters = engines.REPORTED_BY.get(kind)
    return f"{KIND_LABELS[kind]}. From {reporters}" if reporters else KIND_LABELS[kind]
