"""Seeded random settings and corpora, and the check that an engine ranks them as we do."""

import math
import random
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta, timezone
from itertools import combinations

from freshness import Decay, NoDecay, Policy, rerank
from freshness.export import ExportOptions, export
from freshness.hits import gather
from freshness.values.fields import column

NOW = 1767225600  # 2026-01-01
DAY = 86400
SIZE = 24
QUERY = [1.0, 0.0]
DATES = {
    "updated_at": "iso",
    "created_at": "iso",
    "about.published": "iso",
    "ts": "seconds",
    "ts_ms": "milliseconds",
}
FIELDS = {
    "pinned": [True, False, False, None],
    "flag": ["yes", "No", "false", "0", "", "N/A", "FALSCH", None],
    "doc_type": ["faq", "FAQ", "faq archive", "Policy note", "news", "News", None],
    "tags": [["news", "faq"], ["news"], [], None],
    "level": [1, 2, 3, 20, None],
    "weight": [1.0, 2.5, 0.0, None],
    "reviewed": [True, False, None],
    "superseded_by": ["doc-7", "", "-", None, None],
    "page": ["a", "b", "c", "d", "", None],
    "source": ["s1", "s2", "s3", None],
}
MATCHES = [
    *("pinned", "flag", "weight"),
    *("doc_type=faq,Policy note", "doc_type=NEWS", "tags=faq"),
    *("level=2,3", "level=1.0", "weight=1", "reviewed=True"),
]
EXPIRIES = {"valid_until": "iso", "expires": "milliseconds"}
TYPES = {"superseded_by": "text", "reviewed": "bool"} | EXPIRIES  # of the fields that outdate
QUERIES = ["pricing", "in June 2025", "before 2025", "since October", "during 2026", "in 2027"]


@dataclass
class Case:
    decay: Decay | Policy
    documents: list[dict]  # each has a row number as its id
    cosines: list[float]
    dates: dict[str, str]
    evergreen: str | None = None
    kind: str = "similarity"
    depth: int = SIZE
    now: float | None = NOW
    previewed: bool = False
    query: str = "anything"
    document: str | None = None
    vectors: list[list[float]] = field(init=False)

    def __post_init__(self):
        self.vectors = [[c, math.sqrt(1 - c * c)] for c in self.cosines]


def aged(decay, *rows, now=NOW, **options):
    """A previewed case from pairs of a cosine and an age in days."""
    documents = [{} if age is None else {"ts": round(now - age * DAY)} for _, age in rows]
    cosines = [cosine for cosine, _ in rows]
    options = {"depth": len(rows), "now": now, "previewed": True} | options
    return Case(decay, documents, cosines, {"ts": "seconds"}, **options)


def stored(seconds, storage, rng):
    if storage != "iso":
        return seconds * (1000 if storage == "milliseconds" else 1)
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)
    if moment.year > 1 and rng.random() < 0.3:
        return moment.astimezone(timezone(timedelta(hours=5, minutes=30))).isoformat()
    return moment.isoformat().replace("+00:00", rng.choice(["Z", ""]))


def put(document, path, value):
    *parents, key = path.split(".")
    for parent in parents:
        document = document.setdefault(parent, {})
    document[key] = value


def sometimes(rng, share, value, otherwise=None):
    return value if rng.random() < share else otherwise


def draw_decay(rng, plain=False):
    """A decay, with its grace period and time scale in seconds."""

    def unless_plain(share, value, otherwise=None):
        return sometimes(rng, 0 if plain else share, value, otherwise)

    def duration():
        unit = rng.choice([60, 3600, DAY, DAY, DAY])
        return rng.randint(1, 900) * unit + unless_plain(0.15, rng.randint(1, 59), 0)

    models = ["exponential", "gaussian"] + ([] if plain else ["linear", "step", "power"])
    model = unless_plain(0.04, "none", rng.choice(models))
    scale, grace = duration(), sometimes(rng, 0.4, duration(), 0)
    setting = {
        "model": model,
        "grace": f"{grace}s",
        "floor": unless_plain(0.35, rng.choice([1e-9, 0.05, 0.3, 0.9, 1])),
        "blend": unless_plain(0.25, round(rng.uniform(0.01, 0.99), 2)),
        "undated": unless_plain(0.5, rng.choice(["fresh", f"{rng.randint(0, 3 * scale)}s"])),
    }
    if model == "power":
        setting |= {"cost": rng.choice([0.005, 0.04, 0.5, 0.9]), "onset": f"{scale}s"}
    elif model != "none":
        setting["cutoff" if model in ("linear", "step") else "half_life"] = f"{scale}s"
    if model == "step":
        setting["penalty"] = rng.choice([0, 0.3, 0.75, 1])
    return Decay.from_dict(setting), grace, scale


def draw_policy(rng, decay):
    rules = {}
    for match in rng.sample(MATCHES, rng.randint(0, 3)):
        other = draw_decay(rng)[0].replace(blend=sometimes(rng, 0.1, 0.4, decay.blend))
        # Scores that underflow would leave the ranking to Python, and the engine untested.
        other = other.replace(floor=max(other.floor, 1e-9))
        rules[match] = NoDecay() if other.name == "none" or rng.random() < 0.3 else other
    return Policy(
        decay,
        rules,
        versions=sometimes(rng, 0.25, "page"),
        outdated=sometimes(rng, 0.5, rng.choice([*TYPES, "doc_type=news"])),
        periods=rng.random() < 0.4,
        period_cost=sometimes(rng, 0.5, 0.3),
    )


