"""Sets up a virtual environment in .venv, builds the page, and does one job.

serve     serve the page and open it
test      run the tests, in Chromium and against the engines from PyPI (takes pytest's options)
servers   run the tests that need PostgreSQL and OpenSearch, installed with micromamba
firefox   run the tests that need Firefox and geckodriver on PATH
webkit    run the tests that need WebKitWebDriver and Xvfb on PATH
check     run ruff and mypy
bench     run the benchmarks (all, or those named)
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CHROMIUMS = ("chromium", "chromium-browser", "google-chrome")
JOBS = {
    "serve": ["-m freshness serve"],
    "test": ["-m pytest"],
    "servers": ["scripts/servers.py"],
    "firefox": ["-m pytest -m firefox"],
    "webkit": ["-m pytest -m webkit"],
    "check": ["-m ruff check", "-m ruff format --check", "-m mypy"],
    "bench": ["-m benchmarks"],
}


def chromium() -> str | None:
    """A Chromium on PATH. With None, Playwright uses its own."""
    return next(filter(None, map(shutil.which, CHROMIUMS)), None)


def python(*arguments: str) -> None:
    if code := subprocess.call([PYTHON, *arguments], cwd=ROOT):
        sys.exit(code)


def install(name: str, arguments: list[str], pins: list[Path]) -> bool:
    """Run pip, unless it has already run with these same pins. Says whether it ran."""
    stamp, wanted = VENV / f"{name}.pins", b"".join(path.read_bytes() for path in pins)
    if stamp.exists() and stamp.read_bytes() == wanted:
        return False
    print(f"Installing the {name}…", flush=True)
    python("-m", "pip", "install", "--quiet", *arguments)
    stamp.write_bytes(wanted)
    return True


def main(job: str = "", *arguments: str) -> None:
    if job not in JOBS:
        sys.exit(f"Usage: python3 scripts/run.py JOB\n\n{__doc__}")
    if sys.version_info < (3, 11):  # noqa: UP036 (this runs before anything checks it)
        sys.exit("Freshness needs Python 3.11 or later.")
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    import tomllib  # which an older Python lacks

    project = ROOT / "pyproject.toml"
    builders = tomllib.loads(project.read_text("utf-8"))["build-system"]["requires"]
    built = install("package", ["--editable", ".", *builders], [project])
    if not built and job not in ("check", "servers"):
        python("-m", "scripts.site")
    if job != "serve":
        pins = sorted((ROOT / "requirements").iterdir())
        install("test tools", ["-r", "requirements/dev.txt"], pins)
    if job in ("test", "bench") and not chromium():
        python("-m", "playwright", "install", "chromium")
    for command in JOBS[job]:
        python(*command.split(), *arguments)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
