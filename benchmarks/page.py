"""The running page: dragging the slider, memory, reading each format, and tuning."""

import random
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Page

from benchmarks.browser import hosted_site
from benchmarks.harness import Row
from benchmarks.reading import FORMATS, as_csv, draw_hits

FRAME_MS = 1000 / 60
# The main thread's time for each move: the handler, then the whole frame up to and including paint.
DRAG = """async (stops) => {
    const slider = document.getElementById("slider"), times = [];
    for (const stop of stops) {
        let frame;
        requestAnimationFrame(() => (frame = performance.now()));
        const start = performance.now();
        slider.value = stop;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        const handler = performance.now() - start;
        await new Promise((done) => requestAnimationFrame(() => {
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = () => done(port1.close());
            port2.postMessage(0);
        }));
        times.push(handler + performance.now() - frame);
    }
    return times;
}"""
BURST = """async () => {
    const slider = document.getElementById("slider"), seen = [];
    const redrawn = { attributeFilter: ["aria-valuetext"] };
    new MutationObserver((changes) => seen.push(...changes)).observe(slider, redrawn);
    for (let stop = 250; stop < 300; stop++) {
        slider.value = stop;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
    }
    await new Promise((done) => setTimeout(done, 3000));
    return seen.length;
}"""
WATCH_PAUSES = """() => {
    window.pauses = [];
    const note = (tasks) => pauses.push(...tasks.getEntries().map((task) => task.duration));
    new PerformanceObserver(note).observe({ entryTypes: ["longtask"] });
}"""
TYPES = ("guide", "guide", "news", "faq")
RULES = (
    "model=power&cost=0.04&rule.1=type=news&rule.1.half_life=3d&rule.2=type=faq&rule.2.model=none"
    "&versions=page&outdated=replaced_by"
)
BARE_SORT = """
import random, time
rows = [(random.random(), random.uniform(0, 1157)) for _ in range(100_000)]
times = []
for _ in range(9):
    start = time.perf_counter()
    sorted([score * 0.5 ** (age / 60) for score, age in rows])
    times.append(time.perf_counter() - start)
del rows
sorted(times)[4] * 1000
"""


def python(page: Page, code: str) -> Any:
    return page.evaluate("async (code) => (await freshness.loadPyodide()).runPython(code)", code)


def load(page: Page, data: bytes, rows: int) -> float:
    """Seconds from choosing a file to its rows being on the page."""
    page.evaluate("document.querySelector('[data-action=clear]')?.click(), scrollTo(0, 0)")
    page.evaluate("addEventListener('change', () => (window.t0 = Date.now()), { capture: true })")
    done = f"document.getElementById('reading').textContent.includes('Read {rows:,} rows')"
    with TemporaryDirectory() as folder:  # bytes sent to the page would stall it while decoded
        (file := Path(folder, "run")).write_bytes(data)
        page.set_input_files("#file", file)
        taken = page.wait_for_function(f"() => {done} && Date.now() - t0", timeout=120_000)
    return float(taken.json_value()) / 1000


def sweep(moves: int, low: int = 200, high: int = 400) -> list[int]:
    """A drag back and forth, three stops at a time, over half-lives from 5 days to 100 years."""
    span, start = high - low, random.randrange(200)
    return [low + abs((start + 3 * move) % (2 * span) - span) for move in range(moves)]


def _dragging(page: Page) -> Iterator[Row]:
    load(page, as_csv(draw_hits(100)), 100)
    page.evaluate(DRAG, sweep(100))
    cdp = page.context.new_cdp_session(page)

    def memory() -> tuple[float, float]:
        page.wait_for_timeout(500)
        objects = python(
            page, "import gc; assert gc.isenabled(); gc.collect(); len(gc.get_objects())"
        )
        cdp.send("HeapProfiler.collectGarbage")
        heap = cdp.send("Runtime.getHeapUsage")
        wasm = page.evaluate("async () => (await freshness.loadPyodide())._module.HEAPU8.length")
        return (wasm + heap["usedSize"] + heap["embedderHeapUsedSize"]) / 1e6, objects

    levels = [memory()]
    for view, scroll in ("curve in view", 0), ("table fills the window", 900):
        page.evaluate("(top) => scrollTo(0, top)", scroll)
        times = page.evaluate(DRAG, sweep(2500))
        levels.append(memory())
        typical, slow = median(times), quantiles(times, n=20)[-1]
        what, ours = f"Slider move, 100 documents, {view}", f"{typical:.1f} ms (95th: {slow:.1f})"
        yield Row(what, ours, f"one frame {FRAME_MS:.1f} ms", "", "within it", typical <= FRAME_MS)
    page.evaluate("scrollTo(0, 0)")
    (first, first_objects), (half, _), (last, last_objects) = levels
    yield Row(
        "Memory after 2,500 and 5,000 more moves",
        f"{half:.1f} and {last:.1f} MB",
        f"after the first 100, {first:.1f} MB",
        f"{last_objects - first_objects:+,.0f} Python objects",
        "no steady growth",
        last - half < 0.5 and last_objects - first_objects < 2500,
    )

    load(page, as_csv(draw_hits(100_000)), 100_000)
    for label, stops in ("", sweep(40)), (", half-lives under a day", sweep(20, 0, 160)):
        taken, bare = median(page.evaluate(DRAG, stops)), python(page, BARE_SORT)
        what, peer = f"Slider move, 100,000 documents{label}", f"bare `sorted()` {bare:.0f} ms"
        yield Row(
            what, f"{taken:.0f} ms", peer, f"{taken / bare:.1f}×", "at most 3×", taken <= 3 * bare
        )
    draws = page.evaluate(BURST)
    yield Row("A burst of 50 moves", f"{draws} re-rank", "", "", "no stale work", draws == 1)