def draw(seed, kinds=("similarity",), plain=False):
    """A case. Odd seeds have a policy. A plain one keeps to what the simplest rankers can do."""
    rng = random.Random(seed)
    decay, grace, scale = draw_decay(rng, plain)
    has_policy = seed % 2 and not plain
    names = rng.sample(list(DATES), sometimes(rng, 0.3, rng.randint(2, 3), 1))
    names = [rng.choice(["ts", "ts_ms"])] if plain else names
    previewed, all_dated = rng.random() < 0.5, plain and rng.random() < 0.9
    now, edge = NOW + rng.randrange(DAY), grace + scale
    special = [edge, edge - 1, edge + 1, grace, 0, -1, -rng.randint(2, 400) * DAY]
    special.append(-7000 * 365 * DAY)
    if not previewed or rng.random() < 0.4:  # in a preview these mostly force the fallback
        special += [rng.randint(10, 50) * 365 * DAY, 80 * 365 * DAY]
    # The ends of the periods that the queries name, and the moment of asking.
    turning = [now - NOW + days * DAY for days in (184, 214, 365, 92, -730)] + [0, 1, -1]

    documents = []
    for row in range(SIZE):
        document = {name: rng.choice(values) for name, values in FIELDS.items()}
        for name, storage in EXPIRIES.items():
            document[name] = sometimes(rng, 0.5, stored(now - rng.choice(turning), storage, rng))
        document = {name: value for name, value in document.items() if value is not None}
        for name in names:
            age = sometimes(rng, 0.4, rng.choice(special), rng.randint(0, grace + 4 * scale))
            age = sometimes(rng, 0.2 if has_policy else 0, rng.choice(turning), age)
            age = edge if row == 0 else age
            luck = rng.random() if row and not all_dated else 1
            if luck > 0.2:
                put(document, name, stored(now - age, DATES[name], rng))
            elif luck > 0.15:
                put(document, name, None)
            elif luck > 0.1:
                put(document, name, stored(rng.choice([0, 0, -62135596800]), DATES[name], rng))
        documents.append(document)
    cosines = [n / 1000 for n in rng.sample(range(1 if plain else -400, 990), SIZE - 1)]
    return Case(
        draw_policy(rng, decay) if has_policy else decay,
        documents,
        [0.995, *(c or 0.9925 for c in cosines)],
        {name: DATES[name] for name in names},
        None if plain else sometimes(rng, 0.35, rng.choice(MATCHES)),
        "similarity" if plain else rng.choice(kinds),
        rng.choice([SIZE, SIZE, rng.randint(5, SIZE)]),
        now,
        previewed,
        rng.choice(QUERIES),
        sometimes(rng, 0.5, "source") if previewed else None,
    )


def _arguments(case):
    names = {"date": list(case.dates), "evergreen": case.evergreen, "document": case.document}
    return names | {"now": case.now, "score_kind": case.kind}


def expected(engine, case):
    """The library's ranking of what the engine finds without decay."""
    hits = [{"id": row, "score": score, **case.documents[row]} for row, score in engine.plain(case)]
    return rerank(hits, case.decay, query=case.query, **_arguments(case))


def exported(engine, case, ranking):
    """The export, as from a paste of those hits or as from options alone."""
    now = None if case.now is None else str(case.now)
    if not case.previewed and len(set(case.dates.values())) == 1:
        outdated = Policy.of(case.decay).outdated
        options = ExportOptions(
            date_field=",".join(case.dates),
            date_storage=next(iter(case.dates.values())),
            field_types=f"{outdated}={TYPES[outdated]}" if outdated in TYPES else None,
            score_kind=case.kind,
            depth=str(case.depth),
            evergreen=case.evergreen,
            now=now,
        )
        return export(engine.target, case.decay, options)
    hits = ranking.hits
    results = gather(hits, {"": range(len(hits))}, **_arguments(case))
    names = {*case.dates, *(name for hit in hits for name in hit)}
    # A field that no hit needs may have no value to show how it is stored.
    dates = [date._replace(storage=case.dates[date.path]) for date in results.layout.dates]
    results = replace(
        results,
        fields={name: column(hits, name) for name in sorted(names)},
        layout=replace(results.layout, dates=tuple(dates)),
    )
    return export(engine.target, case.decay, ExportOptions(now=now, score_kind=case.kind), results)


def check(engine, case, spoil=None):
    """Run the export's text on the engine, and require the library's ranking. Gives the export."""
    engine.load(case)
    ranking = expected(engine, case)
    done = exported(engine, case, ranking)
    found = engine.run(spoil(done.text) if spoil else done.text, done.language, case)
    wanted = {hit.item["id"]: hit for hit in ranking}
    assert sorted(row for row, _ in found) == sorted(wanted), "other hits were decayed"
    if engine.ranked_in_python:
        assert [row for row, _ in found] == list(wanted)

    # Float32 has a relative error, and an absolute one near 0 and in a sum of two terms.
    policy = Policy.of(case.decay)
    decays = [policy.decay, *(rule.decay for rule in policy.rules)]
    slack = max(2e-7 if d.blend else 1e-14 if d.name == "linear" else 1e-37 for d in decays)

    def close(a, b):
        return math.isclose(a, b, rel_tol=1e-5, abs_tol=slack)

    for row, score in found:
        assert score is None or close(score, wanted[row].adjusted), (wanted[row], score)
    for above, below in combinations([wanted[row] for row, _ in found], 2):
        tied = above.outdated == below.outdated and close(above.adjusted, below.adjusted)
        assert above.rank < below.rank or tied, (above, below)
        if case.previewed and above.adjusted == below.adjusted == 0:
            assert above.rank < below.rank, "hits that tie at 0 are not in the preview's order"
    return done
