"""Small synthetic results that the tuner's tests share."""

import random

from freshness.tuning import results_from, tune

EXAMPLE = [("old", 0.91, 540), ("other", 0.87, 170), ("new", 0.83, 14)]
TOPICS = [
    *("billing", "backups", "webhooks", "exports", "roles"),
    *("reports", "domains", "tokens", "invoices", "alerts"),
]


def from_rows(hits):
    """From each query's (document, score, age)."""
    return results_from(hits, document="0", score="1", age="2")


def repeated(count, grades, rows=EXAMPLE, **options):
    hits = dict.fromkeys(map(str, range(count)), rows)
    return tune(from_rows(hits), qrels=dict.fromkeys(hits, grades), **options)


def sloping(loss, queries=40, noise=0.03, seed=0):
    """Dicts by query, in which each doubling of age takes `loss` of a hit's score."""
    rng = random.Random(seed)
    return {
        f"q{query}": [
            {
                "id": f"d{query}-{hit}",
                "age": 2 ** (doublings := rng.uniform(0, 10)) - 1,
                "score": 0.8 * (1 - loss) ** doublings * (1 + rng.gauss(0, noise)),
            }
            for hit in range(20)
        ]
        for query in range(queries)
    }


def manual(queries=24, seed=0):
    """Dicts by query, and qrels. Each page has three versions, and the newest is the answer."""
    rng, hits, qrels = random.Random(seed), {}, {}
    born = {topic: rng.uniform(1, 2000) for topic in TOPICS}
    for query in range(queries):
        topics = rng.sample(TOPICS, 4)
        hits[f"q{query}"] = [
            {
                "id": f"{topic}@{version}",
                "page": f"/{topic}",
                "kind": "guide" if topic < "e" else "reference",
                "score": 0.9 - 0.05 * place + rng.gauss(0, 0.002),
                "age": born[topic] + 10 * (3 - version),
            }
            for place, topic in enumerate(topics)
            for version in (1, 2, 3)
        ]
        qrels[f"q{query}"] = {f"{topics[0]}@3": 1, f"{topics[1]}@3": 1, f"{topics[0]}@1": -1}
    return hits, qrels


def as_csv(hits):
    rows = [{"query_id": query, **hit} for query, own in hits.items() for hit in own]
    lines = [rows[0].keys(), *(map(str, row.values()) for row in rows)]
    return "".join(",".join(line) + "\n" for line in lines)
