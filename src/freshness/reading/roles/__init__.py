"""The second stage: which field of a raw table plays which part.

The user's word comes first, then a field's name, then what it holds. Where rivals remain that the
evidence does not tell apart, a `Question` names them.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from freshness.errors import quoted
from freshness.reading import vocabulary
from freshness.reading.raw_table import RawTable
from freshness.reading.read_options import ReadOptions
from freshness.reading.roles.dates import Kinds, find_timing
from freshness.reading.roles.identity import find_document, find_id, find_title
from freshness.reading.roles.query import (
    find_wording,
    lists_of_hits,
    named_query,
    query_by_evidence,
)
from freshness.reading.roles.rivals import Candidates
from freshness.reading.roles.score import find_rank, find_score
from freshness.reading.roles.score_kind import find_score_kind
from freshness.values.fields import find_field
from freshness.values.matching import FieldMatch


@dataclass(frozen=True)
class Roles:
    """Each role is a field's name, or "" where the table has none for it."""

    score: str
    score_kind: str
    age: str
    dates: Sequence[str]  # a row takes the first that it has
    date_kinds: Kinds  # every field that holds dates, whether used or not
    query_time: str
    query: str
    one_query: bool  # the user says so, whatever the shape of the input
    wording: str  # a query's text, where `query` is its id
    id: str
    document: str
    title: str
    grade: str
    expected: str
    evergreen: FieldMatch | None
    notices: Sequence[str]


def assign_roles(table: RawTable, options: ReadOptions) -> Roles:
    fields = Candidates(table, options)
    wording = find_wording(fields)
    query = named_query(fields, wording)
    one_query = query == ""
    score = find_score(fields, lists_of_hits(fields, query))
    age, dates, query_time, date_kinds = find_timing(fields, score)
    grade = next((n for n in fields.named(vocabulary.GRADE, stored=False) if n != score), "")
    expected = fields.best_named(vocabulary.EXPECTED, stored=False)
    evergreen = _evergreen(fields)
    marks = evergreen.field if evergreen else ""
    document = find_document(fields)

    taken = {score, age, *dates, *date_kinds, query_time, query or "", wording, grade, expected}
    id = find_id(fields, taken)
    taken.add(id)
    if query is None:
        query = query_by_evidence(fields, score, id, taken | {document, marks})
    title = find_title(fields, taken | {query, marks})
    kind = find_score_kind(fields, score, find_rank(fields), lists_of_hits(fields, query))
    return Roles(
        score=score,
        score_kind=kind,
        age=age,
        dates=dates,
        date_kinds=date_kinds,
        query_time=query_time,
        query=query,
        one_query=one_query,
        wording=wording if query and query != wording else "",
        id=id,
        document=document,
        title=title,
        grade=grade,
        expected=expected,
        evergreen=evergreen,
        notices=list(dict.fromkeys(fields.notices)),
    )


def _evergreen(fields: Candidates) -> FieldMatch | None:
    text = (fields.options.evergreen or "").strip()
    if not text:
        name = fields.best_named(["evergreen"])
        return FieldMatch(name) if name else None
    match = FieldMatch.parse(text)
    if name := find_field(match.field, fields.table.columns):
        return match._replace(field=name)
    if text.lower() == "none":
        return None
    raise fields.error(f"No row has {quoted(match.field)}", "evergreen")
