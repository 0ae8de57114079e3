# Braces are everywhere in these samples, so they use %.
# ruff: noqa: UP031
import json

import pytest

from freshness import Exponential
from freshness.errors import FreshnessError, Question
from freshness.reading import ReadOptions, read
from freshness.results import DateField, Layout
from freshness.values.fields import column, take
from tests.reading.support import RESPONSES, assert_example, reading, refusal, results

KINDS = {
    "qdrant_query_points.json": None,
    "qdrant_query_points.print.txt": None,
    "milvus_cosine.print.txt": None,
    "constructed_pinecone_query.json": None,
    "langchain_with_score.repr.txt": None,
    "llamaindex_nodes.json": None,
    "haystack_to_dict.json": None,
    "chroma_cosine.json": "cosine-distance",
    "lancedb_cosine.json": "cosine-distance",
    "pgvector_psql.csv": "cosine-distance",
    "pgvector_psql_table.txt": "cosine-distance",
    "constructed_weaviate_v4.print.txt": "cosine-distance",
    "chroma_default.print.txt": "squared-l2",
    "qdrant_euclid.json": "l2",
}
CHUNKED = json.loads((RESPONSES / "chunked/expected.json").read_text())
CLIENTS = sorted(path.name for path in (RESPONSES / "clients").iterdir())
EXAMPLE = [(0.91, "2024-07-10"), (0.87, "2025-07-15"), (0.83, "2025-12-18")]


def sample(name):
    return (RESPONSES / name).read_bytes()


def hits(template, between=", "):
    """The worked example, with each hit's number, score and date in place of N, S and D."""
    return between.join(
        template.replace("<N>", str(n)).replace("<S>", str(score)).replace("<D>", date)
        for n, (score, date) in enumerate(EXAMPLE, 1)
    )


PLAIN = hits('{"id": <N>, "score": <S>, "date": "<D>"}')


def ranked(found):
    ranking = found.rank("", Exponential(60))
    return [int(found.ids[hit.item][-1]) for hit in ranking], [hit.adjusted for hit in ranking]


@pytest.mark.parametrize(("name", "kind"), KINDS.items())
def test_each_engine_gives_the_same_ranking(name, kind):
    found = results(sample(name), score_kind=kind)
    order, adjusted = ranked(found)
    assert order == [4, 3, 2, 1, 5, 6]
    assert adjusted == pytest.approx([0.8, 0.7061, 0.1221, 0.001777, 0, -0.3], rel=1e-3)
    assert list(found.ages) == [540, 170, 14, -30, None, 60]
    assert found.titles[5] == 'Unrelated memo, it\'s "old"'


@pytest.mark.parametrize("name", ["opensearch_search.json", "mongodb_storedscore.ejson.json"])
def test_a_rescaled_similarity_is_multiplied_as_given(name):
    order, adjusted = ranked(results(sample(name)))
    assert order == [4, 3, 6, 2, 1, 5]
    assert adjusted == pytest.approx([0.9, 0.7784, 0.2, 0.1312, 0.001865, 0], rel=1e-3)


@pytest.mark.parametrize("name", [name for name, kind in KINDS.items() if kind])
def test_a_distance_raises_a_question(name):
    question = refusal(sample(name))
    assert isinstance(question, Question)
    assert question.option == "score_kind"
    assert KINDS[name] in question.choices


@pytest.mark.parametrize("name", [*KINDS, *(f"chunked/{name}" for name in CHUNKED)])
def test_what_was_used_can_be_passed_back(name):
    first = reading(sample(name), score_kind=KINDS.get(name))
    again = reading(sample(name), **first.used)
    assert again.results == first.results
    assert again.used == first.used
    assert first.used.keys() == vars(ReadOptions()).keys()


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("haystack_run.print.txt", "to_dict()"),
        ("lancedb_cosine_pandas.print.txt", "to_csv()"),
        ("llamaindex_nodes.print_each.txt", "print(nodes)"),
        ("clients/lossy_arrow.txt", "json.dumps"),
        ("clients/lossy_df.txt", "to_csv()"),
        ("clients/lossy_haystack.txt", "to_dict()"),
        ("clients/lossy_langchain.txt", "similarity_search_with_score"),
    ],
)
def test_a_lossy_print_says_what_to_paste(name, advice):
    assert advice in str(refusal(sample(name)))


