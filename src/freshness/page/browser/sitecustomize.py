"""Makes start-up's two hundred imports quicker. Python runs this before Pyodide's own imports."""

import gc
import marshal
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from zipimport import zipimporter

# The standard library and Pyodide import these on the way up, for functions that start-up never
# calls. Each is run when something first asks it for a name.
DEFERRED = {"_colorize", "glob", "ipaddress", "locale", "ntpath", "random", "shutil", "signal"}


class Library:
    """Imports from one table of compiled modules, which the build puts in the library's archive.

    `zipimport` would open the archive for each module, and unmarshal each one twice.
    """

    def __init__(self) -> None:
        self.archive = next(path for path in sys.path if path.endswith(".zip"))
        table = zipimporter(self.archive).get_data(f"{self.archive}/modules")
        self.modules: dict[str, tuple[str, bytes]] = marshal.loads(table)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        file = f"{self.archive}/{self.modules[name][0]}"
        spec = ModuleSpec(name, self, origin=file)  # type: ignore[arg-type]
        spec.has_location = True
        if file.endswith("/__init__.py"):
            spec.submodule_search_locations = [file.removesuffix("/__init__.py")]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        def run() -> None:
            exec(marshal.loads(self.modules[module.__name__][1]), vars(module))

        def run_and_get(name: str) -> object:
            del module.__getattr__
            run()
            return getattr(module, name)

        if module.__name__ in DEFERRED:
            vars(module)["__getattr__"] = run_and_get
        else:
            run()


sys.meta_path.insert(sys.meta_path.index(PathFinder), Library())
gc.disable()  # start-up makes no garbage worth looking for; `start` turns this back on
