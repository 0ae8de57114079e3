"""The reader against a plain script, and how its time and memory grow with the input."""

import csv
import io
import json
import random
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import Row, race
from freshness import FreshnessError
from freshness.reading import COMMAND_LIMITS, ReadOptions, read

Hit = dict[str, Any]
NOW = datetime(2026, 1, 1, tzinfo=UTC)
MILLION = 1_000_000
WORDS = "pricing guide release notes rate limits export tokens billing setup".split()  # noqa: SIM905

# A child's peak memory starts from its parent's, so a small process stands in between.
MEASURE = """
import resource, subprocess, sys

subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "wb"), stderr=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
PLAIN_SCRIPT = """
import csv, sys
from datetime import datetime

now = datetime.fromisoformat(sys.argv[2])
with open(sys.argv[1], newline="", encoding="utf-8") as file:
    rows = list(csv.DictReader(file))
for row in rows:
    row["score"] = float(row["score"])
    row["age_days"] = (now - datetime.fromisoformat(row["updated_at"])).total_seconds() / 86400
    row["factor"] = 0.5 ** (row["age_days"] / 60)
    row["adjusted"] = row["score"] * row["factor"]
for rank, row in enumerate(sorted(rows, key=lambda row: row["score"], reverse=True), 1):
    row["original_rank"] = rank
writer = csv.DictWriter(
    sys.stdout, "id title rank original_rank score age_days factor adjusted updated_at".split()
)
writer.writeheader()
for rank, row in enumerate(sorted(rows, key=lambda row: row["adjusted"], reverse=True), 1):
    row["rank"] = rank
    writer.writerow(row)
