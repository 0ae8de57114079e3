"""Writes the static site into the package, as git-ignored data.

The same source gives the same bytes, wherever and whenever it is built.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distribution, distributions
from pathlib import Path
from tempfile import TemporaryDirectory

import deflate

from scripts.site.licences import licence_notices
from scripts.site.pages import Template
from scripts.site.stage import leave_out, stage_files, stage_installed
from scripts.site.wheel import library_wheel

ROOT = Path(__file__).resolve().parents[2]
MODULES = ROOT / "node_modules"
WHEELS = ROOT / "build" / "wheels"
BEACON = b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
GZIP_LEVEL = 10  # of libdeflate's 12. It is 4% smaller than zlib's best, and higher gains little


def build(site: Path = ROOT / "src" / "freshness" / "site", root: Path = ROOT) -> None:
    """Build from the source in `root`. A build that fails leaves the last one in place."""
    files = _site_files(root)
    shutil.rmtree(site, ignore_errors=True)
    for name, data in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(data)


def _site_files(root: Path) -> dict[str, bytes]:
    node = _install_tools()
    config = tomllib.loads((root / "pyscript.toml").read_text("utf-8"))
    markupsafe = distribution("markupsafe")  # which publishes no pure wheel for pip to fetch
    with TemporaryDirectory() as folder:
        stage = Path(folder)
        data_files = stage_files(root, config.pop("files", {}), stage / "app")
        leave_out(config.pop("build")["leave_out"], stage / "app")
        stage_installed(markupsafe, stage / "app")
        ignored = shutil.ignore_patterns("*.dist-info", "bin", ".*")
        shutil.copytree(WHEELS, stage / "wheels", ignore=ignored)
        subprocess.run([node, Path(__file__).with_name("runtime.mjs"), stage], check=True)
        assets = {path.name: path.read_bytes() for path in sorted((stage / "out").iterdir())}
    assets |= data_files

    # The suffix is not .gz, which hosts act upon.
    paths = {name: _hashed(name, data, ".bin") for name, data in assets.items()}
    gzipped = {name: _gzip(data) for name, data in assets.items()}
    lock = json.loads((MODULES / "pyodide" / "pyodide-lock.json").read_text("utf-8"))
    manifest = {"files": list(data_files), "lock": {"info": lock["info"], "packages": {}}}
    beacon = _hashed("beacon", BEACON, ".svg")
    notices = licence_notices(MODULES, [markupsafe, *distributions(path=[str(WHEELS)])])
    wheel_name, wheel = library_wheel(root)
    template = Template(root, config)
    return {
        **{paths[name]: data for name, data in gzipped.items()},
        beacon: BEACON,
        wheel_name: wheel,
        "licences.txt": notices.encode(),
        "embed.js": (root / "static" / "embed.js").read_bytes(),
        "freshness.html": template.one_file(
            manifest | {"assets": {}}, gzipped | {"wheel": _gzip(wheel)}, notices
        ),
        "index.html": template.hosted(manifest | {"assets": paths, "beacon": beacon}),
    }


def _install_tools() -> str:
    """Fetch what `package.json` and `requirements/page.txt` pin, and return the path of Node."""
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm:
        sys.exit("Building the Freshness page needs Node.js 20 or later, with npm, on PATH.")
    npm_install = [npm, "install", "--ignore-scripts", "--no-audit", "--no-fund"]
    _install(ROOT / "package.json", MODULES, npm_install)
    pins = ROOT / "requirements" / "page.txt"
    pure = ["--only-binary=:all:", "--platform=any", "--implementation=py", "--no-compile"]
    pip = [sys.executable, "-m", "pip", "install", "-qq", "--no-deps", *pure]
    _install(pins, WHEELS, [*pip, "--target", str(WHEELS), "-r", str(pins)])
    return node


def _install(pins: Path, folder: Path, command: list[str]) -> None:
    """Fill `folder` by running `command`, unless it was last filled from these same pins."""
    stamp = folder / ".pins"
    if not stamp.exists() or stamp.read_bytes() != pins.read_bytes():
        shutil.rmtree(folder, ignore_errors=True)
        subprocess.run(command, cwd=ROOT, check=True)
        shutil.copy(pins, stamp)


def _hashed(name: str, data: bytes, suffix: str) -> str:
    """An asset's path. It holds a hash of the content, so no cache can mix releases."""
    return f"runtime/{Path(name).stem}-{hashlib.sha256(data).hexdigest()[:10]}{suffix}"


def _gzip(data: bytes) -> bytes:
    return bytes(deflate.gzip_compress(data, GZIP_LEVEL))
