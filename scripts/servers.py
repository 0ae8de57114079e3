"""Run the tests that need PostgreSQL and OpenSearch: install, start, test, stop.

Arguments are passed on to pytest.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

Process = subprocess.Popen[Any]

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".servers"
PACKAGES = ("postgresql=18", "pgvector=0.8", "opensearch=3.5")
HOST = "127.0.0.1"
START_SECONDS = 300
# Both servers refuse to run as root.
AS_ROOT = os.geteuid() == 0
NOBODY = 65534
ACCOUNT: dict[str, Any] = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if AS_ROOT else {}


def create(prefix: Path, *arguments: str) -> None:
    if not shutil.which("micromamba"):
        sys.exit("micromamba is needed to install the servers, and is not on the PATH.")
    command = ["micromamba", "create", "-qy", "-r", str(HOME), "-p", str(prefix), *arguments]
    environment = os.environ | {"CONDA_PKGS_DIRS": str(HOME / "pkgs")}
    if subprocess.run(
        [*command, "--override-channels", "-c", "conda-forge"], env=environment
    ).returncode:
        sys.exit(f"micromamba could not install {', '.join(PACKAGES)}.")


def install(work: Path) -> Path:
    """The folder that holds the servers, somewhere their account can read."""
    prefix = HOME / "env"
    stamp = prefix / "packages.txt"
    if not stamp.exists() or stamp.read_text() != " ".join(PACKAGES):
        create(prefix, *PACKAGES)
        stamp.write_text(" ".join(PACKAGES))
    if AS_ROOT:  # the checkout may be closed to others, and conda's files know their own path
        create(work / "env", "--offline", "--clone", str(prefix))
        prefix = work / "env"
    for name in ("postgres", "opensearch"):
        if not (prefix / "bin" / name).exists():
            sys.exit(f"{name} is missing. Delete {HOME} and run this again.")
    return prefix


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(command: list[Any], work: Path, **variables: Any) -> Iterator[Process]:
    """A process under the servers' account, with its output in the log, stopped on leaving."""
    environment = {"PATH": os.defpath, "HOME": str(work), "LANG": "C"} | variables
    with (work / "log").open("ab") as log:
        process = subprocess.Popen(
            command, cwd=work, env=environment, stdout=log, stderr=log, process_group=0, **ACCOUNT
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(20)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def postgres(prefix: Path, work: Path, port: int) -> AbstractContextManager[Process]:
    data = work / "postgres"
    setup = [prefix / "bin/initdb", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "-N"]
    with running(setup, work) as initdb:
        initdb.wait()
    options = ["-D", data, "-h", HOST, "-p", str(port), "-k", "", "-F"]
    return running([prefix / "bin/postgres", *options], work)


def opensearch(prefix: Path, work: Path, port: int) -> AbstractContextManager[Process]:
    home, config = prefix / "libexec/opensearch", work / "config"
    (home / "plugins").mkdir(exist_ok=True)
    config.mkdir()
    shutil.copy(home / "config/log4j2.properties", config)
    # The stock JVM options log into the installation, which this account may not write to.
    stock = (home / "config/jvm.options").read_text().splitlines()
    (config / "jvm.options").write_text("\n".join(line for line in stock if "logs/" not in line))
    (config / "opensearch.yml").write_text(
        f"network.host: {HOST}\nhttp.port: {port}\ntransport.port: {free_port()}\n"
        f"path.data: {work}/opensearch\npath.logs: {work}/logs\ndiscovery.type: single-node\n"
        "cluster.routing.allocation.disk.threshold_enabled: false\n"
        "script.disable_max_compilations_rate: true\n"  # each random setting is a new script
    )
    if AS_ROOT:
        os.chown(config, NOBODY, NOBODY)
    return running(
        [home / "bin/opensearch"],
        work,
        OPENSEARCH_JAVA_HOME=prefix / "lib/jvm",
        OPENSEARCH_PATH_CONF=config,
        OPENSEARCH_TMPDIR=work,
        OPENSEARCH_JAVA_OPTS="-Xms512m -Xmx512m -XX:TieredStopAtLevel=1"
        " -Dopensearch.experimental.feature.telemetry.enabled=false",
    )


def answering(prefix: Path, postgres_port: int, opensearch_port: int) -> bool:
    with suppress(OSError):
        connection = HTTPConnection(HOST, opensearch_port, timeout=60)
        connection.request("GET", "/_cluster/health?wait_for_status=yellow")
        probe = [f"{prefix}/bin/pg_isready", "-q", "-h", HOST, "-p", str(postgres_port)]
        return connection.getresponse().status == 200 and not subprocess.call(probe)
    return False


@contextmanager
def servers() -> Iterator[dict[str, str]]:
    """Both servers, running. Gives the environment variables that tell the tests where."""
    os.umask(0o022)
    with ExitStack() as stack:
        work = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="freshness-")))
        prefix = install(work)
        if AS_ROOT:
            os.chown(work, NOBODY, NOBODY)
        ports = free_port(), free_port()
        processes = [
            stack.enter_context(start(prefix, work, port))
            for start, port in zip((postgres, opensearch), ports, strict=True)
        ]
        deadline = time.monotonic() + START_SECONDS
        while not answering(prefix, *ports):
            if time.monotonic() > deadline or any(p.poll() is not None for p in processes):
                sys.exit(f"A server did not start:\n{(work / 'log').read_text()[-4000:]}")
            time.sleep(0.5)
        yield {"FRESHNESS_POSTGRES_PORT": str(ports[0]), "FRESHNESS_OPENSEARCH_PORT": str(ports[1])}


def main() -> int:
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda number, _: sys.exit(128 + number))
    with servers() as addresses:
        command = [sys.executable, "-m", "pytest", "-m", "server", *sys.argv[1:]]
        return subprocess.call(command, cwd=ROOT, env=os.environ | addresses)


if __name__ == "__main__":
    sys.exit(main())
