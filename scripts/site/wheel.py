"""The library's wheel: the package without the page, so that it is small and needs no Node."""

import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder


def library_wheel(root: Path) -> tuple[str, bytes]:
    """Its file name and its content."""
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
    project["tool"]["hatch"]["build"]["targets"]["wheel"] = {
        "packages": ["src/freshness"],
        "exclude": ["src/freshness/page", "src/freshness/site"],
    }
    with TemporaryDirectory() as folder:
        [wheel] = map(Path, WheelBuilder(str(root), config=project).build(directory=folder))
        return wheel.name, wheel.read_bytes()
