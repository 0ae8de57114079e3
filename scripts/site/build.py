"""Writes the static site into the package, as git-ignored data."""

import gzip
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import distribution, distributions
from pathlib import Path
from typing import Any

from scripts.site.licences import licence_notices
from scripts.site.pages import write_pages

ROOT = Path(__file__).resolve().parents[2]
MODULES = ROOT / "node_modules"
WHEELS = ROOT / "build" / "wheels"


def build(site: Path = ROOT / "src" / "freshness" / "site", root: Path = ROOT) -> None:
    """Build from the `index.html` and `pyscript.toml` in `root`."""
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm:
        sys.exit("Building the Freshness page needs Node.js 20 or later, with npm, on PATH.")
    _install(
        ROOT / "package.json",
        MODULES,
        [npm, "install", "--ignore-scripts", "--no-audit", "--no-fund"],
    )
    pins = ROOT / "requirements" / "page.txt"
    pure = ["--only-binary=:all:", "--platform=any", "--implementation=py", "--no-compile"]
    pip = [sys.executable, "-m", "pip", "install", "-qq", "--no-deps", *pure]
    _install(pins, WHEELS, [*pip, "--target", str(WHEELS), "-r", str(pins)])

    config = tomllib.loads((root / "pyscript.toml").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder)
        data_files = _stage(root, config.pop("files", {}), stage)
        for module in config.pop("build")["leave_out"]:
            path = stage.joinpath("app", *module.split("."))
            shutil.rmtree(path) if path.is_dir() else path.with_suffix(".py").unlink()
        # MarkupSafe publishes no pure wheel, so its Python comes from the one installed here.
        markupsafe = distribution("markupsafe")
        shutil.copytree(
            str(markupsafe.locate_file("markupsafe")),
            stage / "app" / "markupsafe",
            ignore=lambda folder, names: [name for name in names if not name.endswith(".py")],
        )
        ignored = shutil.ignore_patterns("*.dist-info", "bin", ".*")
        shutil.copytree(WHEELS, stage / "wheels", ignore=ignored)
        subprocess.run([node, Path(__file__).with_name("runtime.mjs"), stage], check=True)
        assets = {path.name: path.read_bytes() for path in sorted((stage / "out").iterdir())}
    assets |= {"wasm": (MODULES / "pyodide" / "pyodide.asm.wasm").read_bytes(), **data_files}

    shutil.rmtree(site, ignore_errors=True)
    (site / "runtime").mkdir(parents=True)
    lock = json.loads((MODULES / "pyodide" / "pyodide-lock.json").read_text("utf-8"))
    manifest: dict[str, Any] = {
        "assets": {name: _write_asset(site, name, data) for name, data in assets.items()},
        "files": list(data_files),
        "lock": {"info": lock["info"], "packages": {}},
    }
    libraries = [markupsafe, *distributions(path=[str(WHEELS)])]
    (site / "licences.txt").write_text(licence_notices(MODULES, libraries), "utf-8")
    shutil.copy(root / "static" / "embed.js", site)
    write_pages(root, site, config, manifest)


def _install(pins: Path, folder: Path, command: list[str]) -> None:
    """Fill `folder` by running `command`, unless it was last filled from these same pins."""
    stamp = folder / ".pins"
    if not stamp.exists() or stamp.read_bytes() != pins.read_bytes():
        shutil.rmtree(folder, ignore_errors=True)
        subprocess.run(command, cwd=ROOT, check=True)
        shutil.copy(pins, stamp)


def _stage(root: Path, files: dict[str, str], stage: Path) -> dict[str, bytes]:
    """Copy the Python that [files] names to the stage, and return the other files it names."""
    others = {}
    for pattern, target in files.items():
        paths = sorted(root.glob(pattern))
        if not paths:
            sys.exit(f"pyscript.toml names {pattern}, which matches no file.")
        base = (root / (pattern.split("*")[0] + "_")).parent
        for path in paths:
            is_folder = not target or target.endswith("/")
            name = Path(target) / path.relative_to(base) if is_folder else Path(target)
            if name.suffix == ".py":
                (stage / "app" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, stage / "app" / name)
            else:
                others[name.as_posix()] = path.read_bytes()
    return others


def _write_asset(site: Path, name: str, data: bytes) -> str:
    """The name holds a hash, so no cache can mix releases, and no .gz, which hosts act upon."""
    file = f"runtime/{Path(name).stem}-{hashlib.sha256(data).hexdigest()[:10]}.bin"
    (site / file).write_bytes(gzip.compress(data, 7, mtime=0))
    return file
