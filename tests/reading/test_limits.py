import io
import json
import tracemalloc
import zipfile

import pytest

from freshness.errors import FreshnessError
from freshness.reading import COMMAND_LIMITS, PAGE_LIMITS, Limits, load, read
from tests.reading.support import refusal, results

SMALL = Limits(rows=1000, bytes=100_000)
HIT = '{"score": 1, "age": 1}'


def test_the_stated_limits():
    assert PAGE_LIMITS[:2] == (250_000, 50_000_000)
    assert COMMAND_LIMITS[:2] == (2_000_000, 1_000_000_000)
    PAGE_LIMITS.check_size(PAGE_LIMITS.bytes)
    with pytest.raises(FreshnessError, match="limit of 50 MB"):
        PAGE_LIMITS.check_size(PAGE_LIMITS.bytes + 1)


@pytest.mark.parametrize(
    "write",
    [
        lambda rows: "score,age\n" + "1,1\n" * rows,
        lambda rows: f"{HIT}\n" * rows,
        lambda rows: f"[{','.join([HIT] * rows)}]",
    ],
)
def test_the_row_limit_is_exact(write):
    assert len(read(write(1000), limits=SMALL).results.ids) == 1000
    with pytest.raises(FreshnessError, match="limit of 1,000 rows"):
        read(write(1001), limits=SMALL)


def test_too_many_json_lines_are_refused_before_any_is_parsed():
    with pytest.raises(FreshnessError, match="limit of 1,000 rows"):
        read('{"score": ?}\n' + f"{HIT}\n" * 1000, limits=SMALL)


@pytest.mark.parametrize(
    "write",
    [
        lambda hits: json.dumps({"hits": {"hits": hits}}),
        lambda hits: json.dumps([hits[start : start + 10] for start in range(0, len(hits), 10)]),
        lambda hits: (
            repr(hits).replace("{'score': ", "Hit(score=").replace(", 'age': 1}", ", age=1)")
        ),
        lambda hits: repr([({"age": 1}, hit["score"]) for hit in hits]),
    ],
)
def test_too_many_hits_in_one_document_are_refused_before_its_end_is_parsed(write):
    limits, hit = Limits(rows=10_000, bytes=10**7), {"score": 0.5, "age": 1}
    assert len(read(write([hit] * 10_000), limits=limits).results.ids) == 10_000
    broken = write([hit] * 10_001)
    with pytest.raises(FreshnessError, match="limit of 10,000 rows"):
        read(broken[:-9] + "?" + broken[-9:], limits=limits)


def test_a_small_file_needs_little_memory_and_an_endless_stream_is_refused(tmp_path):
    (tmp_path / "hits.csv").write_text("score,age\n1,1")
    tracemalloc.start()
    with (tmp_path / "hits.csv").open("rb") as file:
        load(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6
    with pytest.raises(FreshnessError, match="The qrels file is over the limit"):
        load(io.BytesIO(bytes(SMALL.bytes + 1)), "The qrels file", SMALL)


@pytest.mark.parametrize("depth", [150, 100_000])
@pytest.mark.parametrize(("opener", "closer"), [("[", "]"), ('{"a":', "}"), ("A(a=", ")")])
def test_deep_nesting(depth, opener, closer):
    nested = opener * depth + "1" + closer * depth
    assert "levels deep" in str(refusal(nested))
    assert "levels deep" in str(refusal(f'[{{"score": 1, "age": 1, "x": {nested}}}]'))


def test_a_workbook_that_unpacks_too_large():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 1_000_000)
    with pytest.raises(FreshnessError, match="Unpacked, the workbook is over the limit"):
        read(file.getvalue(), limits=SMALL)


def test_hits_with_keys_of_their_own_take_memory_in_proportion():
    text = json.dumps([{"score": 1, "age": 1, "metadata": {f"tag {n}": n}} for n in range(3000)])
    tracemalloc.start()
    found = read(text).results
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found.ids) == 3000
    assert found.fields["metadata.tag 7"][7] == 7
    assert found.extra == {"other_fields": [{f"metadata.tag {n}": n} for n in range(3000)]}
    assert peak < 20e6  # a full column for each key would take 72 MB


def test_too_many_cells():
    text = ",".join(["score", "age", *(f"c{n}" for n in range(98))]) + f"\n{'1,' * 99}1" * 600
    with pytest.raises(FreshnessError, match="50,000 cells"):
        read(text, limits=SMALL._replace(bytes=10**6))


@pytest.mark.parametrize("write", [json.dumps, repr])
@pytest.mark.parametrize("name", ["vector", "dense"])
def test_vectors_are_ordinary_and_do_not_pass_through(write, name):
    hits = [{name: [n / 1537 - 0.5 for n in range(1536)], "score": 0.5, "age": 3}] * 20
    found = results(write(hits))
    assert (len(found.ids), found.extra) == (20, {})


def test_a_vector_spread_over_numbered_columns():
    found = results(f"score,age,{','.join(map(str, range(1536)))}\n0.5,3{',0.25' * 1536}")
    assert (found.ids, found.scores, found.ages) == (["1"], [0.5], [3])


def test_too_many_columns():
    assert "10,000 fields" in str(refusal("1," * 20_000))


def test_a_very_long_cell():
    assert len(results(f'title,score,age\n"{"word, " * 100_000}end",1,1').titles[0]) == 600_003
