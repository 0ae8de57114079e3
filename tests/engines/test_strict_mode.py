"""Qdrant's strict mode, as `unindexed_field.rs` has it: every part of a formula needs an index.

A key has one index, so the indexes that an export asks for must serve all that it does with them.
"""

import re
from types import SimpleNamespace

import pytest
from qdrant_client.models import Prefetch

from freshness import Exponential, NoDecay, Policy
from freshness.export import ExportOptions, export
from tests.engines.cases import QUERY, draw, expected, exported
from tests.engines.frameworks import Python

ANY = {"keyword", "float", "integer", "bool", "datetime"}


def demands(part):
    """Each key that a formula or a filter reads, with the kinds of index that allow it."""
    match part:
        case str() if part != "$score":
            yield part, {"float", "integer"}
        case list():
            yield from (demand for one in part for demand in demands(one))
        case {"is_empty": {"key": key}}:
            yield key, ANY
        case {"datetime_key": key}:
            yield key, {"datetime"}
        case {"key": key, "range": bounds}:
            dates = any(isinstance(bound, str) for bound in bounds.values())
            yield key, {"datetime"} if dates else {"float", "integer"}
        case {"key": key, "match": match}:
            value = match["any"][0] if "any" in match else match["value"]
            yield key, {{str: "keyword", bool: "bool", int: "integer"}[type(value)]}
        case {"datetime": _} | {"has_id": _}:
            pass
        case dict():
            yield from demands(list(part.values()))


def refused(done):
    """The keys that strict mode would refuse, given the indexes that the export asks for."""
    indexes = dict(re.findall(r"([\w.]+) \((\w+)\)", done.needs[0]))
    requests = []

    def query_points(collection, *, query, **_):
        requests.append(query.model_dump(mode="json", exclude_none=True))
        return SimpleNamespace(points=[])

    def scroll(collection, where, *_, **__):
        requests.append(where.model_dump(mode="json", exclude_none=True))
        return [], None

    client = SimpleNamespace(query_points=query_points, scroll=scroll)
    exec(
        done.text,
        {"client": client, "query_vector": QUERY, "query": "in 2024", "search": Prefetch()},
    )
    found = list(demands([*requests, done.body and done.body["query"]]))
    assert found
    return {key for key, kinds in found if indexes.get(key) not in kinds}


def test_random_policies_keep_to_the_indexes_that_they_ask_for():
    engine, checked = Python(), 0
    engine.target = "qdrant"
    for case in filter(lambda case: case.previewed, map(draw, range(120))):
        engine.load(case)
        done = exported(engine, case, expected(engine, case))
        if done.native and "not known" not in str(done.notes):
            assert refused(done) == set()
            checked += 1
    assert checked >= 40


@pytest.mark.parametrize("storage", ["iso", "seconds", "nanoseconds"])
@pytest.mark.parametrize("undated", ["oldest", "fresh", "error"])
def test_dates_need_one_index(storage, undated):
    policy = Policy(Exponential("60d", undated=undated), {"doc_type=faq": NoDecay()})
    assert refused(export("qdrant", policy, ExportOptions(date_storage=storage))) == set()


def test_a_mark_of_unknown_type_says_what_strict_mode_needs():
    done = export("qdrant", Exponential("60d"), ExportOptions(evergreen="pinned"))
    assert refused(done) == {"pinned"}
    assert "Give it in the field types" in str(done.notes)
    for kind in "bool", "number", "text":
        options = ExportOptions(evergreen="pinned", field_types=f"pinned={kind}")
        assert refused(export("qdrant", Exponential("60d"), options)) == set()
