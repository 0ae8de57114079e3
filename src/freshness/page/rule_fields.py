"""Which of the user's fields a policy could use, judged from a sample of the rows."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from freshness.page.collection import Collection
from freshness.results import Results
from freshness.values.blanks import is_set
from freshness.values.fields import name_words, take
from freshness.values.matching import FieldMatch, labels
from freshness.values.periods import read_period

MOST_TYPES = 30  # a field with more values than this names things, and not kinds of thing
_SAMPLED_QUERIES, _SAMPLED_HITS, _MOST_FIELDS, _LONGEST_TYPE = 20, 50, 60, 40
_QUERIES_READ = 300
_ENDINGS = (
    "superseded",
    "replaced",
    "deprecated",
    "obsolete",
    "outdated",
    "archived",
    "expir",
    "until",
    "sunset",
    "eol",
    "retired",
    "withdrawn",
)


class RuleFields(NamedTuple):
    types: dict[str, list[str]]  # each field's values, the commonest first
    versions: list[str]  # fields whose value some hits of different ages share
    outdated: list[str]  # fields that are set on only some rows, or name an ending
    periods: bool  # whether any query names one


def rule_fields(collection: Collection) -> RuleFields:
    results = collection.results
    queries = [rows[:_SAMPLED_HITS] for rows in islice(results.queries.values(), _SAMPLED_QUERIES)]
    rows = [row for query in queries for row in query]
    types, versions, outdated = {}, [], list[tuple[bool, str]]()
    for name in _candidates(collection):
        column = results.fields[name]
        cells = take(column, rows)
        if _holds_types(cells) and (values := _values(column)):
            types[name] = values
            ended = (value for value in values if value.lower().startswith(_ENDINGS))
            outdated += [(False, str(FieldMatch(name, (value,)))) for value in ended]
        if any(_has_versions(take(column, query), take(results.ages, query)) for query in queries):
            versions.append((-len(set(map(str, cells))), name))
        named = any(word.startswith(_ENDINGS) for word in name_words(name))
        if named or 0 < 2 * sum(map(is_set, cells)) <= len(cells):
            outdated.append((not named, name))
    return RuleFields(
        types,
        [name for _, name in sorted(versions)],
        [name for _, name in sorted(outdated)],
        _names_a_period(results),
    )


def _candidates(collection: Collection) -> list[str]:
    """The fields that ranking does not already read, and those that name a document."""
    results, used = collection.results, [piece.finder.used for piece in collection.pieces]
    naming = [one.get("doc_field", "") for one in used]
    timing = [one.get(part, "") for one in used for part in ("date_field", "query_time_field")]
    taken = {name for listed in timing for name in listed.split(",")}
    names = dict.fromkeys([*results.passed, *naming])
    return [name for name in names if name in results.fields and name not in taken][:_MOST_FIELDS]


def _holds_types(cells: Sequence[Any]) -> bool:
    texts = [str(cell) for cell in cells]
    return len(set(texts)) <= MOST_TYPES and not any(isinstance(cell, float) for cell in cells)


def _values(column: Sequence[Any]) -> list[str]:
    """Empty unless there are a few short ones, and rows that differ in them."""
    counts: Counter[str] = Counter()
    examples = {str(cell): cell for cell in column}
    if not 1 < len(examples) <= 4 * MOST_TYPES:
        return []
    for text, count in Counter(map(str, column)).items():
        found = [label.strip() for label in labels(examples[text])]
        # An array that was saved as text goes by that text too, which nobody would choose.
        for label in found[1:] if found[1:] and found[0] == text.strip() else found:
            counts[label] += count
    values = [value for value, _ in counts.most_common() if value]
    short = all(len(value) <= _LONGEST_TYPE and "\n" not in value for value in values)
    repeated = max(counts.values(), default=0) > 1
    return values if short and repeated and len(values) <= MOST_TYPES else []


def _has_versions(cells: Sequence[Any], ages: Sequence[float | None]) -> bool:
    first_ages: dict[str, float] = {}
    return any(
        first_ages.setdefault(str(cell), age) != age
        for cell, age in zip(cells, ages, strict=True)
        if age is not None and is_set(cell)
    )


def _names_a_period(results: Results) -> bool:
    return any(
        read_period(results.query_texts.get(query, query), results.reference_time(rows[0]))
        for query, rows in islice(results.queries.items(), _QUERIES_READ)
        if rows
    )
