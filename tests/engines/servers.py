"""OpenSearch and PostgreSQL, as started by scripts/servers.py."""

import json
import os
from http.client import HTTPConnection

import psycopg
import pytest
from psycopg import sql

from tests.engines.cases import EXPIRIES, QUERY
from tests.engines.engine import Engine


def port(server):
    if not (number := os.environ.get(f"FRESHNESS_{server}_PORT")):
        pytest.fail("No server is running. Use `python scripts/servers.py`.")
    return int(number)


class OpenSearch(Engine):
    """This build has no k-NN plugin, so a search by stored score stands in for that one clause.

    It matches every document, which leaves keeping to the top k up to the export.
    """

    target = "opensearch"
    NEAREST = {"function_score": {"field_value_factor": {"field": "similarity"}}}  # noqa: RUF012

    def __init__(self, folder):
        self.client = self
        self.connection = HTTPConnection("127.0.0.1", port("OPENSEARCH"), timeout=120)
        self.send("PUT", "/documents", {"mappings": {"date_detection": False}})

    def send(self, method, path, *bodies):
        text = "".join(json.dumps(body) + "\n" for body in bodies)
        self.connection.request(method, path, text, {"Content-Type": "application/json"})
        answer = json.load(self.connection.getresponse())
        if answer.get("error") or answer.get("errors"):
            raise RuntimeError(answer)
        return answer

    def load(self, case):
        dates = case.dates | EXPIRIES
        types = {n: {"type": "date" if s == "iso" else "long"} for n, s in dates.items()}
        self.send("PUT", "/documents/_mapping", {"properties": types})
        self.size, lines = len(case.documents), []
        for row, (cosine, document) in enumerate(zip(case.cosines, case.documents, strict=True)):
            lines += [{"index": {"_id": row}}, {"similarity": (1 + cosine) / 2, **document}]
        self.send("POST", "/documents/_bulk?refresh=true", *lines)

    def knn(self, size):
        return {"query": {"knn": {"embedding": {"vector": QUERY, "k": size}}}}

    def search(self, *, index, body):
        [(key, clause)] = self.knn(body["size"]).items()
        if body.get(key) == clause:
            body = {name: part for name, part in body.items() if name != key} | self.nearest()
        return self.send("POST", f"/{index}/_search", body)

    def variables(self, case):
        return {"client": self, "search": self.nearest()}

    def nearest(self):
        ours = {"ids": {"values": list(range(self.size))}}
        return {"query": {"bool": {"must": self.NEAREST, "filter": ours}}}

    def plain(self, case):
        answer = self.send("POST", "/documents/_search", {"size": case.depth, **self.nearest()})
        return list(map(self.pair, answer["hits"]["hits"]))

    def pair(self, hit):
        return int(hit["_id"]), hit["_score"]

    def close(self):
        self.send("DELETE", "/documents")
        self.connection.close()


class Elasticsearch(OpenSearch):
    """Elasticsearch's export, run on OpenSearch: the two differ only in the k-NN clause."""

    target = "elasticsearch"

    def knn(self, size):
        return {"knn": {"field": "embedding", "query_vector": QUERY, "k": size}}


class Postgres(Engine):
    target = "pgvector"
    REPORTED = {  # noqa: RUF012
        "similarity": "1 - (embedding <=> $1)",
        "cosine-distance": "embedding <=> $1",
        "squared-l2": "(embedding <-> $1) ^ 2",
        "l2": "embedding <-> $1",
        "negated": "embedding <#> $1",
        "distance": "embedding <-> $1",
    }
    kinds = tuple(REPORTED)
    TYPES = {  # noqa: RUF012
        "updated_at": "timestamptz",
        "created_at": "text",
        "about": "jsonb",
        "ts": "bigint",
        "ts_ms": "bigint",
        "pinned": "boolean",
        "reviewed": "boolean",
        "tags": "text[]",
        "doc_type": "text",
        "level": "integer",
        "weight": "numeric",
        "valid_until": "timestamptz",
        "expires": "bigint",
    }

    def __init__(self, folder):
        self.connection = psycopg.connect(
            host="127.0.0.1", port=port("POSTGRES"), user="postgres", autocommit=True
        )
        self.connection.execute("CREATE EXTENSION IF NOT EXISTS vector")

    def execute(self, text, *values):
        return psycopg.RawCursor(self.connection).execute(text, values or None, prepare=False)

    def load(self, case):
        names = {name for document in case.documents for name in document} | set(self.TYPES)
        columns = sql.SQL(", ").join(
            sql.Identifier(name) + sql.SQL(" " + self.TYPES.get(name, "text")) for name in names
        )
        self.execute("SET TIME ZONE 'UTC'; DROP TABLE IF EXISTS documents")
        self.execute(
            sql.SQL("CREATE TABLE documents (id int, embedding vector(2), {})").format(columns)
        )
        rows = enumerate(zip(case.vectors, case.documents, strict=True))
        self.execute(
            "INSERT INTO documents SELECT * FROM jsonb_populate_recordset(NULL::documents, $1)",
            json.dumps([{"id": n, "embedding": str(v), **d} for n, (v, d) in rows]),
        )
        self.execute("SET TIME ZONE 'Asia/Kolkata'")  # which must not move dates without a zone

    def plain(self, case):
        text = f"SELECT id, {self.REPORTED[case.kind]} FROM documents ORDER BY embedding <=> $1"
        return self.execute(text, str(QUERY)).fetchmany(case.depth)

    def variables(self, case):
        search = f"SELECT *, {self.REPORTED[case.kind]} AS score FROM documents"
        return {"connection": self.connection, "search": search, "parameters": [str(QUERY)]}

    def pair(self, hit):
        return hit["id"], hit.get("_adjusted")

    def run(self, text, language, case):
        if language != "sql":
            return super().run(text, language, case)
        self.ranked_in_python = False
        text = text.replace("{{search}}", self.variables(case)["search"])
        # Only these two columns are fetched, since psycopg cannot load every date that is stored.
        rows = self.execute(text, str(QUERY)).pgresult
        adjusted = [rows.fname(n) for n in range(rows.nfields)].index(b"_adjusted")
        return [
            (int(rows.get_value(row, 0)), float(rows.get_value(row, adjusted)))
            for row in range(rows.ntuples)
        ]

    def close(self):
        self.execute("DROP TABLE IF EXISTS documents")
        self.connection.close()
