"""Imports point inwards and never in a circle, and one package alone knows about the browser."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import freshness

SOURCE = Path(freshness.__file__).parent
MODULES = {
    ".".join(("freshness", *path.relative_to(SOURCE).with_suffix("").parts)).removesuffix(
        ".__init__"
    ): path
    for path in SOURCE.rglob("*.py")
}
PACKAGES = {path.parent.name for path in SOURCE.glob("*/__init__.py")}
CORE = {"values", "core"}
MAY_IMPORT = {
    "values": {"values"},
    "page": {*CORE, "reading", "tuning", "export"},
    "cli": {*CORE, "reading", "tuning", "export"},
}


def imports(text, module=""):
    """Every module that the text imports, in any form and at any depth."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in MODULES else node.module


IMPORTS = {name: set(imports(path.read_text("utf-8"), name)) for name, path in MODULES.items()}


def layer(module):
    package = [*module.split("."), ""][1]
    return package if package in PACKAGES else "core"


@pytest.mark.parametrize(
    "line",
    [
        "from freshness import page",
        "import freshness.page",
        "def f():\n from freshness.page import x",
    ],
)
def test_each_form_of_import_is_seen(line):
    assert list(map(layer, imports(line))) == ["page"]


def test_imports_point_inwards():
    outward = [
        (module, other)
        for module, imported in IMPORTS.items()
        for other in imported & MODULES.keys() - {"freshness.errors", "freshness.steps"}
        if layer(other) not in {layer(module), *MAY_IMPORT.get(layer(module), CORE)}
    ]
    assert outward == [("freshness.__main__", "freshness.cli")]


def test_no_import_goes_in_a_circle():
    graph = {module: imported & MODULES.keys() for module, imported in IMPORTS.items()}
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)


def test_only_the_browser_package_touches_the_browser():
    for module, imported in IMPORTS.items():
        if {name.partition(".")[0] for name in imported} & {"js", "pyodide", "pyscript"}:
            assert module.startswith("freshness.page.browser")
