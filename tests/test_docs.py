"""The manual's examples run, and print what it says. Those that need engines are in engines/."""

import html
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from freshness.page.links import open_fragment
from freshness.tuning import synthetic_example
from tests.page.support import opened, ranked

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"```(python|sh)\n(.*?)```\n(?:\n```text\n(.*?)```)?", re.S)
NEED_ENGINES = ("export", "engines", "adapters")
EXAMPLES = [
    pytest.param(language, code, output, id=f"{page.stem}-{number}")
    for page in PAGES
    if page.stem != "walkthrough"  # whose steps build on each other, in test_walkthrough.py
    for number, (language, code, output) in enumerate(BLOCK.findall(page.read_text("utf-8")))
    if "scripts/run.py" not in code and not (language == "python" and page.stem in NEED_ENGINES)
]


@pytest.mark.parametrize(("language", "code", "output"), EXAMPLES)
def test_example(language, code, output, tmp_path):
    shutil.copytree(ROOT / "tests/responses", tmp_path / "tests/responses")
    shutil.copy(ROOT / "tests/responses/qdrant_query_points.json", tmp_path / "response.json")
    header, first, *_ = (example := synthetic_example()).splitlines()
    row = dict(zip(header.split(","), first.split(","), strict=True))
    (tmp_path / "results.csv").write_text(example)
    (tmp_path / "grades.qrels").write_text(f"{row['query_id']} 0 {row['doc_id']} 1\n")

    shell = f'freshness() {{ "$PYTHON" -m freshness "$@"; }}\n{code}'
    command = [sys.executable, "-c", code] if language == "python" else ["sh", "-ec", shell]
    environment = os.environ | {"PYTHON": sys.executable}
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout == output or not output


def test_the_embed_example_opens():
    fragment = re.search(r'src="[^"#]*#(.*?)"', (ROOT / "docs/hosting.md").read_text("utf-8"))[1]
    open_fragment(state := opened(), html.unescape(fragment))
    assert ranked(state) == {"2": 0.6, "1": 0.225}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert heading in [one.lower().replace(" ", "-") for one in headings]
