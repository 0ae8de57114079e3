"""The SQL keeps the HNSW index in use, and gets its full depth from it."""

import pytest

from freshness import Exponential
from freshness.export import ExportOptions, export
from tests.engines.servers import Postgres

pytestmark = pytest.mark.server
QUERY = str([0.5] * 16)


@pytest.fixture(scope="module")
def database():
    database = Postgres(None)
    database.execute("""
        SELECT setseed(0.5);
        SET maintenance_work_mem = '256MB';
        CREATE TABLE large AS
        SELECT id, now() - id * interval '1 hour' AS created_at, id % 9 = 0 AS pinned,
            (SELECT array_agg(random() - 0.5) FROM generate_series(id, id + 15))::vector(16) AS v
        FROM generate_series(1, 20000) AS id;
        CREATE INDEX cosine ON large USING hnsw (v vector_cosine_ops) WITH (ef_construction = 32);
        CREATE INDEX l2 ON large USING hnsw (v vector_l2_ops) WITH (ef_construction = 32);
        CREATE INDEX dot ON large USING hnsw (v vector_ip_ops) WITH (ef_construction = 32);
        ANALYZE large;
    """)
    yield database
    database.execute("DROP TABLE large")
    database.close()


def query(**options):
    options = ExportOptions(collection="public.large", vector_field="v", **options)
    return export("pgvector", Exponential("60d", floor=0.1), options).text


@pytest.mark.parametrize("depth", ["10", "100"])
@pytest.mark.parametrize(
    ("kind", "index"),
    [
        ("similarity", "cosine"),
        ("cosine-distance", "cosine"),
        ("l2", "l2"),
        ("squared-l2", "l2"),
        ("negated", "dot"),
    ],
)
def test_the_plan_scans_the_index(database, kind, index, depth):
    text = query(score_kind=kind, depth=depth, evergreen="pinned")
    plan = "\n".join(line for (line,) in database.execute("EXPLAIN " + text, QUERY))
    assert f"Index Scan using {index} on large" in plan
    assert "Seq Scan" not in plan


@pytest.mark.parametrize("depth", [40, 41, 300, 1200])
def test_the_index_gives_the_whole_depth(database, depth):
    with database.connection.transaction(force_rollback=True):
        database.execute("SET LOCAL enable_seqscan = off")
        assert database.execute(query(depth=str(depth)), QUERY).rowcount == depth


def test_the_session_keeps_its_settings(database):
    assert database.execute(query(depth="100"), QUERY).rowcount == 100
    assert database.execute("SHOW hnsw.ef_search").fetchone() == ("40",)
