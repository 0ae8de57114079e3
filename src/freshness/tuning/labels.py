"""Results joined with their labels: what evaluating and tuning both start from."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from freshness.decay import Decay
from freshness.errors import FreshnessError, quoted
from freshness.parameters import UNDATED
from freshness.results import Results
from freshness.steps import Steps, blocks, finish, within
from freshness.tuning.metrics import OUTDATED
from freshness.tuning.qrels import Qrels
from freshness.values.fields import take


class Query(NamedTuple):
    name: str
    grades: dict[str, int]  # by document
    ideal: list[int]  # the grades above 0, highest first, whether retrieved or not


class Labelled(NamedTuple):
    queries: list[Query]  # those that have labels
    outdated: bool  # whether any document is graded -1
    relevant: set[str]  # the documents that some query needs, even a query with no results here
    unanswerable: list[str]  # the queries none of whose hits is relevant
    notes: list[str]  # what the labels do not cover

    @property
    def grades(self) -> Qrels:
        return {query.name: query.grades for query in self.queries}


def has_labels(results: Results, qrels: Qrels | None = None) -> bool:
    in_column = any(grade is not None for grade in results.grades or ())
    return bool(qrels) or in_column or any(results.expected.values())


def grades_in(results: Results) -> dict[str, dict[str, int]]:
    """The grades that the results' own columns give, by query and document."""
    found = {query: finish(_own_grades(results, query)) for query in results.queries}
    return {query: grades for query, grades in found.items() if grades}


def _own_grades(results: Results, query: str) -> Steps[dict[str, int]]:
    documents, grades = results.documents or results.ids, dict[str, int]()
    if results.grades:
        for block in blocks(results.queries[query]):
            _gather(grades, zip(take(documents, block), take(results.grades, block), strict=True))
            yield 0
    _gather(grades, ((document, 1) for document in results.expected.get(query, ())))
    return grades


def label(results: Results, qrels: Qrels | None) -> Steps[Labelled]:
    """Gather each query's grades. `qrels` overrule those in `results`."""
    if not has_labels(results, qrels):
        raise _no_labels()
    documents = results.documents or results.ids
    qrels = {str(query): grades for query, grades in (qrels or {}).items()}
    if qrels and qrels.keys().isdisjoint(results.queries):
        raise _mismatch("query", "qrels", qrels, results.queries)
    queries, unanswerable = [], []
    matched = {"qrels": False, "expected column": False}
    unretrieved = False
    for done, (name, rows) in enumerate(results.queries.items()):
        share = done / len(results.queries)
        given = {str(document): grade for document, grade in qrels.get(name, {}).items()}
        grades = (yield from within(share, share, _own_grades(results, name))) | given
        if not grades:
            continue
        retrieved = grades.keys() & take(documents, rows)
        matched["qrels"] |= not retrieved.isdisjoint(given)
        matched["expected column"] |= not retrieved.isdisjoint(results.expected.get(name, ()))
        unretrieved = unretrieved or len(retrieved) < len(grades)
        ideal = sorted((grade for grade in grades.values() if grade > 0), reverse=True)
        queries.append(Query(name, grades, ideal))
        if not any(grades[document] > 0 for document in retrieved):
            unanswerable.append(name)
        yield share

    for source, named in ("qrels", qrels), ("expected column", results.expected):
        if not matched[source] and any(named.values()):
            raise _mismatch("document", source, (d for ds in named.values() for d in ds), documents)
    if not queries:
        raise _no_labels()
    notes = _counted(
        {
            "Queries left out for having no labels": len(results.queries) - len(queries),
            "Queries in the qrels left out for having no results": len(
                qrels.keys() - results.queries
            ),
            "Labelled queries with no relevant hit at all, which no ranking can mend": len(
                unanswerable
            ),
        }
    )
    if not unretrieved and not any(results.expected.values()):
        notes.append(
            "The labels cover only retrieved documents, so a relevant one that the search missed "
            "lowers no figure."
        )
    outdated = any(OUTDATED in query.grades.values() for query in queries)
    every = [*(query.grades for query in queries), *qrels.values()]
    relevant = {str(name) for grades in every for name, grade in grades.items() if grade > 0}
    return Labelled(queries, outdated, relevant, unanswerable, notes)


def _no_labels() -> FreshnessError:
    return FreshnessError(
        "These results have no labels. Add a relevance column or a column that names the "
        "expected document, or give a qrels file",
        "qrels",
    )


def _gather(grades: dict[str, int], labels: Iterable[tuple[str, int | None]]) -> None:
    """Chunks may disagree. A document takes its highest grade, but outdated overrules 0."""
    for document, grade in labels:
        if grade is not None:
            known = grades.setdefault(document, grade)
            if grade and (grade > known or not known):
                grades[document] = grade


def _mismatch(what: str, source: str, given: Iterable[str], known: Iterable[str]) -> FreshnessError:
    samples = (list(dict.fromkeys(islice(ids, 100)))[:3] for ids in (given, known))
    theirs, ours = (", ".join(map(quoted, sample)) for sample in samples)
    return FreshnessError(
        f"No {what} in the {source} matches the results: the labels name {theirs}, "
        f"while the results have {ours}",
        {"query": "query_field", "document": "doc_field"}[what],
    )


def date_notes(results: Results, decay: Decay) -> Steps[list[str]]:
    """How the rows with no date or a future one were scored."""
    undated = future = 0
    for block in blocks(range(len(results.ages))):
        ages = [results.ages[r] for r in block if not (results.evergreen and results.evergreen[r])]
        undated += ages.count(None)
        future += sum(age < 0 for age in ages if age)
        yield 1
    return _counted(
        {
            f"Rows with no date, scored as {UNDATED.show(decay.undated)}": undated,
            "Rows with a future date, scored as age 0": future,
        }
    )


def _counted(counts: dict[str, int]) -> list[str]:
    return [f"{what}: {count:,}." for what, count in counts.items() if count]


def count_unjudged(
    queries: Sequence[Query], tops: Sequence[Sequence[str]], k: int
) -> tuple[int, list[str]]:
    """How many of the queries' top documents have no grade, and a note if any."""
    count = sum(d not in q.grades for q, top in zip(queries, tops, strict=True) for d in top)
    note = (
        f"Unjudged results in the top {k}, which count as not relevant: "
        f"{count:,} of {sum(map(len, tops)):,}."
    )
    return count, [note] if count else []
