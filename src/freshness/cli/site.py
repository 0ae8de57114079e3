"""`freshness site`."""

from pathlib import Path

import click

from freshness.cli.hosting import write_site


@click.command("site")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write the page as a static site, to host, embed or open offline.

    DIR gets index.html, its assets, the one-file freshness.html, and the library's wheel.
    """
    write_site(folder)
    click.echo(f"Wrote the site. Host the folder, or open {folder / 'index.html'}")