def test_a_print_cut_short_by_milvus_says_so():
    found = reading(sample("milvus_15hits_custom_pk.print.txt"))
    assert list(found.results.ids) == list("0123456789")
    assert "5 entities remaining" in found.notices[0]
    assert "only 10 hits" in found.notices[0]


@pytest.mark.parametrize("name", CHUNKED)
def test_chunked_results(name):
    found = results(sample(f"chunked/{name}"), now=CHUNKED[name]["now"])
    for rows, expected in zip(found.queries.values(), CHUNKED[name]["queries"], strict=True):
        assert isinstance(rows, range)
        scores, ages = zip(*expected, strict=True)
        assert take(found.scores, rows) == pytest.approx(scores, abs=1e-6)
        assert take(found.ages, rows) == pytest.approx(ages, abs=1e-6)
    assert len(set(found.documents)) < len(set(found.ids))


@pytest.mark.parametrize("name", [name for name in CLIENTS if not name.startswith("lossy")])
def test_other_prints_of_the_same_clients(name):
    data, kind = sample(f"clients/{name}"), None
    if "distance" in name:
        assert refusal(data).option == "score_kind"
        kind = "cosine-distance"
    found = reading(data, score_kind=kind)
    several = any(word in name for word in ("batch", "keyed", "lists"))
    assert_example(found.results, queries=1 + several)
    assert found.results.titles[2] == 'Current pricing page, it\'s "new"'
    assert not found.notices
    assert not any("vector" in name or "values" in name for name in found.results.extra)


SHAPES = {
    "Azure AI Search, reranked": '{"@search.answers": [{"key": "9", "score": 0.99}], "value": [%s]}'
    % hits('{"@search.score": <N>.5, "@search.rerankerScore": <S>, "id": "<N>", "updated": "<D>"}'),
    "Azure's client, hit by hit": hits(
        "{'id': '<N>', 'date': '<D>', '@search.score': <S>, '@search.reranker_score': None}", "\n"
    ),
    "Vespa": '{"root": {"id": "toplevel", "relevance": 1.0, "fields": {"totalCount": 3},'
    ' "children": [%s]}}' % hits('{"id": "<N>", "relevance": <S>, "fields": {"date": "<D>"}}'),
    "Weaviate GraphQL": '{"data": {"Get": {"Doc": [%s]}}}'
    % hits(
        '{"date": "<D>", "_additional": {"id": "<N>", "score": "<S>", '
        ' "creationTimeUnix": "1767225600000"}}'
    ),
    "Elasticsearch with inner hits": 'ObjectApiResponse({"hits": '
    '{"max_score": 0.91, "hits": [%s]}, "aggregations": {"a": {"hits": [{"_score": 1}]}}})'
    % hits(
        '{"_id": "<N>", "_score": <S>, "_source": {"score": <N>}, "fields": {"date": ["<D>"]},'
        ' "inner_hits": {"x": {"hits": {"hits": [{"_score": 3}]}}}}'
    ),
    "mongosh": "docs> db.docs.aggregate(pipeline)\n[\n%s\n]"
    % hits(
        "  {\n _id: Long('<N>'), t: 'a' +\n 'b', date: ISODate('<D>T00:00:00.000Z'), score: <S> }"
    ),
    "Milvus 2.4": "data: [\"[%s]\"] , extra_info: {'cost': 0}"
    % hits("{'id': <N>, 'distance': <S>, 'entity': {'date': '<D>'}}"),
    "Milvus 2.3": "[%s]" % hits("\"id: <N>, distance: <S>, entity: {'date': '<D>'}\""),
    "asyncpg": "[%s]" % hits("<Record id=<N> date='<D>' similarity=Decimal('<S>')>"),
    "LangChain, hit by hit": hits("page_content='a' metadata={'id': <N>, 'date': '<D>'} <S>", "\n"),
    "the score first": "[%s]" % hits("(<S>, {'id': <N>, 'date': '<D>'})"),
    "metadata in a string": "[%s]"
    % hits('{"id": <N>, "score": <S>, "metadata": "{\\"date\\": \\"<D>\\"}"}'),
    "rows under a header": '[["id", "score", "date"], %s]' % hits('[<N>, <S>, "<D>"]'),
    "NumPy vectors": "[%s]"
    % hits("Hit(id=<N>, score=tensor(<S>), date='<D>', v=array([0.1, ..., 0.2], dtype=float32))"),
    "a shape never seen": '{"a": {"b": [{"c": [%s]}]}}'
    % hits('{"Key": <N>, "match": {"cosineScore": <S>}, "info": {"x": {"lastModified": "<D>"}}}'),
    "a heading over each hit": hits('Result <N>:\n{"id": <N>, "score": <S>, "date": "<D>"}', "\n"),
    "a fence": f"Here they are:\n```json\n[{PLAIN},]\n```\n",
    "a notebook": f"In [3]: search([[0.1, 0.2]])\nOut[3]: [{PLAIN}]",
    "no outer brackets": PLAIN,
    "mongosh, with the command": "Atlas a-0 [primary] docs> db.docs.aggregate([{$limit: 3}])\n"
    f"[{PLAIN}]",
    "Kibana": "#! A warning\n[%s]"
    % hits('{"id": <N>, "score": <S>, "date": "<D>", "text": """a "b"\nc"""}'),
    "Node": "[\n%s\n]" % hits("{ id: <N>, score: <S>, date: <D>T00:00:00.000Z }"),
    "LangChain.js": "[%s]" % hits("[ Document { metadata: { date: '<D>' }, id: <N> }, <S> ]"),
    "Redis": "Result{3 total, docs: [%s]}"
    % hits("Document {'id': '<N>', 'payload': None, 'score': '<S>', 'date': '<D>'}"),
    "keyed by id": "{%s}" % hits('"<N>": {"score": <S>, "date": "<D>"}'),
}


