"""Libraries that the page fetches only when something imports them.

Neither signal below is an `Exception`. If one were, a library could swallow it, and take a date
that it could not parse yet for no date at all.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from zipimport import zipimporter


class NotLoaded(BaseException):
    """An import that has to wait for a pack. The work is repeated once that has been fetched."""

    def __init__(self, pack: str) -> None:
        self.pack = pack


class DownloadFailed(BaseException):
    """An import whose pack could not be fetched. The message is for the user."""


class Packs:
    """An import finder. `pack_of` comes from the build, and maps module names to packs."""

    def __init__(self, pack_of: dict[str, str], folder: Path) -> None:
        self.pack_of, self.folder = pack_of, folder
        self._failure: str | None = None

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.pack_of:
            return None
        pack = self.pack_of[name]
        if self.has(pack):
            inside = self._archive(pack).joinpath(*name.split(".")[:-1])
            return zipimporter(str(inside)).find_spec(name)
        if self._failure is None:
            raise NotLoaded(pack)
        raise DownloadFailed(
            "This needs a part of the page that could not be downloaded: "
            f"{self._failure} Check your connection and try again."
        )

    def has(self, pack: str) -> bool:
        return self._archive(pack).exists()

    def add(self, pack: str, data: bytes) -> None:
        self._archive(pack).write_bytes(data)

    @contextmanager
    def failing(self, reason: str) -> Iterator[None]:
        """Within this, an import of a missing pack fails. After it, the pack is asked for anew."""
        self._failure = reason
        try:
            yield
        finally:
            self._failure = None

    def _archive(self, pack: str) -> Path:
        return self.folder / f"{pack}.zip"
