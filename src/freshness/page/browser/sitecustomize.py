"""Makes start-up's two hundred imports quicker. Python runs this before Pyodide's own imports."""

import gc
import marshal
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from zipimport import zipimporter

PYC_HEADER = 16


class Library:
    """Imports straight from the library's archive.

    `zipimport` unmarshals each module twice. And this comes before the working directory, where
    PyScript writes as source the package that the build has already compiled.
    """

    def __init__(self) -> None:
        self.archive = zipimporter(next(path for path in sys.path if path.endswith(".zip")))

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        stem = f"{self.archive.archive}/{name.replace('.', '/')}"
        for file, folders in (f"{stem}.pyc", None), (f"{stem}/__init__.pyc", [stem]):
            try:
                data = self.archive.get_data(file)
            except OSError:
                continue
            spec = ModuleSpec(name, self, origin=file, loader_state=data)  # type: ignore[arg-type]
            spec.has_location, spec.submodule_search_locations = True, folders
            return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        data, module.__spec__.loader_state = module.__spec__.loader_state, None
        exec(marshal.loads(data[PYC_HEADER:]), vars(module))


sys.meta_path.insert(sys.meta_path.index(PathFinder), Library())
gc.disable()  # start-up makes no garbage worth looking for; `start` turns this back on
