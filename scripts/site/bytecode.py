"""Runs inside Pyodide at build time: works out which modules the page needs, and compiles them.

The stock standard library is source, and compiling it is most of a stock start. This writes
`library`, with what start-up needs, and a pack for each wheel and for the rest of the standard
library that is used. `freshness.page.packs` loads those on first import.
"""

import ast
import json
import marshal
import re
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path

STAGE = Path("/stage")
STOCK = zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip")))
UNCHECKED_PYC = MAGIC_NUMBER + b"\1" + bytes(11)  # the header of one that needs no source
# What Python imports, through `zipimport`, before `sitecustomize` has taken over.
BOOTING = re.compile(
    r"encodings(\.aliases|\.utf_8)?|importlib(\.machinery)?|sitecustomize|types|warnings|_py_warnings"
)
# Imported by C code or by name, where no import statement shows it.
HIDDEN = ["_strptime", "_pylong", "_sysconfigdata__emscripten_wasm32-emscripten"]
# Large, and imported only by developers' tools, network code, fallbacks for missing C modules, or
# modules that do without them.
NEVER = re.compile(
    r"(_pydecimal|_pyrepl|_ssl|argparse|bz2|compression\.zstd|concurrent\.interpreters|difflib"
    r"|doctest|http|lzma|multiprocessing|pdb|pydoc|pyodide\.(console|http)|ssl|tarfile|unittest"
    r"|urllib\.request)\b"
)


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


STDLIB = {module_name(path): path for path in STOCK.namelist() if path.endswith(".py")}


def imports(node: ast.AST, package: str, in_functions: bool) -> Iterator[str]:
    """The names that a module's import statements may load."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        parents = package.split(".")
        above = parents[: len(parents) + 1 - node.level] if node.level else []
        base = ".".join(filter(None, [*above, node.module]))
        yield from (base, *(f"{base}.{alias.name}" for alias in node.names))
    elif isinstance(node, ast.If) and ast.unparse(node.test) in (
        "__name__ == '__main__'",
        "TYPE_CHECKING",
    ):
        return
    elif in_functions or not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from imports(child, package, in_functions)


def imported_by(files: dict[str, bytes], in_functions: bool) -> set[str]:
    return {
        name
        for path, source in files.items()
        if path.endswith(".py")
        for name in imports(ast.parse(source), ".".join(path.split("/")[:-1]), in_functions)
    }


def with_dependencies(names: Iterable[str]) -> dict[str, bytes]:
    """The standard library's files for these modules, and for all that they import in turn."""
    files: dict[str, bytes] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if (path := STDLIB.get(name)) and path not in files and not NEVER.match(name):
            files[path] = STOCK.read(path)
            waiting += [name.rpartition(".")[0], *imported_by({path: files[path]}, True)]
    return files


def tree(folder: Path, below: Path) -> dict[str, bytes]:
    paths = sorted(folder.rglob("*")) if folder.is_dir() else [folder]
    return {str(path.relative_to(below)): path.read_bytes() for path in paths if path.is_file()}


def is_dataclass(decorator: ast.expr) -> bool:
    return "dataclass" in ast.unparse(decorator)


def compiled(path: str, source: bytes) -> bytes:
    """A module's marshalled code, without docstrings or its plain functions' annotations."""
    module = ast.parse(source, path)
    for node in ast.walk(module):
        # Each function's annotations are a code object of their own. A decorator may read them.
        if isinstance(node, ast.FunctionDef) and not node.decorator_list:
            node.returns = None
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
        # A dataclass that has lost its docstring would write itself another, which is slow.
        elif isinstance(node, ast.ClassDef) and any(map(is_dataclass, node.decorator_list)):
            node.body += ast.parse(f"__doc__ = {node.name!r}").body
    return marshal.dumps(compile(module, path, "exec", optimize=2))


def write_pack(name: str, files: dict[str, bytes]) -> None:
    """Uncompressed: the pack is gzipped whole, which is smaller and quicker to import."""
    with zipfile.ZipFile(STAGE / "out" / name, "w") as pack:
        for path, data in sorted(files.items()):
            if path.endswith(".py"):
                path, data = path + "c", UNCHECKED_PYC + compiled(path, data)
            pack.writestr(zipfile.ZipInfo(path), data)


def write_library(files: dict[str, bytes]) -> None:
    """What Python needs to reach `sitecustomize`, and the table from which that serves the rest."""
    booting = {path: files[path] for path in files if BOOTING.fullmatch(module_name(path))}
    table = {
        module_name(path): (path, compiled(path, source))
        for path, source in sorted(files.items())
        if path not in booting
    }
    write_pack("library", booting | {"modules": marshal.dumps(table)})


def main() -> None:
    app = tree(STAGE / "app", STAGE / "app")
    sources = json.loads((STAGE / "pyscript.json").read_text())
    pyscript = {f"pyscript/{name}": text.encode() for name, text in sources.items()}
    for name in sorted(imported_by(app | pyscript, False) & STDLIB.keys()):
        with suppress(ImportError):
            import_module(name)
    needed = [name for name in STDLIB.keys() & sys.modules.keys() if not NEVER.match(name)]
    first = {STDLIB[name]: STOCK.read(STDLIB[name]) for name in needed}
    # On each start, Pyodide would work out its C methods' signatures, which only `help` shows.
    first["_pyodide/docstring.py"] += b"\ndef get_cmeth_docstring(method): return ''"

    wheels = STAGE / "wheels"
    packs = {path.stem: tree(path, wheels) for path in sorted(wheels.iterdir())}
    pack_of = {name: name for name in packs}
    used = {name for files in (app, *packs.values()) for name in imported_by(files, True)}
    codecs = [name for name in STDLIB if name.startswith("encodings.")]
    later = with_dependencies([*used, *codecs, *HIDDEN])
    packs["stdlib"] = {path: source for path, source in later.items() if path not in first}
    pack_of |= {module_name(path): "stdlib" for path in packs["stdlib"]}

    index = {"freshness_packs.py": f"PACK_OF = {dict(sorted(pack_of.items()))!r}".encode()}
    write_library(first | app | pyscript | index)
    for name, files in packs.items():
        write_pack(name, files)


main()
