"""Seeded random settings and corpora, and the check that an engine ranks them as we do."""

import math
import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone
from itertools import combinations

from freshness import Decay, rerank
from freshness.export import ExportOptions, export
from freshness.results import DateField, Layout, Results
from freshness.values.fields import column
from freshness.values.matching import FieldMatch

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
MARKS = {
    "pinned": [True, False, False, None],
    "flag": ["yes", "No", "false", "0", "", None],
    "doc_type=faq,Policy note": ["faq", "FAQ", "faq archive", "Policy note", "news", None],
    "tags=faq": [["news", "faq"], ["news"], [], None],
    "level=2,3": [1, 2, 3, 20, None],
    "reviewed=True": [True, False, None],
}


@dataclass
class Case:
    decay: Decay
    documents: list[dict]  # each has a row number as its id
    cosines: list[float]
    dates: dict[str, str]
    evergreen: str | None = None
    kind: str = "similarity"
    depth: int = SIZE
    now: float | None = NOW
    previewed: bool = False
    vectors: list[list[float]] = field(init=False)

    def __post_init__(self):
        self.vectors = [[c, math.sqrt(1 - c * c)] for c in self.cosines]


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


def draw(seed, kinds=("similarity",), plain=False):
    """A case. A plain one keeps to what the simplest decay rankers can do."""
    rng = random.Random(seed)

    def sometimes(share, value, otherwise=None):
        return value if rng.random() < share and not plain else otherwise

    def duration():
        unit = rng.choice([60, 3600, DAY, DAY, DAY])
        return rng.randint(1, 900) * unit + sometimes(0.15, rng.randint(1, 59), 0)

    models = ["exponential", "gaussian"] + ([] if plain else ["linear", "step"])
    model = sometimes(0.04, "none", rng.choice(models))
    scale, grace = duration(), duration() if rng.random() < 0.4 else 0
    setting = {
        "model": model,
        "grace": f"{grace}s",
        "floor": sometimes(0.35, rng.choice([1e-9, 0.05, 0.3, 0.9, 1])),
        "blend": sometimes(0.25, round(rng.uniform(0.01, 0.99), 2)),
        "undated": sometimes(0.5, rng.choice(["fresh", f"{rng.randint(0, 3 * scale)}s"])),
    }
    if model != "none":
        setting["cutoff" if model in ("linear", "step") else "half_life"] = f"{scale}s"
    if model == "step":
        setting["penalty"] = rng.choice([0, 0.3, 0.75, 1])

    names = rng.sample(list(DATES), sometimes(0.3, rng.randint(2, 3), 1))
    names = [rng.choice(["ts", "ts_ms"])] if plain else names
    evergreen = sometimes(0.35, rng.choice(list(MARKS)))
    previewed = rng.random() < 0.5
    now, edge = NOW + rng.randrange(DAY), grace + scale
    special = [
        edge,
        edge - 1,
        edge + 1,
        grace,
        0,
        -1,
        -rng.randint(2, 400) * DAY,
        -7000 * 365 * DAY,
    ]
    if not previewed or rng.random() < 0.4:  # in a preview these mostly force the fallback
        special += [rng.randint(10, 50) * 365 * DAY, 80 * 365 * DAY]

    documents = []
    for row in range(SIZE):
        document = {}
        for name in names:
            age = rng.choice(special) if rng.random() < 0.4 else rng.randint(0, grace + 4 * scale)
            age = edge if row == 0 else age
            luck = rng.random() if row and not (plain and previewed) else 1
            if luck > 0.2:
                put(document, name, stored(now - age, DATES[name], rng))
            elif luck > 0.15:
                put(document, name, None)
            elif luck > 0.1 and not plain:
                put(document, name, stored(rng.choice([0, 0, -62135596800]), DATES[name], rng))
        if evergreen and (mark := rng.choice(MARKS[evergreen])) is not None:
            document[FieldMatch.parse(evergreen).field] = mark
        documents.append(document)
    cosines = [n / 1000 for n in rng.sample(range(1 if plain else -400, 990), SIZE - 1)]
    return Case(
        Decay.from_dict(setting),
        documents,
        [0.995, *(c or 0.9925 for c in cosines)],
        {name: DATES[name] for name in names},
        evergreen,
        "similarity" if plain else rng.choice(kinds),
        rng.choice([SIZE, SIZE, rng.randint(5, SIZE)]),
        now,
        previewed,
    )


def expected(engine, case):
    """The library's ranking of what the engine finds without decay."""
    hits = [{"id": row, "score": score, **case.documents[row]} for row, score in engine.plain(case)]
    fields = {"date": list(case.dates), "evergreen": case.evergreen}
    return rerank(hits, case.decay, **fields, now=case.now, score_kind=case.kind)


def exported(engine, case, ranking):
    """The export, as from a paste of those hits or as from options alone."""
    now = None if case.now is None else str(case.now)
    if not case.previewed and len(set(case.dates.values())) == 1:
        options = ExportOptions(
            date_field=",".join(case.dates),
            date_storage=next(iter(case.dates.values())),
            score_kind=case.kind,
            depth=str(case.depth),
            evergreen=case.evergreen,
            now=now,
        )
        return export(engine.target, case.decay, options)
    ids = list(map(str, column(ranking.hits, "id")))
    dates = tuple(DateField(*date) for date in case.dates.items())
    results = Results(
        ids,
        ids,
        ranking.scores,
        ranking.ages,
        {"": range(len(ids))},
        ranking.evergreen,
        layout=Layout("score", case.kind, dates, case.evergreen),
    )
    return export(engine.target, case.decay, ExportOptions(now=now, score_kind=case.kind), results)


def check(engine, case, spoil=None):
    """Run the export's text on the engine, and require the library's ranking. Gives the export."""
    engine.load(case)
    ranking = expected(engine, case)
    done = exported(engine, case, ranking)
    found = engine.run(spoil(done.text) if spoil else done.text, done.language)
    wanted = {hit.item["id"]: hit for hit in ranking}
    assert sorted(row for row, _ in found) == sorted(wanted), "other hits were decayed"
    if not done.native or engine.in_python:
        assert [row for row, _ in found] == list(wanted)

    # Float32 has a relative error, and an absolute one near 0 and in a sum of two terms.
    slack = 2e-7 if case.decay.blend else 1e-14 if case.decay.name == "linear" else 1e-37

    def close(a, b):
        return math.isclose(a, b, rel_tol=1e-5, abs_tol=slack)

    for row, score in found:
        assert score is None or close(score, wanted[row].adjusted), (wanted[row], score)
    for above, below in combinations([wanted[row] for row, _ in found], 2):
        assert above.rank < below.rank or close(above.adjusted, below.adjusted), (above, below)
        if case.previewed and above.adjusted == below.adjusted == 0:
            assert above.rank < below.rank, "hits that tie at 0 are not in the preview's order"
    return done