@pytest.mark.parametrize("name", SHAPES)
def test_shapes(name):
    found = results(SHAPES[name])
    assert_example(found)
    assert list(found.ids) == ["1", "2", "3"]


@pytest.mark.parametrize(
    "text",
    [
        f'{{"price": [{PLAIN}], "plans": [{PLAIN}]}}',
        f'{{"price": {{"hits": [{PLAIN}]}}, "plans": {{"hits": [{PLAIN}]}}}}',
        f'{{"query": "price", "hits": [{PLAIN}]}}\n{{"query": "plans", "hits": [{PLAIN}]}}',
        f"Query: price\n[{PLAIN}]\n\nQuery 2: 'plans'\nFound 3 results\n[{PLAIN}]",
        f"=== price ===\n[{PLAIN}]\n## plans\n{PLAIN}",
        f"price: [{PLAIN}]\nplans: [{PLAIN}]",
        "Query: price\n{0}\nQuery: plans\n{0}".format(SHAPES["a heading over each hit"]),
        "09:00 INFO query: price\n{0}\n09:01 INFO query: plans\n{0}".format(
            hits('09:00 INFO hit <N> {"score": <S>, "date": "<D>"}', "\n")
        ),
    ],
)
def test_named_queries(text):
    found = results(text)
    assert_example(found, queries=2)
    assert list(found.queries) == ["price", "plans"]


def test_labelled_queries_of_one_hit_each_stay_apart():
    text = 'Query: price\n{"score": 1, "age": 1}\nQuery: plans\n{"score": 1, "age": 2}'
    assert list(results(text).queries) == ["price", "plans"]
    unlabelled = reading(text.replace("Query: ", ""))
    assert list(unlabelled.results.queries) == [""]
    assert "'plans', is left out" in unlabelled.notices[0]


@pytest.mark.parametrize(
    "before", ["results = ", "2026-01-01 09:00:00,123 [INFO] app: ", "HTTP/1.1 200 OK\n\n"]
)
def test_text_before_a_lone_response_names_no_query(before):
    assert list(results(f"{before}[{PLAIN}]").queries) == [""]
    assert list(results(f"{before}Query: price\n[{PLAIN}]").queries) == ["price"]


def test_a_failed_search_keeps_its_place_in_a_batch():
    good = f'{{"hits": {{"hits": [{PLAIN}]}}}}'
    found = reading(f'{{"responses": [{good}, {{"error": {{"type": "x"}}}}, {good}]}}')
    assert list(found.results.queries) == ["1", "3"]
    assert "'2'" in found.notices[0]


def test_a_paste_that_ends_within_a_string_is_called_cut_short():
    assert "is cut short on line 1" in str(refusal(f"[{PLAIN}"[:-5]))


