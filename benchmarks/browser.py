"""The built site on a loopback host, and a Chromium to open it in."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from freshness.cli.hosting import write_site
from scripts.run import chromium
from scripts.static_host import Host, static_host


@contextmanager
def hosted_site() -> Iterator[tuple[Browser, Host, Path]]:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        write_site(folder := Path(name))
        with static_host(folder, compress=True) as host:
            yield playwright.chromium.launch(executable_path=chromium()), host, folder
