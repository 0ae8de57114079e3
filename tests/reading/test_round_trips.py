"""Seeded properties: what is written reads back, and what is mangled fails in our own words."""

import csv
import io
import json
import pprint
import random
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from freshness import Exponential, writing
from freshness.errors import FreshnessError
from freshness.reading import ReadOptions, read
from tests.reading.support import NOW, RESPONSES, reading, refusal, results
from tests.reading.test_tables import CELLS, TABLES, workbook

PIECES = [*"=+-@'\",;|\\*`#<>[]{}()", "plan", "Größe", "价格", "12", "None", " a ", "score", "_"]
DATES = [
    datetime.isoformat,
    format_datetime,
    lambda moment: int(moment.timestamp()),
    lambda moment: int(moment.timestamp()) * 10**9,
    lambda moment: f"{moment:%d %B %Y %H:%M:%S}",
]
DECAY = Exponential(60)


def draw(rng):
    """Some hits, and the age of each."""
    written, hits, ages = rng.choice(DATES), [], []
    for row in range(rng.randint(2, 12)):
        age = timedelta(seconds=rng.randint(-(10**6), 10**8))
        dated = row == 0 or rng.random() < 0.8
        ages.append(age / timedelta(days=1) if dated else None)
        hit = {
            "query": rng.choice(["price", "plans"]),
            "id": f"d{row}",
            "title": "T" + "".join(rng.choices(PIECES, k=4)).strip(),
            "score": rng.uniform(-1, 1) * 10 ** -rng.choice([0, 0, 8]),
            "updated_at": written(datetime(2026, 1, 1, tzinfo=UTC) - age) if dated else None,
        }
        hits.append(hit)
    return hits, ages


def grid(hits):
    return [list(hits[0]), *(["" if v is None else str(v) for v in h.values()] for h in hits)]


def delimited(hits, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(grid(hits))
    return file.getvalue()


def markdown(hits):
    header, *rows = grid(hits)
    escaped = ([c.replace("\\", "\\\\").replace("|", "\\|") for c in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * 5, *escaped])


def psql(hits):
    header, *rows = ["|".join(f" {cell:<40} " for cell in row) for row in grid(hits)]
    return "\n".join([header, "+".join(["-" * 42] * 5), *rows, f"({len(rows)} rows)"])


FORMATS = {
    "csv": lambda hits: delimited(hits, ","),
    "semicolons": lambda hits: delimited(hits, ";").encode("utf-8-sig"),
    "tsv": lambda hits: delimited(hits, "\t").encode("utf-16"),
    "markdown": markdown,
    "psql": psql,
    "xlsx": lambda hits: workbook(hits=grid(hits)),
    "json": lambda hits: json.dumps({"hits": hits}, indent=2),
    "jsonl": lambda hits: "\n".join(map(json.dumps, hits)),
    "columns": lambda hits: json.dumps({name: [hit[name] for hit in hits] for name in hits[0]}),
    "pprint": lambda hits: pprint.pformat(hits, width=20),
    "objects": lambda hits: "\n".join(
        f"Hit({', '.join(f'{name}={value!r}' for name, value in hit.items())})" for hit in hits
    ),
}
OUTPUTS = {
    "csv": writing.to_csv,
    "json": lambda *both: "".join(writing.json_pieces(*both, notices=["A notice"])),
    "jsonl": lambda *both: "".join(writing.jsonl_pieces(*both)),
}


def written(found, output=writing.to_csv):
    return output(found, {query: found.rank(query, DECAY) for query in found.queries})


@pytest.mark.parametrize("name", FORMATS)
def test_random_results_read_back_from_every_format(name):
    for seed in range(25):
        hits, ages = draw(random.Random(seed))
        found = results(FORMATS[name](hits), score_kind="similarity")
        assert list(found.ids) == [hit["id"] for hit in hits]
        assert list(found.titles) == [hit["title"] for hit in hits]
        assert found.scores == [hit["score"] for hit in hits]
        assert found.ages == pytest.approx(ages)
        assert all(hits[row]["query"] == q for q, rows in found.queries.items() for row in rows)


@pytest.mark.parametrize("name", OUTPUTS)
def test_our_output_reads_back_unchanged_at_any_later_time(name):
    for seed in range(40):
        rng = random.Random(seed)
        hits, _ = draw(rng)
        for hit in hits:
            hit["title"] = " ".join(hit["title"][1:].split())
            hit |= {"rerank_score": rng.random(), "rank": 1, "pinned": rng.random() < 0.2}
        first = results(
            json.dumps(hits), score_field="score", score_kind="negated", evergreen="pinned"
        )
        text = written(first, OUTPUTS[name])
        assert written(results(text, now="2030-01-01")) == written(first)


def test_markdown_is_rounded_for_reading_and_reads_back():
    text = written(results("title,score,age\n=Old,0.123456789,1234.56"), writing.to_markdown)
    assert "| =Old | 1 | 1 | 0.1235 | 1235 | 6.397e-07 | 7.898e-08 |" in text
    assert (results(text).scores, results(text).ages) == ([0.1235], [1235])


def test_a_tiny_score_survives_and_is_not_decayed_twice():
    text = written(results("id,score,age\nA,9.1E-8,0\nB,.2,0\nC,.8,60"))
    for _ in range(2):
        rows = list(csv.DictReader(io.StringIO(text)))
        assert [(r["id"], float(r["adjusted"])) for r in rows] == [
            ("C", 0.4),
            ("B", 0.2),
            ("A", 9.1e-8),
        ]
        text = written(results(text))


def test_stored_documents_read_back_exactly():
    header = [
        "query_id",
        "query",
        "id",
        "doc_id",
        "title",
        "score",
        "age_days",
        "evergreen",
        "relevance",
    ]
    for seed in range(150):
        rng = random.Random(seed)
        pieces = [*PIECES, "\n", "\r", "\t", "Total", "\n```\n", "Node ID: ", "[{'a'"]
        titles = ["".join(rng.choices(pieces, k=rng.randint(0, 3))) for _ in range(3)]
        query = rng.choice(["", "=q", " q"])
        ages, marks, grades = [-3.5, None, 0.001], [False, True, False], [None, 2, 0]
        columns = [query] * 3, [""] * 3, ["1.0", "-2", "@3"], "aab", titles, [0.1, -0.2, 1e-9]
        found = results(
            writing.write_table(header, zip(*columns, ages, marks, grades, strict=True))
        )
        assert (found.queries, found.ids, found.titles) == ({query: range(3)}, columns[2], titles)
        assert (found.ages, found.evergreen, found.grades) == (ages, marks, grades)
        assert (found.scores, found.documents, found.extra) == (columns[5], list("aab"), {})


def test_formulas_stay_text_and_numbers_stay_numbers():
    cells = ["=1+1", "+1", "-a", "@b", "\t=c", "'=d", "'tis", "-2", -0.5, None]
    expected = ["'=1+1", "'+1", "'-a", "'@b", "'\t=c", "''=d", "'tis", "-2", "-0.5", ""]
    assert list(csv.reader(io.StringIO(writing.write_table(cells, [cells])))) == [expected] * 2


def test_markup_stays_text():
    text = written(results("title,score,age\n<b>a|b</b> [c](d),1,1"), writing.to_markdown)
    assert r"\<b\>a\|b\</b\> \[c\](d)" in text


def mangled(rng, data):
    junk = [*b"[]{}(),:'\"\\\n\t|;-=<>.0e \x00\xff", b"1e999", b"null", b"[]", b"{}", b"9" * 400]
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(data) + 1)
        stop = start + rng.choice([0, 1, 1, 5, 40, len(data)])
        piece = rng.choice([b"", rng.choice(junk), data[rng.randrange(len(data) + 1) :][:30]])
        data = data[:start] + (bytes([piece]) if isinstance(piece, int) else piece) + data[stop:]
    return data


