"""Running Python from the browser's event loop: listeners, timers, tasks and late imports."""

import asyncio
import sys
import traceback
from collections.abc import Callable, Coroutine
from functools import cache, partial
from pathlib import Path
from typing import Any

from freshness_packs import PACK_OF
from pyodide.ffi import JsException, create_proxy
from pyscript import window

from freshness.errors import FreshnessError
from freshness.page.packs import DownloadFailed, NotLoaded, Packs

Work = Callable[..., object]

# Nearly every file needs these packs, so they are fetched soon after start-up, and the network may
# then go. An embed, which takes no files, is spared them.
FETCHED_AHEAD, AHEAD_MS = ("chardet", "dateutil"), 500


class Loop:
    def __init__(self, report: Callable[[str], None]) -> None:
        self.report = report
        self.packs = Packs(PACK_OF, Path.home())
        sys.meta_path.append(self.packs)
        self.waiting: dict[str, list[Work]] = {}  # for each pack that is on its way
        self.timers: dict[Work, int] = {}
        self.tasks: set[asyncio.Future[None]] = set()
        # Each callback given to the DOM is made once, since every one holds memory for good.
        self.callback = cache(lambda work: create_proxy(partial(self.attempt, work)))
        if window.parent == window:
            self.later(lambda: self.spawn(self._fetch_ahead()), AHEAD_MS)

    def attempt(self, work: Work, *arguments: object) -> None:
        """Do some work, again after fetching a pack if it needs one. No failure is silent."""
        try:
            work(*arguments)
        except NotLoaded as missing:
            if missing.pack not in self.waiting:
                self.waiting[missing.pack] = []
                self.spawn(self._load(missing.pack))
            self.waiting[missing.pack].append(partial(work, *arguments))
        except (FreshnessError, DownloadFailed) as error:
            self.report(str(error))
        except Exception as error:
            traceback.print_exception(error)
            self.report(str(error))

    def later(self, work: Work, milliseconds: int) -> None:
        """Do it once, after this long without being asked again."""
        window.clearTimeout(self.timers.get(work))
        self.timers[work] = window.setTimeout(self.callback(work), milliseconds)

    def spawn(self, coroutine: Coroutine[Any, Any, None]) -> None:
        task = asyncio.ensure_future(coroutine)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)

    async def _fetch_ahead(self) -> None:
        for pack in FETCHED_AHEAD:
            if pack not in self.waiting:
                self.waiting[pack] = []
                await self._load(pack)

    async def _load(self, pack: str) -> None:
        # Every library goes on to need the standard library's pack, so both are fetched at once.
        names = [name for name in {pack, "stdlib"} if not self.packs.has(name)]
        try:
            archives = await window.freshness.packs(*names)
        except JsException as error:
            with self.packs.failing(error.message):
                self._resume(pack)
        else:
            for name, archive in zip(names, archives, strict=True):
                self.packs.add(name, archive.to_bytes())
            self._resume(pack)

    def _resume(self, pack: str) -> None:
        for work in self.waiting.pop(pack):
            self.attempt(work)
