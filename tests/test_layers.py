"""Inner modules never import outer ones, and one package alone knows about the browser."""

import re
from pathlib import Path

import freshness

SOURCE = Path(freshness.__file__).parent
MAY_IMPORT = {"page": {"reading", "tuning", "export"}, "cli": {"reading", "tuning", "export"}}
PACKAGES = {path.parent.name for path in SOURCE.glob("*/__init__.py")}


def test_imports_point_inwards():
    for path in SOURCE.rglob("*.py"):
        package, text = path.relative_to(SOURCE).parts[0], path.read_text("utf-8")
        imported = set(re.findall(r"^ *(?:from|import) freshness\.(\w+)", text, re.M)) & PACKAGES
        if package != "__main__.py":
            assert imported <= {package, "values", *MAY_IMPORT.get(package, ())}, path
        in_browser = re.search(r"^ *(from|import) (js|pyodide|pyscript)\b", text, re.M)
        assert not in_browser or path.parent.name == "browser", path
