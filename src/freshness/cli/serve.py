"""`freshness serve`."""

import webbrowser
from contextlib import suppress
from threading import Thread

import click

from freshness.cli.hosting import make_server
from freshness.errors import FreshnessError

USUAL_PORT = 8370


@click.command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"[default: {USUAL_PORT}, or else a free one]"
)
@click.option("--open/--no-open", "open_browser", default=True, help="Open it in a browser.")
def command(port: int | None, open_browser: bool) -> None:
    """Serve the page on this machine, and open it."""
    try:
        server = make_server(USUAL_PORT if port is None else port)
    except FreshnessError:
        if port is not None:
            raise
        server = make_server(0)
    address = f"http://127.0.0.1:{server.server_port}/"
    click.echo(f"Freshness is at {address} (Ctrl+C stops it)")
    if open_browser:
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with server, suppress(KeyboardInterrupt):
        server.serve_forever()
