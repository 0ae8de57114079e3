"""The built site: where it is, copying it out, and serving it on this machine."""

import re
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from freshness.errors import FreshnessError

PACKAGE = Path(__file__).parents[1]
SITE = PACKAGE / "site"
_SIGNATURE = b'<meta name="generator" content="Freshness">'
_HASHED_ASSET = re.compile(r".+-[0-9a-f]{10}\.(bin|svg)")
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
}


def site_files() -> dict[str, bytes]:
    """Each file of the site, by its path within the site."""
    if not (PACKAGE / "page").exists():
        raise FreshnessError(
            "This is the small build of Freshness, which has no page to serve or write. Its other "
            "commands work: see freshness --help. For the page, run `pip install .` in a checkout "
            "of Freshness, with Node.js 20 or later."
        )
    if not (SITE / "index.html").exists():
        raise FreshnessError("The page is not built. In the checkout, run: python -m scripts.site")
    paths = (path for path in SITE.rglob("*") if path.is_file())
    return {path.relative_to(SITE).as_posix(): path.read_bytes() for path in paths}


def write_site(folder: Path) -> None:
    """Copy the site into a folder, replacing an earlier copy but never anyone else's files."""
    files = site_files()
    try:
        index = folder / "index.html"
        replacing = index.is_file() and _SIGNATURE in index.read_bytes()
        if not replacing:
            _refuse_to_overwrite(folder, files)
        _write_all_then_move(folder, files)
        for path in folder.glob("runtime/*") if replacing else ():
            if _HASHED_ASSET.fullmatch(path.name) and f"runtime/{path.name}" not in files:
                path.unlink()
    except OSError as error:
        raise FreshnessError(f"Cannot write to {folder}: {error.strerror}") from None


def _refuse_to_overwrite(folder: Path, files: dict[str, bytes]) -> None:
    """A file that is the same as ours is no one else's: a run that was killed can leave some."""
    for name, data in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != data:
            raise FreshnessError(f"{folder} already has its own {name}. Choose another folder.")


def _write_all_then_move(folder: Path, files: dict[str, bytes]) -> None:
    """A full disk stops this before anything is replaced.

    `index.html` moves last, so at every moment the assets that it names are in place.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".freshness-", dir=folder) as stage:
        for name, data in files.items():
            Path(stage, name).parent.mkdir(exist_ok=True)
            Path(stage, name).write_bytes(data)
        for name in sorted(files, key=lambda name: name == "index.html"):
            (folder / name).parent.mkdir(exist_ok=True)
            Path(stage, name).replace(folder / name)


def make_server(port: int) -> ThreadingHTTPServer:
    """A server on loopback that answers for the site's own files and nothing else.

    It holds them in memory, so a later build cannot take an asset from under an open page.
    """
    files = site_files()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = self.path.partition("?")[0].removeprefix("/") or "index.html"
            if name not in files:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            kind = _TYPES.get(Path(name).suffix, "application/octet-stream")
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(files[name])))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(files[name])

        do_HEAD = do_GET

        def log_message(self, format: str, *args: object) -> None:
            pass

    try:
        return ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise FreshnessError(f"Cannot listen on port {port}: {error.strerror}", "port") from None
