"""Libraries that the page fetches only when something imports them."""

import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from zipimport import zipimporter


class NotLoaded(BaseException):
    """An import that has to wait for a pack. Not an Exception, so that no library swallows it."""

    def __init__(self, pack: str) -> None:
        self.pack = pack


class Packs:
    """An import finder. `pack_of` comes from the build, and maps module names to packs."""

    def __init__(self, pack_of: dict[str, str], folder: Path) -> None:
        self.pack_of, self.folder = pack_of, folder
        sys.meta_path.append(self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.pack_of:
            return None
        if not self.has(pack := self.pack_of[name]):
            raise NotLoaded(pack)
        inside = self._archive(pack).joinpath(*name.split(".")[:-1])
        return zipimporter(str(inside)).find_spec(name)

    def has(self, pack: str) -> bool:
        return self._archive(pack).exists()

    def add(self, pack: str, data: bytes) -> None:
        self._archive(pack).write_bytes(data)

    def _archive(self, pack: str) -> Path:
        return self.folder / f"{pack}.zip"
