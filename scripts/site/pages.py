"""Fills in `index.html`, once to load its assets from files and once to carry them."""

import base64
import hashlib
import json
import re
import sys
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any

# PyScript takes a blob: address for a version number, so its interpreter goes by this name, which
# an import map points at the Pyodide that the loader has already started.
INTERPRETER = "freshness://runtime/pyodide.mjs"
SHIM = "data:text/javascript,export const {version,loadPyodide}=globalThis.freshness"
AT_START = ("wasm", "library", "pyodide", "pyscript")


def write_pages(root: Path, site: Path, config: dict[str, Any], manifest: dict[str, Any]) -> None:
    def static(name: str) -> str:
        return (root / "static" / name).read_text("utf-8")

    page = _draw_example(root, (root / "index.html").read_text("utf-8"))
    page = re.sub(r"<!-- unbuilt -->.*?<!-- /unbuilt -->", "", page, flags=re.S)
    settings = json.dumps(config | {"interpreter": INTERPRETER})
    page = page.replace('config="pyscript.toml"', f'config="{escape(settings)}"')
    page = re.sub(
        r'<link rel="stylesheet" href="static/(.+?)">',
        lambda link: f"<style>{static(link[1])}</style>",
        page,
    )
    head, loader = static("head.js"), "{" + static("dom.js") + static("loader.js") + "}"
    import_map = json.dumps({"imports": {INTERPRETER: SHIM}})

    def carried(names: list[str]) -> str:
        files = {name: (site / manifest["assets"][name]).read_bytes() for name in names}
        return "".join(
            f'<script type="application/gzip" data-asset="{escape(name)}">'
            f"{base64.b64encode(data).decode()}</script>\n"
            for name, data in files.items()
        )

    for name, inline in (("index.html", False), ("freshness.html", True)):
        top = (
            f'<meta http-equiv="Content-Security-Policy" '
            f'content="{_policy([head, import_map, loader], inline)}">\n'
            f'<script>{head}</script>\n<script type="importmap">{import_map}</script>'
        )
        data = json.dumps(manifest | {"inline": inline})
        end = f'<script type="application/json" id="manifest">{data}</script>\n'
        end += f"<script>{loader}</script>\n"
        if inline:  # what start-up needs comes before the loader, and the rest after it
            notices = escape((site / "licences.txt").read_text("utf-8"))
            later = [asset for asset in manifest["assets"] if asset not in AT_START]
            end = carried([*AT_START]) + end + carried(later)
            end += f'<template id="licences">{notices}</template>\n'
        text = page.replace("<!-- head -->", top).replace("<!-- loader -->", end)
        (site / name).write_bytes(text.encode())


def _policy(scripts: list[str], inline: bool) -> str:
    """Nothing may come from, or go to, another origin. PyScript itself needs 'unsafe-eval'."""
    digests = (base64.b64encode(hashlib.sha256(text.encode()).digest()) for text in scripts)
    hashes = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    own = "blob:" if inline else "'self' blob:"
    return (
        f"default-src 'none'; script-src {hashes} 'unsafe-eval' blob: data:; connect-src {own}; "
        "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    )


def _draw_example(root: Path, page: str) -> str:
    """Draw the opening state with the same views that the page runs."""
    sys.path.insert(0, str(root / "src"))
    state = import_module("freshness.page.state").State()
    state.refresh()
    for name, view in import_module("freshness.page.views").REGIONS.items():
        page = page.replace(f"<!-- {name} -->", view(state))
    return page