"""


def draw_hits(count: int) -> Iterator[Hit]:
    for number in range(count):
        yield {
            "id": number,
            "title": " ".join(random.choices(WORDS, k=3)),
            "score": round(random.random(), 6),
            "updated_at": NOW - timedelta(seconds=random.randrange(10**8)),
        }


def as_csv(hits: Iterator[Hit], when: Callable[[datetime], str] = datetime.isoformat) -> bytes:
    lines = (f"{h['id']},{h['title']},{h['score']},{when(h['updated_at'])}\n" for h in hits)
    return ("id,title,score,updated_at\n" + "".join(lines)).encode()


def _markdown(hits: Iterator[Hit]) -> bytes:
    header, *lines = as_csv(hits).splitlines()
    rows = [header, b"---,---,---,---", *lines]
    return b"".join(b"| " + row.replace(b",", b" | ") + b" |\n" for row in rows)


def _print(hits: Iterator[Hit], dimensions: int = 0) -> bytes:
    vector = [random.uniform(-1, 1) for _ in range(dimensions)] or None
    points = (f"ScoredPoint(score={h.pop('score')}, payload={h}, vector={vector})" for h in hits)
    return f"[{', '.join(points)}]".encode()


def _own_keys(hits: Iterator[Hit]) -> bytes:
    return json.dumps([h | {"metadata": {f"tag {h['id']}": 1}} for h in hits], default=str).encode()


def _workbook(hits: Iterator[Hit]) -> bytes:
    from openpyxl import Workbook

    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in csv.reader(as_csv(hits).decode().splitlines()):
        sheet.append(row)
    book.save(file)
    return file.getvalue()


# Each format's writer, and the smaller of the two sizes that it is read at.
FORMATS: dict[str, tuple[Callable[[Iterator[Hit]], bytes], int]] = {
    "CSV": (as_csv, 10_000),
    "CSV with month names": (partial(as_csv, when=lambda at: f"{at:%d %b %Y %H:%M}"), 500),
    "Markdown": (_markdown, 2_000),
    "xlsx": (_workbook, 500),
    "JSON": (lambda hits: json.dumps({"hits": list(hits)}, default=str).encode(), 4_000),
    "JSON Lines": (
        lambda hits: "\n".join(json.dumps(h, default=str) for h in hits).encode(),
        4_000,
    ),
    "JSON with a key for each hit": (_own_keys, 900),
    "a print": (_print, 500),
    "a print with 1,536-number vectors": (partial(_print, dimensions=1536), 50),
}


def _command(arguments: list[str], output: Path, peaks: list[int]) -> None:
    """Run Python with these arguments, and add its peak memory in bytes to `peaks`."""
    command = [sys.executable, "-c", MEASURE, str(output), sys.executable, *arguments]
    peaks.append(int(subprocess.check_output(command)) * (1 if sys.platform == "darwin" else 1024))


def _check_same(ours: Path, plain: Path) -> None:
    with ours.open() as one, plain.open() as other:
        for mine, theirs in zip(csv.reader(one), csv.reader(other), strict=True):
            if mine[7] != theirs[7] or len(mine) != len(theirs):
                raise AssertionError(f"The outputs differ: {mine} and {theirs}")


def _million(folder: Path) -> Iterator[Row]:
    large, small = folder / "large.csv", folder / "small.csv"
    large.write_bytes(as_csv(draw_hits(MILLION)))
    small.write_bytes(as_csv(draw_hits(MILLION // 10)))
    rerank = ["-m", "freshness", "rerank", "--half-life=60d", f"--now={NOW}", "--format=csv"]
    our_peaks: list[int] = []
    plain_peaks: list[int] = []
    ours, plain, tenth = race(
        partial(_command, [*rerank, str(large)], folder / "ours", our_peaks),
        partial(
            _command, ["-c", PLAIN_SCRIPT, str(large), str(NOW)], folder / "plain", plain_peaks
        ),
        partial(_command, [*rerank, str(small)], folder / "tenth", []),
        repeats=3,
    )
    _check_same(folder / "ours", folder / "plain")
    what, peak = "rerank a million-row CSV", max(our_peaks) / 1e9
    speed = f"{plain / ours:.2f}× as fast"
    peer = f"plain script {plain:.1f} s"
    yield Row(what, f"{ours:.1f} s", peer, speed, "twice as fast", 2 * ours <= plain)
    peer = f"plain script {max(plain_peaks) / 1e9:.2f} GB"
    yield Row(f"{what}: memory", f"{peak:.2f} GB", peer, "", "under 1.5 GB", peak < 1.5)
    growth = ours / tenth
    peer = f"a tenth of the rows {tenth:.2f} s"
    yield Row(
        f"{what}: growth", f"{ours:.1f} s", peer, f"{growth:.1f}×", "at most 12×", growth <= 12
    )


def _peak(runner: Callable[[], object]) -> int:
    tracemalloc.start()
    runner()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _growth(name: str, write: Callable[[Iterator[Hit]], bytes], count: int) -> Row:
    sources = [write(draw_hits(rows)) for rows in (count, 10 * count)]
    runners = [partial(read, source, ReadOptions(score_kind="similarity")) for source in sources]
    runners[0]()  # imports are not what is measured
    small, large = race(*runners)
    less, more = map(_peak, runners)
    return Row(
        f"read {10 * count:,} rows of {name}",
        f"{large * 1000:.0f} ms, {more / 1e6:.1f} MB",
        f"a tenth of the rows {small * 1000:.0f} ms, {less / 1e6:.1f} MB",
        f"{large / small:.1f}× the time, {more / less:.1f}× the memory",
        "at most 12×",
        max(large / small, more / less) <= 12,
    )


def _unquoted() -> Row:
    """The fast path for lines without quotes, against the same file with a quote in its header."""
    data = as_csv(draw_hits(200_000))
    fast, slow = race(partial(read, data), partial(read, data.replace(b"id", b'"id"', 1)))
    peer, speed = f"through csv.reader {slow * 1000:.0f} ms", f"{slow / fast:.2f}× as fast"
    what = "read 200,000 rows of CSV without quotes"
    return Row(what, f"{fast * 1000:.0f} ms", peer, speed, "faster", fast < slow)


def _refusal(name: str, hit: str) -> Row:
    data = f"[{', '.join([hit] * (COMMAND_LIMITS.rows + 1))}]".encode()

    def refuse() -> None:
        with suppress(FreshnessError):
            read(data)
            raise AssertionError("The input was not refused")

    (seconds,) = race(refuse, repeats=3)
    return Row(
        f"refuse {name} past the row limit", f"{seconds:.2f} s", "", "", "under 2 s", seconds < 2
    )


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _million(Path(folder))
    for name, (write, count) in FORMATS.items():
        yield _growth(name, write, count)
    yield _unquoted()
    yield _refusal("JSON", '{"id": 1, "score": 0.5, "age": 3}')
    yield _refusal("a print", "ScoredPoint(id=1, score=0.5, payload={'age': 3})")
