"""Lays out what goes into the page, for `runtime.mjs` to bundle and compile."""

import shutil
import sys
from importlib.metadata import Distribution
from pathlib import Path


def stage_files(root: Path, files: dict[str, str], app: Path) -> dict[str, bytes]:
    """Copy the Python that [files] names into `app`, and return the other files that it names."""
    others = {}
    for pattern, target in files.items():
        paths = sorted(root.glob(pattern))
        if not paths:
            sys.exit(f"pyscript.toml names {pattern}, which matches no file.")
        base = (root / (pattern.split("*")[0] + "_")).parent
        is_folder = not target or target.endswith("/")
        for path in paths:
            name = Path(target) / path.relative_to(base) if is_folder else Path(target)
            if name.suffix == ".py":
                _copy(path, app / name)
            else:
                others[name.as_posix()] = path.read_bytes()
    return others


def leave_out(modules: list[str], app: Path) -> None:
    for module in modules:
        path = app.joinpath(*module.split("."))
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.with_suffix(".py").unlink()


def stage_installed(library: Distribution, app: Path) -> None:
    """Copy the Python of a library that is installed here, without its compiled parts."""
    for file in library.files or ():
        if file.suffix == ".py":
            _copy(Path(file.locate()), app / file)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
