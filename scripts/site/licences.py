"""The licence notices of everything that the site bundles."""

import json
import sysconfig
from importlib.metadata import Distribution
from pathlib import Path

PYODIDE = """Pyodide is distributed here in executable form under the Mozilla Public License 2.0
(https://mozilla.org/MPL/2.0/). Its source is at https://github.com/pyodide/pyodide.
It contains Emscripten's runtime (MIT, https://emscripten.org) and CPython. To start faster, it has
no support for compiled extension modules and no help texts, and its standard library is cut to the
modules in use, as bytecode. The changes are made by scripts/site/ in the source of Freshness."""
CPYTHON = """Copyright (c) 2001 Python Software Foundation; All Rights Reserved.
Licence, and notices of the libraries it includes: https://docs.python.org/3/license.html"""


def licence_notices(modules: Path, wheels: list[Distribution]) -> str:
    notices = {"CPython": CPYTHON + _texts(Path(sysconfig.get_path("stdlib")))}
    waiting = ["pyodide", "morphdom", "@pyscript/core"]
    for name in waiting:
        package = json.loads((modules / name / "package.json").read_text("utf-8"))
        title = f"{name} {package['version']} ({package['license']})"
        notices[title] = PYODIDE if name == "pyodide" else _texts(modules / name)
        if name != "pyodide":  # whose dependencies serve only Node
            waiting += [one for one in package.get("dependencies", ()) if one not in waiting]
    for wheel in sorted(wheels, key=lambda wheel: wheel.name):
        folders = {Path(str(file.locate())).parent for file in wheel.files or ()}
        texts = "".join(_texts(folder) for folder in sorted(folders) if ".dist-info" in str(folder))
        notices[f"{wheel.name} {wheel.version}"] = texts
    return "Software bundled with the Freshness page\n" + "".join(
        f"\n\n{title}\n{'=' * len(title)}\n{text}" for title, text in notices.items()
    )


def _texts(folder: Path) -> str:
    files = sorted(path for path in folder.glob("[Ll][Ii][Cc][Ee][Nn]*") if path.is_file())
    return "".join("\n" + path.read_text("utf-8") for path in files)