def test_a_batch_keeps_its_numbering_past_an_empty_query():
    found = reading(f"[[{PLAIN}], [], [{PLAIN}]]")
    assert list(found.results.queries) == ["1", "3"]
    assert "'2'" in found.notices[0]


def test_what_surrounds_the_hits_describes_their_query():
    found = results(
        f'{{"qid": 7, "question": "price?", "query_time": "2026-01-02", "expected": [2, 3],'
        f' "results": [{PLAIN}]}}'
    )
    assert (found.query_texts, found.expected) == ({"7": "price?"}, {"7": ["2", "3"]})
    assert found.ages == [541, 171, 15]


def test_a_documents_own_question_is_not_a_query():
    found = results("[%s]" % hits('{"question": "Why <N>?", "score": <S>, "date": "<D>"}'))
    assert_example(found)
    assert found.titles[0] == "Why 1?"


def test_rising_groups_raise_the_question():
    groups = [{"hits": [{"score": s, "age": 1}, {"score": s + 0.5, "age": 1}]} for s in (0.1, 0.2)]
    assert refusal(json.dumps({"groups": groups})).option == "score_kind"


def test_one_distance_is_no_evidence_of_falling():
    assert refusal('[{"distance": 0.1, "age": 3}]').option == "score_kind"


def test_the_layout_holds_real_paths():
    text = sample("qdrant_query_points.json")
    layout = results(text, evergreen="title=Undated FAQ").layout
    dates = DateField("payload.created_at", "iso"), DateField("payload.ts", "seconds")
    assert layout == Layout("score", "similarity", dates, "payload.title=Undated FAQ")
    assert column(json.loads(text)["points"], layout.dates[1].path)[0] == 1720569600


def test_other_date_fields_come_with_their_ranges():
    found = reading(sample("chunked/llamaindex_retrieve.print.txt"), now="2027-01-02T00:00Z")
    ranges = {each.path.rpartition(".")[2]: each for each in found.date_fields}
    assert list(ranges) == ["updated_at", "created_at", "creation_date", "last_modified_date"]
    assert ranges["creation_date"][1:] == (6, 0, 0)
    assert ranges["updated_at"].oldest == pytest.approx(1128.354, abs=1e-3)


@pytest.mark.parametrize(
    "zone",
    [
        "datetime.timezone(datetime.timedelta(seconds=3600))",
        "datetime.timezone(datetime.timedelta(seconds=3600), 'CET')",
        "TzInfo(+01:00)",
        "TzInfo(3600)",
        "tzoffset(None, 3600)",
        "<DstTzInfo 'Europe/Paris' CET+1:00:00 STD>",
        "zoneinfo.ZoneInfo(key='Europe/Paris')",
        "psycopg2.tz.FixedOffsetTimezone(offset=60, name=None)",
    ],
)
def test_printed_time_zones(zone):
    text = f"[{{'score': 1, 'date': datetime.datetime(2025, 12, 31, 1, 0, tzinfo={zone})}}]"
    assert results(text).ages == [1]
    assert "date" in str(refusal(text.replace(zone, "tzlocal()")))


def test_a_pytz_zone_west_of_greenwich():
    zone = "<DstTzInfo 'America/New_York' EST-1 day, 19:00:00 STD>"
    text = f"[{{'score': 1, 'date': datetime.datetime(2025, 12, 30, 19, 0, tzinfo={zone})}}]"
    assert results(text).ages == [1]


def test_a_print_is_never_evaluated(tmp_path):
    path = tmp_path / "made"
    found = results(f"[{{'score': 1, 'age': 1, 'note': open({str(path)!r}, 'w')}}]")
    assert found.extra["note"] == [[str(path), "w"]]
    assert not path.exists()


@pytest.mark.parametrize(
    "text",
    [f"[{PLAIN}"[:-9], f"[{PLAIN}]"[12:], PLAIN.replace("}, {", "}\n").replace("}\n", "}\n{", 1)],
)
def test_part_of_a_response_is_refused(text):
    assert "on line" in str(refusal(text))


def test_a_field_that_no_row_has_is_an_error():
    with pytest.raises(FreshnessError, match="No row has 'dtae'") as caught:
        read(f"[{PLAIN}]", ReadOptions(date_field="dtae"))
    assert "date" in caught.value.fields
