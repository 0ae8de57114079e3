"""The built site: where it is, copying it out, and serving it on this machine."""

import re
import shutil
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from freshness.errors import FreshnessError

SITE = Path(__file__).parents[1] / "site"
_SIGNATURE = b'<meta name="generator" content="Freshness">'
_TYPES = {".html": "text/html", ".js": "text/javascript", ".txt": "text/plain; charset=utf-8"}


def site_files() -> dict[str, Path]:
    """Each file of the site, by its path within the site."""
    if not (SITE / "index.html").exists():
        raise FreshnessError("The page is not built. In the checkout, run: python -m scripts.site")
    return {path.relative_to(SITE).as_posix(): path for path in SITE.rglob("*") if path.is_file()}


def write_site(folder: Path) -> None:
    """Copy the site into a folder, replacing an earlier copy but never anyone else's files."""
    files = site_files()
    index = folder / "index.html"
    try:
        if index.is_file() and _SIGNATURE in index.read_bytes():
            for old in folder.glob("runtime/*.bin"):
                if re.fullmatch(r".+-[0-9a-f]{10}", old.stem):
                    old.unlink()
        elif taken := [name for name in files if (folder / name).exists()]:
            raise FreshnessError(f"{folder} already has its own {taken[0]}. Choose another folder.")
        for name, path in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
    except OSError as error:
        raise FreshnessError(f"Cannot write to {folder}: {error.strerror}") from None


def make_server(port: int) -> ThreadingHTTPServer:
    """A server on loopback that answers for the site's own files and nothing else."""
    files = {f"/{name}": path for name, path in site_files().items()}
    files["/"] = files["/index.html"]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not (path := files.get(self.path.partition("?")[0])):
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            body = path.read_bytes()
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", _TYPES.get(path.suffix, "application/octet-stream"))
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, format: str, *args: object) -> None:
            pass

    try:
        return ThreadingHTTPServer(("127.0.0.1", port), Handler)
    except OSError as error:
        raise FreshnessError(f"Cannot listen on port {port}: {error.strerror}", "port") from None