def _with_rules(page: Page) -> Iterator[Row]:
    """A drag under Power, with a rule, an evergreen type, versions and an outdated mark."""
    page.evaluate("(link) => (location.hash = link)", RULES)
    for count in 100, 1000:
        lines = (
            f"d{n},{random.random():.4f},{random.randrange(900)},{random.choice(TYPES)},"
            f"p{n // 3},{'' if n % 10 else 'd1'}\n"
            for n in range(count)
        )
        load(page, f"id,score,age,type,page,replaced_by\n{''.join(lines)}".encode(), count)
        typical = median(page.evaluate(DRAG, sweep(300)))
        what, frame = (
            f"Slider move, {count:,} documents, a full policy",
            f"one frame {FRAME_MS:.1f} ms",
        )
        yield Row(what, f"{typical:.1f} ms", frame, "", "within it", typical <= FRAME_MS)


def _longest_pause(page: Page) -> Iterator[Row]:
    hit = "Hit(id={0}, score=0.5, payload={{'updated': '2025-01-01', 'text': '{1}'}})"
    hits = (hit.format(number, "word " * 27) for number in range(180_000))
    data = f"[{', '.join(hits)}]".encode()
    page.evaluate(WATCH_PAUSES)
    taken = load(page, data, 180_000)
    page.wait_for_timeout(500)
    pause = page.evaluate("Math.max(0, ...pauses)") / 1000
    what, whole = f"Longest pause in opening a {len(data) / 1e6:.0f} MB print", f"of {taken:.1f} s"
    yield Row(what, f"{pause:.2f} s", whole, "", "under 1 s", pause < 1)


def _reading(page: Page) -> Iterator[Row]:
    for name, (write, count) in FORMATS.items():
        files = {rows: write(draw_hits(rows)) for rows in (count, 10 * count)}
        load(page, files[count], count)  # which fetches any library that the format needs
        small, large = (median(load(page, files[n], n) for _ in range(3)) for n in files)
        yield Row(
            f"Open {10 * count:,} rows of {name}",
            f"{large * 1000:,.0f} ms",
            f"a tenth of the rows {small * 1000:,.0f} ms",
            f"{large / small:.1f}×",
            "at most 12×",
            large / small <= 12,
        )


def _tuning(page: Page) -> Iterator[Row]:
    def load_log(queries: int, labelled: bool) -> None:
        lines = [
            f"what is topic {query},d{n},{random.uniform(0.3, 0.9):.4f},{random.randrange(9000)},"
            f"{int(random.random() < 0.05) if labelled else ''}\n"
            for query in range(queries)
            for n in range(50)
        ]
        page.get_by_role("button", name="Compare").click()
        load(page, f"query,id,score,age,relevance\n{''.join(lines)}".encode(), len(lines))

    def seconds_until(selector: str, start: float) -> float:
        page.wait_for_function("(s) => document.querySelector(s)", arg=selector, timeout=120_000)
        return time.perf_counter() - start

    def tune(queries: int) -> float:
        load_log(queries, labelled=True)
        start = time.perf_counter()
        page.get_by_role("button", name="Tune", exact=True).click()
        return seconds_until("#verdict", start)

    def advise(queries: int) -> float:
        load_log(queries, labelled=False)
        return seconds_until(".offer", time.perf_counter())

    small, large = advise(400), advise(4000)
    yield Row(
        "Advice on 400 queries of 50 hits", f"{small:.2f} s", "", "", "within 1 s", small <= 1
    )
    yield Row("Advice on 4,000 queries", f"{large:.1f} s", "", "", "within 10 s", large <= 10)
    small, large = tune(420), tune(4200)
    yield Row("Tune 420 queries of 50 hits", f"{small:.1f} s", "", "", "within 10 s", small <= 10)
    peer, growth = f"a tenth of them {small:.1f} s", large / small
    yield Row(
        "Tune 4,200 queries", f"{large:.1f} s", peer, f"{growth:.1f}×", "at most 12×", growth <= 12
    )


def run() -> Iterator[Row]:
    with hosted_site() as (browser, host, _):
        for part in _dragging, _with_rules, _reading, _longest_pause, _tuning:
            with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
                page = context.new_page()
                page.goto(host.url)
                page.wait_for_selector("html[data-state=ready]")
                yield from part(page)
