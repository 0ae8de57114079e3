"""Qdrant's own Rust scorer, in qdrant-edge-py, and the Python one in qdrant-client."""

from types import SimpleNamespace

import qdrant_edge as edge
from qdrant_client import QdrantClient, models

from tests.engines.cases import QUERY
from tests.engines.engine import Engine

METRICS = {"similarity": "Cosine", "l2": "Euclid"}
E = edge.Expression


def condition(data):
    if "is_empty" in data:
        return edge.IsEmptyCondition(**data["is_empty"])
    if "has_id" in data:
        return edge.HasIdCondition(set(data["has_id"]))
    if "range" in data:
        dates = str in map(type, data["range"].values())
        bounds = (edge.RangeDateTime if dates else edge.RangeFloat)(**data["range"])
        return edge.FieldCondition(data["key"], range=bounds)
    if "match" in data:
        match = (edge.MatchAny if "any" in data["match"] else edge.MatchValue)(**data["match"])
        return edge.FieldCondition(data["key"], match=match)
    return edge.Filter(**{clause: list(map(condition, ones)) for clause, ones in data.items()})


def expression(data):
    """A formula's JSON as edge's objects, one for one: edge has no JSON interface."""
    if not isinstance(data, dict):
        return E.Variable(data) if isinstance(data, str) else E.Constant(data)
    name, inner = next(iter(data.items()))
    kind = name.title().replace("_", "")
    match name:
        case "sum" | "mult":
            return getattr(E, kind)(list(map(expression, inner)))
        case "neg" | "abs" | "exp" | "ln":
            return getattr(E, kind)(expression(inner))
        case "datetime" | "datetime_key":
            return getattr(E, kind)(inner)
        case "pow":
            return E.Pow(expression(inner["base"]), expression(inner["exponent"]))
        case "div":
            sides = expression(inner["left"]), expression(inner["right"])
            return E.Div(*sides, inner.get("by_zero_default"))
        case "exp_decay" | "gauss_decay":
            curve = getattr(edge.DecayKind, kind.removesuffix("Decay"))
            return E.Decay(curve, expression(inner["x"]), None, inner["midpoint"], inner["scale"])
    return E.Condition(condition(data))


class QdrantEdge(Engine):
    target = "qdrant"
    kinds = tuple(METRICS)
    indexes = ()

    def __init__(self, folder):
        self.client, self.shards = self, {}
        for kind, metric in METRICS.items():
            (folder / kind).mkdir()
            vectors = edge.EdgeVectorParams(2, getattr(edge.Distance, metric))
            shard = self.shards[kind] = edge.EdgeShard.create(
                str(folder / kind), edge.EdgeConfig(vectors)
            )
            for name, schema in self.indexes:
                schema = getattr(edge.PayloadSchemaType, schema)
                shard.update(edge.UpdateOperation.create_field_index(name, schema))

    def load(self, case):
        self.shard, self.payloads = self.shards[case.kind], case.documents
        # Edge's Python binding turns a boolean in a condition into 0 or 1, so store them so too.
        # QdrantLocal covers real booleans.
        payloads = [
            {key: int(value) if isinstance(value, bool) else value for key, value in one.items()}
            for one in case.documents
        ]
        rows = enumerate(zip(case.vectors, payloads, strict=True))
        self.shard.update(edge.UpdateOperation.delete_points_by_filter(edge.Filter()))
        self.shard.update(edge.UpdateOperation.upsert_points([edge.Point(n, *r) for n, r in rows]))

    def query_points(self, collection, *, query, limit, prefetch=None, **others):
        """QdrantClient's method. The request goes through the client's models, as it does there."""
        assert collection == "documents"
        assert not any(others.values())
        request = models.QueryRequest(query=query if prefetch else None, prefetch=prefetch)
        body = request.model_dump(mode="json", exclude_none=True)
        return SimpleNamespace(points=self.send({"query": query, **body, "limit": limit}))

    def scroll(self, collection, scroll_filter, limit, *, with_payload):
        where = condition(scroll_filter.model_dump(mode="json", exclude_none=True))
        return self.shard.scroll(edge.ScrollRequest(limit=limit, filter=where))

    def variables(self, case):
        return {"client": self.client, "search": models.Prefetch(query=QUERY)}

    def send(self, body):
        if prefetch := body.get("prefetch"):
            prefetches = [edge.Prefetch(prefetch["limit"], edge.Query.Nearest(prefetch["query"]))]
            query = edge.Formula(expression(body["query"]["formula"]))
        else:
            prefetches, query = None, edge.Query.Nearest(body["query"])
        request = edge.QueryRequest(body["limit"], None, query, prefetches)
        return [
            SimpleNamespace(id=point.id, score=point.score, payload=self.payloads[point.id])
            for point in self.shard.query(request)
        ]

    def plain(self, case):
        points = self.client.query_points("documents", query=QUERY, limit=case.depth).points
        return list(map(self.pair, points))

    def pair(self, hit):
        return hit.id, hit.score

    def close(self):
        for shard in self.shards.values():
            shard.close()


class QdrantEdgeIndexed(QdrantEdge):
    """With payload indexes, conditions and values take other code paths."""

    indexes = (
        *((name, "Datetime") for name in ("updated_at", "created_at", "about.published")),
        *((name, "Integer") for name in ("ts", "level", "pinned", "reviewed")),
        *((name, "Float") for name in ("ts_ms", "weight", "expires")),
        *((name, "Keyword") for name in ("doc_type", "tags", "flag", "superseded_by")),
        ("valid_until", "Datetime"),
    )


class QdrantLocal(Engine):
    target = "qdrant"
    kinds = tuple(METRICS)
    plain, pair, variables = QdrantEdge.plain, QdrantEdge.pair, QdrantEdge.variables

    def __init__(self, folder):
        pass

    def load(self, case):
        self.client = QdrantClient(":memory:")
        vectors = models.VectorParams(size=2, distance=METRICS[case.kind])
        self.client.create_collection("documents", vectors)
        rows = enumerate(zip(case.vectors, case.documents, strict=True))
        points = [models.PointStruct(id=n, vector=v, payload=p) for n, (v, p) in rows]
        self.client.upsert("documents", points)
