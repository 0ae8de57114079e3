"""Decay inside LangChain, LlamaIndex and Haystack. Each module needs the extra of its name."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Protocol

from freshness.errors import FreshnessError
from freshness.hits import rank_columns
from freshness.policy import Policy, Setting, checked
from freshness.ranking import Ranking
from freshness.values.dates import Moment
from freshness.values.fields import ItemFields
from freshness.values.matching import FieldMatch

_WRAPPERS = ("0.", "node.", "payload.", "_source.", "entity.", "metadata.", "meta.")


class Adapter(Protocol):
    """What every adapter is set up with. Fields are dotted paths within a document's metadata."""

    decay: Setting
    date: str | list[str] | None
    date_format: str | None
    age: str | None
    evergreen: str | None
    document: str | None
    score_kind: str
    check_order: bool
    now: Moment | None


def rank(
    adapter: Adapter,
    scores: Sequence[Any],
    metadata: Sequence[Any],
    query: str | None,
    *,
    best_first: bool = False,
) -> Ranking[Any]:
    """Rank documents, given as two columns. `best_first` is whether a store sorted them."""
    if adapter.score_kind == "rank":  # so they rank as they come, whatever their scores
        scores = [None] * len(scores)
    elif not all(scores) and None in scores:  # `all` is the quicker, and usually settles it
        raise FreshnessError(f"Document {scores.index(None) + 1} has no score to decay")
    if query is None and isinstance(adapter.decay, Policy) and adapter.decay.periods:
        raise FreshnessError("The policy reads periods from the query, but was given none", "query")
    ranking = rank_columns(
        scores,
        metadata,
        _inside(adapter.decay, metadata),
        date=adapter.date,
        date_format=adapter.date_format,
        age=adapter.age,
        evergreen=adapter.evergreen,
        document=adapter.document,
        score_kind=adapter.score_kind,
        now=adapter.now,
        query=query,
    )
    if metadata and (adapter.evergreen or isinstance(adapter.decay, Policy)):
        _warn_of_missing_fields(adapter, ranking.setting, metadata)
    if adapter.check_order and scores and ranking.scores[0] < ranking.scores[-1]:
        _check_order(ranking.scores, adapter.score_kind, best_first)
    return ranking


def _inside(setting: Setting, metadata: Sequence[Any]) -> Setting:
    """A setting made on a paste names fields as the paste did, such as `node.metadata.page`."""
    if not isinstance(setting, Policy) or not any("." in path for path in setting.fields):
        return setting
    keys = set[str]().union(*metadata)

    def unwrapped(path: str) -> str:
        while path not in keys and path.startswith(_WRAPPERS):
            wrapper, _, rest = path.partition(".")
            if wrapper in keys:
                break
            path = rest
        return path

    return setting.renamed(unwrapped)


def _warn_of_missing_fields(adapter: Adapter, setting: Setting, metadata: Sequence[Any]) -> None:
    """An adapter's caller never sees the ranking's notices. Python shows each warning once."""
    names = []
    if isinstance(setting, Policy):  # but not `outdated`, which most searches rightly never see
        names = [rule.match.field for rule in setting.rules]
        names += [setting.versions] if setting.versions else []
    if adapter.evergreen:
        names.append(FieldMatch.parse(adapter.evergreen).field)
    dates = adapter.date or adapter.age or ""
    home = (dates if isinstance(dates, str) else dates[0]).rpartition(".")[0]
    for name in names:
        is_a_key = any(name in one for one in metadata)
        if not is_a_key and ItemFields(metadata, home).get(name) is None:
            message = f"No document of this search has {name!r} in its metadata. Is it misspelt?"
            warnings.warn(message, stacklevel=2)


def _check_order(similarities: Sequence[float], kind: str, best_first: bool) -> None:
    """Refuse a list that gets better all the way down: its scores are of another kind."""
    if any(above > below for above, below in pairwise(similarities)):
        return
    message = (
        f"With score_kind={kind!r}, these documents run from worst to best. Set score_kind to what "
        "your store reports: Chroma and FAISS give 'squared-l2' by default, but LlamaIndex turns "
        "Chroma's into a 'similarity'. If the order is meant, pass check_order=False"
    )
    # Two scores in a list that the user joined rise as often as not, which proves nothing.
    if (best_first and kind == "similarity") or len(set(similarities)) > 2:
        raise FreshnessError(message, "score_kind")
    warnings.warn(message, stacklevel=2)


def setting_from(value: Any) -> Setting:
    """A decay or a policy, or either out of its `to_dict`."""
    return Policy.from_dict(value).simplest if isinstance(value, Mapping) else checked(value)


def check_fields(adapter: Adapter) -> None:
    """Raise now, and not at the first query, if the adapter is set up wrongly."""
    rank(adapter, [], [], "")
