"""Milvus Lite, through pymilvus."""

from pymilvus import DataType, MilvusClient

from tests.engines.cases import QUERY, SIZE
from tests.engines.engine import Engine

METRICS = {"similarity": "COSINE", "squared-l2": "L2"}


class Milvus(Engine):
    target = "milvus"
    kinds = tuple(METRICS)

    def __init__(self, folder):
        self.clients = {kind: MilvusClient(str(folder / f"{kind}.db")) for kind in METRICS}
        for kind, client in self.clients.items():
            schema = client.create_schema(enable_dynamic_field=True)
            schema.add_field("id", DataType.INT64, is_primary=True)
            schema.add_field("embedding", DataType.FLOAT_VECTOR, dim=2)
            for name in ("ts", "ts_ms"):
                schema.add_field(name, DataType.INT64, nullable=True)
            index = client.prepare_index_params()
            index.add_index("embedding", "FLAT", metric_type=METRICS[kind])
            client.create_collection("documents", schema=schema, index_params=index)

    def load(self, case):
        self.client = self.clients[case.kind]
        self.client.delete("documents", ids=list(range(SIZE)))
        rows = enumerate(zip(case.vectors, case.documents, strict=True))
        self.client.insert("documents", [{"id": n, "embedding": v, **d} for n, (v, d) in rows])

    def plain(self, case):
        return list(map(self.pair, self.client.search("documents", [QUERY], limit=case.depth)[0]))

    def pair(self, hit):
        return hit["id"], hit["distance"]

    def close(self):
        for client in self.clients.values():
            client.close()
