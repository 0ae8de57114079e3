"""`freshness site` and `freshness serve`, and the package as it is installed."""

import http.client
import os
import re
import shutil
import subprocess
import sys
import venv
import zipfile
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from freshness.cli import main
from scripts.site.build import ROOT


@contextmanager
def served(*command, **options):
    arguments = [*command, "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            host, port = re.search(r"//(.+):(\d+)/", server.stdout.readline()).groups()
            assert host == "127.0.0.1"

            def get(path):
                connection = http.client.HTTPConnection(host, int(port))
                connection.request("GET", path)
                response = connection.getresponse()
                return response.status, response.read()

            yield get
        finally:
            server.terminate()


def test_serve_answers_for_the_site_alone():
    with served(sys.executable, "-m", "freshness") as get:
        assert b"Current pricing page" in get("/")[1]
        for path in ("/../decay.py", "/%2e%2e/decay.py", "/runtime/", "/pyproject.toml"):
            assert get(path)[0] == 404


def test_site_replaces_its_own_files_and_no_others(tmp_path):
    def write():
        return CliRunner().invoke(main, ["site", str(tmp_path)])

    (tmp_path / "index.html").write_text("My home page")
    assert write().exit_code == 2
    assert (tmp_path / "index.html").read_text() == "My home page"

    (tmp_path / "index.html").rename(tmp_path / "mine.html")
    assert write().exit_code == 0
    (stale := tmp_path / "runtime/library-0123456789.bin").touch()
    assert write().exit_code == 0
    assert not stale.exists()
    assert (tmp_path / "mine.html").exists()


def test_the_build_says_when_node_is_missing():
    environment = os.environ | {"PATH": ""}
    command = [sys.executable, "-m", "scripts.site"]
    build = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert build.returncode == 1
    assert "needs Node.js 20" in build.stderr


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_a_wheel_built_from_a_git_url_works_without_node_or_the_checkout(tmp_path):
    pip = [sys.executable, "-m", "pip", "-qq"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, f"git+{ROOT.as_uri()}"], check=True)
    [wheel] = tmp_path.glob("*.whl")
    notices = zipfile.ZipFile(wheel).read("freshness/site/licences.txt").decode()
    assert all(name in notices for name in ("pyodide", "@pyscript/core", "CPython", "MarkupSafe"))

    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / "bin"
    subprocess.run([*pip, "--python", scripts / "python", "install", wheel], check=True)
    assert not shutil.which("node", path=scripts)
    bare = {"cwd": tmp_path, "env": {"PATH": str(scripts)}}
    command = [scripts / "freshness", "rerank", "-", "--half-life", "30d", "--format", "csv"]
    ranked = subprocess.check_output(command, input=b"score,age\n0.8,30\n", **bare)
    assert b",0.5,0.4" in ranked
    with served(scripts / "freshness", **bare) as get:
        page = get("/")[1].decode()
        assets = re.findall(r"runtime/[\w-]+\.bin", page)
        assert {get(f"/{name}")[0] for name in [*assets, "freshness.html", "embed.js"]} == {200}