@pytest.mark.parametrize("seed", range(4))
def test_mangled_input_gives_results_or_our_own_error(seed):
    rng = random.Random(seed)
    samples = [path.read_bytes() for path in sorted(RESPONSES.rglob("*.*"))]
    samples = [data for data in samples if len(data) < 4000]
    samples += [text.encode() for text in TABLES.values()] + [workbook(hits=CELLS)]
    outcomes = set()
    for _ in range(600):
        source = mangled(rng, rng.choice(samples))
        try:
            found = read(source, ReadOptions(now=NOW, score_kind="l2", encoding="latin-1"))
        except FreshnessError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert all(each.rows for each in found.date_fields)
            assert len(reading(written(found.results)).results.ids) == len(found.results.ids)
    assert outcomes == {"read", "refused"}


def test_database_rows_with_many_unnamed_columns_read_back():
    first = results("[(1, 'Pricing', '2025-12-02', 'a', 'b', 'c', 'd', 'e', 0.8)]")
    assert written(results(written(first))) == written(first)


@pytest.mark.parametrize("seed", range(12))
def test_a_long_table_reads_the_same_with_and_without_quotes(seed):
    """Lines without quotes take a faster path, which a quote in the header switches off."""
    rng = random.Random(seed)
    lines = [f"{n}, T {n},{rng.random()},{n % 90}" for n in range(3000)]
    oddities = ["", ",,,", "# note", "id,title,score,age", '7,"a,\nb",.5,1', "8,'=x,.5,1,", "9,,.5"]
    for odd in rng.sample(oddities, 3):
        lines.insert(rng.randrange(len(lines)), odd)
    end = rng.choice(["\n", "\r\n", "\r"])
    text = end.join(["id,title,score,age", *lines]) + rng.choice(["", end])
    fast, slow = reading(text), reading(text.replace("id", '"id"', 1))
    assert (fast.results, fast.skipped) == (slow.results, slow.skipped)
    assert len(fast.results.ids) >= 3000


def test_a_short_row_and_a_long_one_do_not_make_up_for_each_other():
    rows = "A,0.5,1\n" * 100
    assert "Row 103 has 4 cells" in str(refusal(f"id,score,age\n{rows}B,0.5\nC,0.5,1,2\n{rows}"))
