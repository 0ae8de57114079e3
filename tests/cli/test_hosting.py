"""`freshness site` and `freshness serve`, and the package as it is installed."""

import http.client
import os
import re
import resource
import shutil
import subprocess
import sys
import venv
import zipfile
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from freshness.cli import main
from freshness.cli.hosting import SITE
from freshness.release import WHEEL
from scripts.site.build import ROOT
from scripts.static_host import static_host
from tests.checkout import copy_of_checkout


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


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("earlier", [True, False])
def test_a_full_disk_changes_nothing_and_a_retry_works(tmp_path, earlier):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    if earlier:
        (tmp_path / "runtime").mkdir()
        (tmp_path / "runtime/library-0123456789.bin").write_text("an earlier release")
        (tmp_path / "index.html").write_bytes((SITE / "index.html").read_bytes() + b"earlier")
        (tmp_path / "embed.js").write_text("earlier")
    before = contents(tmp_path)
    command = [sys.executable, "-m", "freshness", "site", tmp_path]
    failed = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True)
    assert failed.returncode == 2
    assert "File too large" in failed.stderr
    assert contents(tmp_path) == before
    subprocess.run(command, check=True)
    assert contents(tmp_path) == contents(SITE)


def test_a_run_that_was_killed_does_not_block_the_next(tmp_path):
    shutil.copytree(SITE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("index.html"))
    assert CliRunner().invoke(main, ["site", str(tmp_path)]).exit_code == 0
    assert contents(tmp_path) == contents(SITE)


def test_builds_are_identical_and_leave_a_running_server_alone(tmp_path):
    copy_of_checkout(tmp_path)
    site = tmp_path / "src/freshness/site"
    there = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "src")}}
    script = (
        "import sys, pathlib, scripts.site.build as b; b.build(*map(pathlib.Path, sys.argv[1:]))"
    )
    for target, root, zone in (site, tmp_path, "Asia/Tokyo"), (tmp_path / "again", ROOT, "UTC"):
        command = [sys.executable, "-c", script, target, root]
        subprocess.run(command, cwd=ROOT, env=os.environ | {"TZ": zone}, check=True)
    built = contents(site)
    again = contents(tmp_path / "again")
    assert [name for name in built | again if built.get(name) != again.get(name)] == []

    with served(sys.executable, "-m", "freshness", **there) as get:
        shutil.rmtree(site)  # as a second build does
        assert all(get(f"/{name}") == (200, data) for name, data in built.items())


def test_the_sites_wheel_is_the_library_and_its_commands_without_the_page(tmp_path):
    assert (SITE / WHEEL).stat().st_size < 400_000
    names = zipfile.ZipFile(SITE / WHEEL).namelist()
    assert not [name for name in names if name.startswith(("freshness/page/", "freshness/site/"))]

    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / "bin"
    with static_host(SITE) as host:
        pip = [sys.executable, "-m", "pip", "-qq", "--python", scripts / "python", "install"]
        no_node = os.environ | {"PATH": str(scripts), "PYTHONPATH": ""}
        subprocess.run([*pip, f"{host.url}/{WHEEL}"], env=no_node, check=True)

    def run(program, *arguments):
        options = {"cwd": tmp_path, "env": {"PATH": str(scripts)}, "capture_output": True}
        return subprocess.run([scripts / program, *arguments], text=True, **options)

    ranked = (
        "freshness.rerank([{'score': 0.8, 'age': 30}], freshness.Exponential('30d'), age='age')"
    )
    assert run("python", "-c", f"import freshness; print({ranked}[0].adjusted)").stdout == "0.4\n"
    (tmp_path / "run.csv").write_text("id,score,age,relevance\nA,0.8,30,1\nB,0.7,90,0\n")
    assert (
        ",0.5,0.4"
        in run("freshness", "rerank", "run.csv", "--half-life=30d", "--format=csv").stdout
    )
    for command in "--help", "--version", "evaluate run.csv", "tune run.csv", "export python":
        setting = ["--half-life=30d"] if command.startswith("e") else []
        result = run("freshness", *command.split(), *setting)
        assert result.returncode == 0, result.stderr
    for command in ["serve"], ["site", "public"], []:
        result = run("freshness", *command)
        assert result.returncode == 2
        assert "has no page" in result.stderr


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
