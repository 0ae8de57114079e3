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
LOADER = ("dom.js", "assets.js", "saving.js", "loader.js")
AT_START = ("wasm", "library", "pyodide", "pyscript")
SAVED_COPY = (
    '<p id="saved-copy" role="alert">This saved copy cannot run. For one that works offline, open '
    "<a>the original page</a> and press Ctrl+S (Cmd+S on a Mac).</p>"
)


class Template:
    """The page with its styles, its settings for PyScript and the example in place."""

    def __init__(self, root: Path, config: dict[str, Any]) -> None:
        def static(name: str) -> str:
            return (root / "static" / name).read_text("utf-8")

        page = _draw_example(root, (root / "index.html").read_text("utf-8"))
        page = re.sub(r"<!-- unbuilt -->.*?<!-- /unbuilt -->", SAVED_COPY, page, flags=re.S)
        settings = json.dumps(config | {"interpreter": INTERPRETER})
        page = page.replace('config="pyscript.toml"', f'config="{escape(settings)}"')
        page = re.sub(
            r'<link rel="stylesheet" href="static/(.+?)">',
            lambda link: f"<style>{static(link[1])}</style>",
            page,
        )
        self.page = page.replace("</head>", f"<style>{static('loader.css')}</style>\n</head>")
        self.head = static("head.js")
        self.import_map = json.dumps({"imports": {INTERPRETER: SHIM}})
        self.loader = "(() => {\n" + "\n".join(map(static, LOADER)) + "})();"

    def hosted(self, manifest: dict[str, Any]) -> bytes:
        return self._fill(manifest | {"inline": False}, "", "")

    def one_file(self, manifest: dict[str, Any], gzipped: dict[str, bytes], notices: str) -> bytes:
        """What start-up needs comes before the loader, and the rest after it."""
        carried = {
            name: f'<script type="application/gzip" data-asset="{escape(name)}">'
            f"{base64.b64encode(data).decode()}</script>\n"
            for name, data in gzipped.items()
        }
        before = "".join(carried.pop(name) for name in AT_START)
        after = "".join(carried.values()) + f'<pre id="licences">{escape(notices)}</pre>\n'
        # The body as built, from which a copy that the browser saved in mid-visit starts afresh.
        body = self.page.partition("<body>")[2].partition("<!-- loader -->")[0]
        return self._fill(manifest | {"inline": True, "body": body}, before, after)

    def _fill(self, manifest: dict[str, Any], before: str, after: str) -> bytes:
        policy = _policy([self.head, self.import_map, self.loader], manifest["inline"])
        top = (
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
            f'<script>{self.head}</script>\n<script type="importmap">{self.import_map}</script>'
        )
        data = json.dumps(manifest).replace("<", "\\u003c")
        end = (
            f'<div id="carried" hidden>\n{before}'
            f'<script type="application/json" id="manifest">{data}</script>\n'
            f"<script>{self.loader}</script>\n{after}</div>"
        )
        return self.page.replace("<!-- head -->", top).replace("<!-- loader -->", end).encode()


def _policy(scripts: list[str], inline: bool) -> str:
    """Nothing may come from, or go to, another origin. PyScript itself needs 'unsafe-eval'."""
    digests = (base64.b64encode(hashlib.sha256(text.encode()).digest()) for text in scripts)
    hashes = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    own = "blob:" if inline else "'self' blob:"
    images = "data:" if inline else "data: file:"  # for the beacon; see `handOver` in saving.js
    return (
        f"default-src 'none'; script-src {hashes} 'unsafe-eval' blob: data:; connect-src {own}; "
        f"style-src 'unsafe-inline'; img-src {images}; base-uri 'none'; form-action 'none'"
    )


def _draw_example(root: Path, page: str) -> str:
    """Draw the opening state with the same views that the page runs."""
    sys.path.insert(0, str(root / "src"))
    state = import_module("freshness.page.state").State()
    state.refresh()
    for name, view in import_module("freshness.page.views").REGIONS.items():
        page = page.replace(f"<!-- {name} -->", view(state))
    return page
