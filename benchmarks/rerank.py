"""`rerank` on the shapes and sizes that clients return, beside the frameworks' own rescoring."""

from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from typing import Any

from qdrant_client.models import ScoredPoint

from benchmarks.adapters import DECAY, FRAMEWORKS, draw, langchain, milliseconds, row
from benchmarks.harness import Row
from freshness import Exponential, NoDecay, Policy, Power, rerank
from freshness.policy import Setting

POLICY = Policy(
    Power(0.04),
    {"type=news": Exponential("3d"), "type=faq,policy": NoDecay()},
    versions="page",
    outdated="superseded_by",
    periods=True,
)
QUERIES = {"no period": "how do I rotate an API key", "a period": "what shipped in May 2023"}


def items(hits: list[Any], date: str, setting: Setting = DECAY, query: str | None = None) -> object:
    return rerank(hits, setting, date=date, query=query).items


def iterated(hits: list[Any], date: str) -> object:
    return [(hit.item, hit.adjusted) for hit in rerank(hits, DECAY, date=date)]


def run() -> Iterator[Row]:
    for size in (20, 100, 1000, 10_000):
        hits = draw(size)
        points = [
            ScoredPoint(id=n, version=0, score=h["score"], payload=h) for n, h in enumerate(hits)
        ]
        nested = 1 if size == 20 else 1.5 if size <= 1000 else None
        cases: dict[str, tuple[Callable[[], object], float | None]] = {
            "objects, nested ISO dates": (partial(items, points, "payload.iso"), nested),
            "objects, nested datetimes": (partial(items, points, "payload.datetime"), nested),
        }
        if size == 100:
            cases |= {
                "flat dicts, epochs": (partial(items, hits, "ts"), 2),
                "flat dicts, ISO dates": (partial(items, hits, "iso"), 2),
                "objects, nested ISO dates, iterated": (
                    partial(iterated, points, "payload.iso"),
                    1,
                ),
            }
        peers = {name: build(hits).rescoring for name, build in FRAMEWORKS.items()}
        times = milliseconds(size, *(runner for runner, _ in cases.values()), *peers.values())
        fastest, peer = min(zip(times[len(cases) :], peers, strict=True))
        for (name, (_, target)), ours in zip(cases.items(), times, strict=False):
            yield row(f"{size:,} {name}", ours, peer, fastest, target)

        if size == 100:  # LangChain is quicker if it is handed naive datetimes, not epochs
            naive = langchain([hit | {"ts": datetime.fromtimestamp(hit["ts"])} for hit in hits])
            ours, theirs = milliseconds(
                size, partial(items, points, "payload.datetime"), naive.rescoring
            )
            yield row("100 objects, nested datetimes", ours, "LangChain on datetimes", theirs, None)
        if size in (100, 1000):
            whole = [partial(items, points, "payload.iso", POLICY, q) for q in QUERIES.values()]
            bare, *full = milliseconds(size, partial(items, points, "payload.iso"), *whole)
            for name, ours in zip(QUERIES, full, strict=True):
                what = f"{size:,} objects, a full policy, a query with {name}"
                wording, met = (
                    ("at most 3×", ours <= 3 * bare) if size == 100 else ("reported", None)
                )
                beside = f"a bare decay: {bare:.3g} ms"
                yield Row(
                    what, f"{ours:.3g} ms", beside, f"{ours / bare:.2f}× the time", wording, met
                )
