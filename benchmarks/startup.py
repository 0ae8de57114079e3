"""Cold start, beside a stock PyScript page on the same runtimes and the same host."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.browser import hosted_site
from benchmarks.harness import Row
from scripts.site.build import MODULES
from scripts.static_host import static_host

STOCK = """<!doctype html><html><meta charset="utf-8">
<script type="module" src="pyscript/core.js"></script>
<script type="py" config='{"interpreter": "./pyodide/pyodide.mjs"}'>
import csv, json, datetime, dataclasses, statistics, html, ast
from pyscript import document
document.documentElement.dataset.state = "ready"
</script>"""
STOPWATCH = """new MutationObserver(() => {
    if (document.documentElement.dataset.state === "ready") console.info("ready", Date.now());
}).observe(document, { subtree: true, attributeFilter: ["data-state"] })"""
BROADBAND = {"offline": False, "latency": 20, "uploadThroughput": -1}
BROADBAND |= {"downloadThroughput": 20_000_000 // 8}


def cold_start(browser: Browser, url: str, throttled: bool) -> float:
    """Seconds from asking for the page to `ready`, in a new profile."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(STOPWATCH)
        if throttled:
            context.new_cdp_session(page).send("Network.emulateNetworkConditions", BROADBAND)
        time.sleep(0.5)  # the last run's process is still closing
        with page.expect_console_message(lambda line: line.text.startswith("ready")) as line:
            start = time.time()
            page.goto(url, wait_until="commit")
        return int(line.value.text.split()[1]) / 1000 - start


def add_stock_page(folder: Path) -> None:
    shutil.copytree(MODULES / "@pyscript/core/dist", folder / "stock/pyscript")
    shutil.copytree(MODULES / "pyodide", folder / "stock/pyodide")
    (folder / "stock/index.html").write_text(STOCK)


def run() -> Iterator[Row]:
    with hosted_site() as (browser, gzipping, folder), static_host(folder) as plain:
        add_stock_page(folder)
        ours, stock = "/index.html", "/stock/index.html"

        sizes = []
        for page in ours, stock:  # which also has the host compress each file before any timing
            gzipping.sent.clear()
            cold_start(browser, gzipping.url + page, False)
            sizes.append(sum(gzipping.sent.values()) / 1e6)
        what, peer = "Fetched by `ready`, gzipped", f"stock {sizes[1]:.2f} MB"
        yield Row(what, f"{sizes[0]:.2f} MB", peer, "", "at most 5.8 MB", sizes[0] <= 5.8)

        for what, our_site, stock_site, throttled, repeats, target in (
            ("Cold start from a gzipping host", gzipping.url, gzipping.url, False, 11, 2.5),
            ("Cold start from a plain host", plain.url, plain.url, False, 11, 2.5),
            ("Cold start at 20 Mbit/s", gzipping.url, gzipping.url, True, 3, 1),
            ("Cold start from `file://`", folder.as_uri(), gzipping.url, False, 7, 1.5),
        ):
            urls = our_site + ours, stock_site + stock
            pairs = [[cold_start(browser, url, throttled) for url in urls] for _ in range(repeats)]
            mine, theirs = map(median, zip(*pairs, strict=True))
            yield Row(
                what,
                f"{mine * 1000:,.0f} ms",
                f"stock, hosted {theirs * 1000:,.0f} ms",
                f"{theirs / mine:.2f}× as fast",
                f"{target}×" if target > 1 else "faster",
                theirs / mine >= target,
            )
