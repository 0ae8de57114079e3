"""Milvus Lite, through pymilvus."""

from pymilvus import DataType, MilvusClient

from tests.engines.cases import QUERY, SIZE
from tests.engines.engine import Engine

METRICS = {"similarity": "COSINE", "squared-l2": "L2"}


class Milvus(Engine):
    target = "milvus"
    kinds = tuple(METRICS)

    def __init__(self, folder):
        # The ranker is used only on a field that is not nullable, so dated cases have their own.
        keys = [("similarity", False), ("similarity", True), ("squared-l2", True)]
        self.clients = {key: MilvusClient(str(folder / f"{n}.db")) for n, key in enumerate(keys)}
        for (kind, nullable), client in self.clients.items():
            schema = client.create_schema(enable_dynamic_field=True)
            schema.add_field("id", DataType.INT64, is_primary=True)
            schema.add_field("embedding", DataType.FLOAT_VECTOR, dim=2)
            for name in ("ts", "ts_ms"):
                schema.add_field(name, DataType.INT64, nullable=nullable)
            index = client.prepare_index_params()
            index.add_index("embedding", "FLAT", metric_type=METRICS[kind])
            client.create_collection("documents", schema=schema, index_params=index)

    def load(self, case):
        gaps = any(one.get(name) is None for one in case.documents for name in case.dates)
        self.client = self.clients[case.kind, gaps or case.kind != "similarity"]
        self.client.delete("documents", ids=list(range(SIZE)))
        rows = enumerate(zip(case.vectors, case.documents, strict=True))
        rows = [{"id": n, "embedding": v, "ts": 0, "ts_ms": 0, **d} for n, (v, d) in rows]
        self.client.insert("documents", rows)

    def variables(self, case):
        return {"client": self.client, "search": {"data": [QUERY], "anns_field": "embedding"}}

    def plain(self, case):
        return list(map(self.pair, self.client.search("documents", [QUERY], limit=case.depth)[0]))

    def pair(self, hit):
        return hit["id"], hit["distance"]

    def close(self):
        for client in self.clients.values():
            client.close()
