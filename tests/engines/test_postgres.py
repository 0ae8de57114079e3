"""The SQL keeps the HNSW index in use, gets its full depth from it, and decays any search."""

import csv
import io

import pytest

from freshness import Exponential
from freshness.export import ExportOptions, export
from tests.engines.commands import Paste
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
        SELECT id, timestamptz '2026-01-01Z' - id * interval '1 hour' AS created_at,
            id % 9 = 0 AS pinned,
            (SELECT array_agg(random() - 0.5) FROM generate_series(id, id + 15))::vector(16) AS v
        FROM generate_series(1, 20000) AS id;
        CREATE INDEX cosine ON large USING hnsw (v vector_cosine_ops) WITH (ef_construction = 32);
        CREATE INDEX l2 ON large USING hnsw (v vector_l2_ops) WITH (ef_construction = 32);
        CREATE INDEX dot ON large USING hnsw (v vector_ip_ops) WITH (ef_construction = 32);
        ALTER TABLE large SET (autovacuum_enabled = false);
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
    assert database.execute("SHOW hnsw.iterative_scan").fetchone() == ("off",)


def as_csv(cursor):
    text = io.StringIO()
    csv.writer(text).writerows([[column.name for column in cursor.description], *cursor])
    return text.getvalue()


def titles(cursor):
    place = [column.name for column in cursor.description].index("title")
    return [row[place] for row in cursor]


OWN = """
    SELECT 'n' || id AS title, created_at, v <=> $1 AS distance
    FROM large ORDER BY v <=> $1 LIMIT 50
"""


@pytest.mark.parametrize("search", ["own", "nearest"])
def test_deleted_rows_do_not_shorten_the_list(database, search, tmp_path):
    with database.connection.transaction(force_rollback=True):
        database.execute("SET LOCAL enable_seqscan = off; DELETE FROM large WHERE id % 2 = 0")
        assert database.execute(OWN, QUERY).rowcount < 50
        with database.connection.transaction(force_rollback=True):
            database.execute("SET LOCAL hnsw.iterative_scan = strict_order")
            database.execute("SET LOCAL hnsw.ef_search = 50")
            printed = as_csv(database.execute(OWN, QUERY))
        reading = "--score-kind", "cosine-distance"
        pasted = Paste(tmp_path, printed, Exponential("1y"), *reading)
        options = ["--collection", "large", "--vector-field", "v"] if search == "nearest" else []
        text = pasted.export("pgvector", *options).replace("{{search}}", OWN)
        cursor = database.execute(text, QUERY)
        found = titles(cursor) if search == "own" else [f"n{row[0]}" for row in cursor]
        assert len(found) == 50
        assert found == pasted.preview()
        plan = "\n".join(line for (line,) in database.execute("EXPLAIN " + text, QUERY))
        assert "Index Scan using cosine on large" in plan


def test_a_zero_vector_is_left_out(database):
    with database.connection.transaction(force_rollback=True):
        database.execute("""
            CREATE TABLE documents (title text, created_at date, embedding vector(2));
            INSERT INTO documents VALUES ('zero', now(), '[0, 0]'), ('near', now(), '[1, 1]');
        """)
        text = export("pgvector", Exponential("60d")).text
        assert titles(database.execute(text, "[1, 0]")) == ["near"]


def test_a_rank_fusion_written_in_sql(database, tmp_path):
    fusion = """
        SELECT 'n' || id AS title, min(created_at) AS created_at, sum(1.0 / (60 + place)) AS fused
        FROM (
            (SELECT id, created_at, rank() OVER (ORDER BY v <=> $1) AS place
                FROM large WHERE id < 900 ORDER BY place LIMIT 10)
            UNION ALL SELECT id, created_at, id / 700 FROM large WHERE id % 700 = 0 AND id < 7000
        ) AS both_lists
        GROUP BY id ORDER BY fused DESC
    """
    printed = as_csv(database.execute(fusion, QUERY))
    pasted = Paste(tmp_path, printed, Exponential("2y"), "--score-field", "fused")
    text = pasted.export("pgvector").replace("{{search}}", fusion)
    assert titles(database.execute(text, QUERY)) == pasted.preview()
