"""Results joined with their labels: what evaluating and tuning both start from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from freshness.decay import Decay
from freshness.errors import FreshnessError, quoted
from freshness.parameters import UNDATED
from freshness.results import Results, take
from freshness.steps import Steps, blocks
from freshness.tuning.metrics import OUTDATED
from freshness.tuning.qrels import Qrels


class Query(NamedTuple):
    name: str
    rows: Sequence[int]
    grades: dict[str, int]  # by document
    ideal: list[int]  # the grades above 0, highest first, whether retrieved or not


@dataclass(frozen=True)
class Labelled:
    """The labelled queries, and the columns that their rows point into."""

    queries: list[Query]
    scores: Sequence[float]
    ages: Sequence[float]  # effective ages
    documents: Sequence[str]
    outdated: bool  # whether any document is graded -1
    notes: list[str]  # what the labels do not cover

    def top(self, rows: Sequence[int], decay: Decay, k: int) -> Steps[list[str]]:
        """The first `k` documents, each placed by its best hit."""
        best: dict[str, int] = {}
        for block in blocks(rows):
            best = self.ranked(sorted([*islice(best.values(), k), *block]), decay)
            yield 0
        return list(islice(best, k))

    def ranked(self, rows: Sequence[int], decay: Decay) -> dict[str, int]:
        """Each document's best row, in rank order."""
        order, _, _ = decay.rank(take(self.scores, rows), take(self.ages, rows))
        best: dict[str, int] = {}
        for place in order:
            best.setdefault(self.documents[rows[place]], rows[place])
        return best


def label(results: Results, qrels: Qrels | None, decay: Decay) -> Steps[Labelled]:
    """Gather each query's grades. `qrels` overrule those in `results`; `decay` ages the rows."""
    documents = results.documents or results.ids
    qrels = {str(query): grades for query, grades in (qrels or {}).items()}
    if qrels and qrels.keys().isdisjoint(results.queries):
        raise _mismatch("query", "qrels", qrels, results.queries)
    queries = []
    matched = {"qrels": False, "expected column": False}
    unretrieved = outdated = False
    for done, (name, rows) in enumerate(results.queries.items()):
        grades: dict[str, int] = {}
        expected = results.expected.get(name, [])
        given = {str(document): grade for document, grade in qrels.get(name, {}).items()}
        wanted, retrieved = {*expected, *given}, set[str]()
        for block in blocks(rows):
            found = take(documents, block)
            retrieved |= wanted.intersection(found)
            if results.grades:
                _gather(grades, zip(found, take(results.grades, block), strict=True))
            yield done / len(results.queries)
        _gather(grades, ((document, 1) for document in expected))
        grades.update(given)
        matched["qrels"] |= not retrieved.isdisjoint(given)
        matched["expected column"] |= not retrieved.isdisjoint(expected)
        unretrieved = unretrieved or retrieved != wanted
        if grades:
            marks = sorted(filter(None, grades.values()), reverse=True)
            outdated = outdated or OUTDATED in marks
            queries.append(Query(name, rows, grades, [grade for grade in marks if grade > 0]))

    for source, named in ("qrels", qrels), ("expected column", results.expected):
        if not matched[source] and any(named.values()):
            raise _mismatch("document", source, (d for ds in named.values() for d in ds), documents)
    if not queries:
        raise FreshnessError(
            "These results have no labels. Add a relevance column or a column that names the "
            "expected document, or give a qrels file",
            "qrels",
        )
    notes = _coverage(results, qrels, queries, unretrieved or any(results.expected.values()))
    ages = decay.effective_ages(results.ages, results.evergreen)
    notes += yield from _date_notes(results, decay)
    return Labelled(queries, results.scores, ages, documents, outdated, notes)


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


def _date_notes(results: Results, decay: Decay) -> Steps[list[str]]:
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


def _coverage(results: Results, qrels: Qrels, queries: list[Query], complete: bool) -> list[str]:
    counts = {
        "Queries left out for having no labels": len(results.queries) - len(queries),
        "Queries in the qrels left out for having no results": len(qrels.keys() - results.queries),
        "Labelled queries with no relevant document, which score 0 under every setting": sum(
            not query.ideal for query in queries
        ),
    }
    notes = _counted(counts)
    if not complete:
        notes.append(
            "The labels cover only retrieved documents, so a relevant one that the search missed "
            "lowers no figure."
        )
    return notes
