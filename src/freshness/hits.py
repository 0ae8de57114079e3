"""The caller's own hits, as dicts, objects or a DataFrame: `rerank`, and `Results` from them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from freshness.columns import RawColumns, require_a_date, to_results
from freshness.errors import FreshnessError, quoted
from freshness.notices import Notice
from freshness.policy import Policy, Setting
from freshness.ranking import Ranking
from freshness.results import PeriodChoice, Results
from freshness.values.dates import Moment, Notation, reference_time
from freshness.values.fields import Column, Field, ItemFields, column, has_values, listed
from freshness.values.ids import NO_ID, id_text
from freshness.values.matching import FieldMatch
from freshness.values.scores import SCORE_KINDS, out_of_range

T = TypeVar("T")
Source = Field | Column  # an adapter gives some values outright, as a column

FUNCTION = "the given function"  # what messages call a field that is a callable
_USUAL_NOTATION = Notation()


def rerank(
    hits: Iterable[T],
    decay: Setting,
    *,
    score: Source | None = "score",
    date: Field | Sequence[Field] | None = None,
    age: Field | None = None,
    now: Moment | None = None,
    query_time: Field | None = None,
    evergreen: Field | None = None,
    score_kind: str = "similarity",
    date_format: str | None = None,
    query: str | None = None,
    period: PeriodChoice = None,
    document: Source | None = None,
    one_per_document: bool = False,
) -> Ranking[T]:
    """Re-rank search hits under a decay or a policy, leaving them unchanged.

    Fields are dotted paths or callables. Give either `date` (a field, or a list of which each hit
    takes the first it has) or `age` (days, or a duration). Ages count from a hit's `query_time`,
    else from `now`, else from the clock. `evergreen` is a field, or `field=value,value`.

    A policy reads its period from `query`, unless `period` gives one outright. `document` names
    the document that a hit is a chunk of, for versions and for `one_per_document`.
    """
    if one_per_document and document is None:
        raise FreshnessError("one_per_document needs document=, the field that names a document")
    if query is not None and not isinstance(query, str):
        raise FreshnessError(f"query is the text that was searched for, not {quoted(query)}")
    items, name = as_items(hits), query or ""
    results = gather(
        items,
        {name: range(len(items))},
        score,
        date,
        age,
        now,
        query_time,
        evergreen,
        score_kind,
        date_format,
        document,
    )
    ranking: Ranking[Any] = results.rank(
        name, decay, period=period, one_per_document=one_per_document
    )
    require_a_date(results, ranking.evergreen)  # only now, since a rule may make hits evergreen
    ranking.hits = items
    if items:
        asked = query is not None or period is not None
        ranking.more_notices = partial(_notices, results, decay, asked)
    return ranking


def rank_columns(
    scores: Sequence[Any], metadata: Sequence[T], setting: Setting, **options: Any
) -> Ranking[T]:
    """`rerank`, for documents whose scores are apart from their other fields."""
    return rerank(metadata, setting, score=Column("score", scores), **options)


def _notices(results: Results, setting: Setting, asked: bool) -> list[Notice]:
    notices, kind = results.unmatched(setting), results.layout.score_kind
    if SCORE_KINDS[kind].largest < math.inf and min(results.scores) < -1.01:
        notices.append(Notice(f"Some scores are too large: {out_of_range(kind)}", "score-kind"))
    if isinstance(setting, Policy) and setting.periods and not asked:
        notices.append(Notice("The policy reads periods, but no query= was given.", "no-query"))
    return notices


def as_items(hits: Any) -> list[Any]:
    """Hits as a list. The rows of a pandas, Polars or Arrow table become dicts."""
    if type(hits) is list:
        return hits.copy()
    if hasattr(hits, "columns"):
        if hasattr(hits, "to_dicts"):
            return list(hits.to_dicts())
        if hasattr(hits, "to_pylist"):
            return list(hits.to_pylist())
        if hasattr(hits, "index") and hasattr(hits, "to_dict"):
            named = [name for name in hits.index.names if name and name not in hits.columns]
            frame = hits.reset_index(named) if named else hits
            return list(frame.rename(columns=str).to_dict("records"))
    iterable = hasattr(hits, "__iter__") or hasattr(hits, "__getitem__")
    if not iterable or isinstance(hits, str | bytes | Mapping):
        raise FreshnessError(f"Give the hits as a list or a DataFrame, not {quoted(hits)}")
    return list(hits)


def gather(
    items: Sequence[Any],
    queries: dict[str, Sequence[int]],
    score: Source | None = "score",
    date: Field | Sequence[Field] | None = None,
    age: Field | None = None,
    now: Moment | None = None,
    query_time: Field | None = None,
    evergreen: Field | None = None,
    score_kind: str = "similarity",
    date_format: str | None = None,
    document: Source | None = None,
) -> Results:
    """Items as results. The arguments from `score` on are those of `rerank`."""
    if (date is None) == (age is None):
        raise FreshnessError("Give either date= or age=: the field that says how old a hit is")
    if date is None:
        dates = []
    elif isinstance(date, str) or callable(date):
        dates = [_column(items, date)]
    else:
        dates = [_column(items, field) for field in date]
    ages = None if age is None else _column(items, age)
    home = (dates[0].name if dates else ages.name if ages else "").rpartition(".")[0]
    fields = ItemFields(items, home)

    scores = None if score is None else _column(items, score)
    if scores is None or (items and not has_values(scores.cells)):
        if score_kind != "rank":
            raise _nowhere("a score", scores.name if scores else "None", fields)
        scores = None
    documents = None if document is None else _column(items, document)
    if documents and items and not has_values(documents.cells):
        raise _nowhere("a document id", documents.name, fields)
    raw = RawColumns(
        len(items),
        scores,
        score_kind,
        dates,
        ages,
        None if query_time is None else _beside_dates(query_time, items, fields),
        None if evergreen is None else _marks(evergreen, items, fields),
        documents and documents.name,
    )
    ids = _ids(documents.cells) if documents else ()
    notation = Notation(date_format) if date_format else _USUAL_NOTATION
    now = reference_time(now, date_format)
    return to_results(raw, fields, queries, now, notation, ids, ids)


def _column(items: Sequence[Any], source: Source) -> Column:
    if isinstance(source, str):
        return Column(source, column(items, source))
    if isinstance(source, Column):
        return source
    if not callable(source):
        raise FreshnessError(f"A field is a dotted path or a callable, not {quoted(source)}")
    return Column(FUNCTION, column(items, source))


def _beside_dates(field: Field, items: Sequence[Any], fields: ItemFields) -> Column:
    """A field that no hit need have. If none does, the ranking's notices say so."""
    if isinstance(field, str):
        return Column(field, fields.get(field) or [None] * len(items))
    found = _column(items, field)
    fields.computed[FUNCTION] = found.cells
    return found


def _marks(evergreen: Field, items: Sequence[Any], fields: ItemFields) -> Column:
    if not isinstance(evergreen, str):
        name, cells = _beside_dates(evergreen, items, fields)
        return Column(name, list(map(bool, cells)))  # a function's answer is not read as a word
    return Column(evergreen, _beside_dates(FieldMatch.parse(evergreen).field, items, fields).cells)


def _ids(cells: Sequence[Any]) -> Sequence[str]:
    """As text. A hit without one is a document of its own, under a name that no other can have."""
    if set(map(type, cells)) == {str} and NO_ID.isdisjoint(cells):
        return cells
    return [id_text(cell) or f"\0{row}" for row, cell in enumerate(cells)]


def _nowhere(what: str, name: str, fields: ItemFields) -> FreshnessError:
    return FreshnessError(f"No row has {what} in {name!r}. Fields found: {listed(fields)}")
