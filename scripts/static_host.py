"""A plain static host on loopback, for the browser tests and the benchmarks."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple


class Request(NamedTuple):
    method: str
    path: str
    headers: str


class Host(NamedTuple):
    url: str
    requests: list[Request]
    sent: dict[str, int]  # the bytes of each compressed answer


@contextmanager
def static_host(folder: Path, compress: bool = False) -> Iterator[Host]:
    """Serve a folder with no special headers. With `compress`, gzip as a good host would."""
    requests: list[Request] = []
    sent: dict[str, int] = {}
    packed = cache(lambda path: gzip.compress(path.read_bytes(), 6))

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments, directory=str(folder))

        def parse_request(self) -> bool:
            if parsed := super().parse_request():
                requests.append(Request(self.command, self.path, str(self.headers)))
            return parsed

        def do_GET(self) -> None:
            path = Path(self.translate_path(self.path))
            if not (compress and path.is_file()):
                return super().do_GET()
            kind = self.guess_type(path)
            plain = kind in ("application/octet-stream", "application/zip")
            body = path.read_bytes() if plain else packed(path)
            sent[self.path] = len(body)
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            if not plain:
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *arguments: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield Host(f"http://127.0.0.1:{server.server_port}", requests, sent)
        finally:
            server.shutdown()
