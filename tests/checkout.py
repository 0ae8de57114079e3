import shutil

from scripts.site.build import ROOT


def copy_of_checkout(folder):
    """Copy everything that the site is built from."""
    for name in "static", "src":
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("site"))
    for name in ".gitignore", "README.md", "index.html", "pyproject.toml", "pyscript.toml":
        shutil.copy(ROOT / name, folder)
