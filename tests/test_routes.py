"""The same hits rank the same by every route, however their values are written."""

import csv
import io
import json
import random
from datetime import UTC, datetime
from email.utils import format_datetime

import haystack
import pytest
from click.testing import CliRunner
from langchain_core.documents import Document
from langchain_core.embeddings import FakeEmbeddings
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core.schema import NodeWithScore, TextNode

from freshness import rerank
from freshness.adapters.haystack import FreshnessRanker
from freshness.adapters.langchain import FreshnessRetriever
from freshness.adapters.llamaindex import FreshnessPostprocessor
from freshness.cli import main
from freshness.export import ExportOptions, export
from freshness.reading import ReadOptions, read
from freshness.tuning import results_from
from tests.policies import DAY, NOW, random_hits, random_policy

NOW_TEXT = "2026-01-01T00:00:00Z"
BLANKS = [None, "", "N/A", "-", "\\N", "null"]
MARKS = {True: [True, "TRUE", "yes", 1, "WAHR"], False: [False, "FALSCH", "no", 0, *BLANKS]}
DATES = [
    lambda at: at.isoformat(),
    lambda at: f"{at:%Y-%m-%d}",
    lambda at: int(at.timestamp()),
    lambda at: str(int(at.timestamp()) * 1000),
    lambda at: int(f"{at:%Y%m%d}"),
    lambda at: f"{at:%Y%m%d%H%M}",
    lambda at: f"{at:D:%Y%m%d%H%M%SZ}",
    lambda at: f"{at:%B %d, %Y} 1:00 AM (GMT+1)",
    lambda at: int(at.timestamp()) // DAY + 25569,  # a spreadsheet's serial
    lambda at: f"{(NOW - int(at.timestamp())) // DAY} days ago",
    format_datetime,
]
# How each kind of score is reported, from a number between 0 and 1 that is higher for better hits.
SCORES = {
    "similarity": lambda x: 2 * x - 0.5,
    "cosine-distance": lambda x: 1 - x,
    "distance": lambda x: round(64 * (1 - x)),
    "logit": lambda x: 10 * x - 5,
}


class Case:
    """A policy and some hits, both as clean values and as people and stores write them."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.policy, self.kind = random_policy(rng), rng.choice(list(SCORES))
        self.clean = random_hits(rng)
        merits = sorted((round(rng.random(), 2) for _ in self.clean), reverse=True)
        for number, (hit, merit) in enumerate(zip(self.clean, merits, strict=True)):
            del hit["doc"]
            hit |= {"id": f"h{number}", "score": SCORES[self.kind](merit)}
            hit["updated_at"] = hit.pop("at")
        # Every field is on some hit, since a command refuses a policy that names a missing one.
        self.clean[0] |= {"type": "guide", "page": "z", "superseded_by": "h1", "valid_until": NOW}
        written = rng.choice(DATES)
        self.hits = [as_written(hit, written, rng) for hit in self.clean]
        self.fields = {"date": "updated_at", "score_kind": self.kind, "now": NOW_TEXT}
        self.options = ReadOptions(score_kind=self.kind, now=NOW_TEXT)


def as_written(hit, written, rng):
    def date(seconds):
        return written(datetime.fromtimestamp(seconds, UTC)) if seconds else rng.choice(BLANKS)

    kind = hit["type"] or ""
    return hit | {
        "updated_at": date(hit["updated_at"]),
        "valid_until": date(hit["valid_until"]),
        "type": rng.choice([kind, kind.upper(), ["other", kind]]) if kind else rng.choice(BLANKS),
        "pinned": rng.choice(MARKS[hit["pinned"]]),
        "page": hit["page"] or rng.choice(BLANKS),
        "superseded_by": hit["superseded_by"] or rng.choice(BLANKS),
    }


def as_csv(hits):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(hits[0]))
    writer.writeheader()
    writer.writerows(hits)
    return file.getvalue()


def of_ranking(ranking):
    return [(hit.item["id"], hit.adjusted) for hit in ranking]


def of_results(results, policy):
    (query,) = results.queries
    return [(results.ids[hit.item], hit.adjusted) for hit in results.rank(query, policy)]


def by_reading(write):
    return lambda case, _: of_results(read(write(case.hits), case.options).results, case.policy)


def by_command(case, folder):
    (folder / "setting.json").write_text(case.policy.to_json())
    arguments = ["--setting", str(folder / "setting.json"), "--score-kind", case.kind]
    arguments += ["--now", NOW_TEXT, "--format", "json"]
    run = CliRunner().invoke(main, ["rerank", "-", *arguments], input=as_csv(case.hits))
    assert run.exit_code == 0, run.stderr
    return [(row["id"], row["adjusted"]) for row in json.loads(run.stdout)["results"]]


def by_python_export(case, _):
    results = read(json.dumps(case.hits), case.options).results
    names = {"hits": case.hits}
    exec(export("python", case.policy, ExportOptions(now=NOW_TEXT), results).text, names)
    return of_ranking(names["ranking"])


def by_haystack(case, _):
    documents = [haystack.Document(id=h["id"], meta=h, score=h["score"]) for h in case.hits]
    found = FreshnessRanker(case.policy, **case.fields).run(documents)["documents"]
    return [(document.id, document.score) for document in found]


def by_llamaindex(case, _):
    nodes = [
        NodeWithScore(node=TextNode(id_=hit["id"], metadata=hit), score=hit["score"])
        for hit in case.hits
    ]
    found = FreshnessPostprocessor(decay=case.policy, **case.fields).postprocess_nodes(nodes)
    return [(node.node_id, node.score) for node in found]


def by_langchain(case, _):
    class Store(InMemoryVectorStore):
        def similarity_search_with_score(self, query, k):
            return [(Document("", id=hit["id"], metadata=hit), hit["score"]) for hit in case.hits]

    store = Store(FakeEmbeddings(size=2))
    retriever = FreshnessRetriever(vectorstore=store, decay=case.policy, k=20, **case.fields)
    return [(document.id, None) for document in retriever.invoke("")]  # it reports no scores


ROUTES = {
    "rerank": lambda case, _: of_ranking(rerank(case.hits, case.policy, **case.fields)),
    "results_from": lambda case, _: of_results(
        results_from({"": case.hits}, **case.fields), case.policy
    ),
    "csv": by_reading(as_csv),
    "json": by_reading(json.dumps),
    "print": by_reading(repr),
    "command": by_command,
    "python export": by_python_export,
    "haystack": by_haystack,
    "llamaindex": by_llamaindex,
    "langchain": by_langchain,
}


@pytest.mark.parametrize("route", ROUTES)
def test_hits_as_written_rank_as_clean_ones_do(route, tmp_path):
    for seed in range(60):
        case = Case(seed)
        ids, scores = zip(*of_ranking(rerank(case.clean, case.policy, **case.fields)), strict=True)
        found_ids, found_scores = zip(*ROUTES[route](case, tmp_path), strict=True)
        assert found_ids == ids, seed
        assert route == "langchain" or found_scores == pytest.approx(scores, rel=1e-12), seed
