"""What macOS and Windows do differently, as far as Linux can show it."""

import json
import os
import shutil
import subprocess
import sys
import tomllib

import httpx
import pytest

from serving import ENVIRONMENT, ROOT, WILKS, WORKER, Command, alive, bootstrap, eventually
from support.cluster import free_port
from support.school import RIGHT, homework

MEAN = {"data": {"columns": {"y": [1, 2, 6]}}, "model": "y ~ 1"}
AS_ON_MACOS = """
import os, sys, time
from billiard import context

context._default_context._default_context = context._concrete_contexts["spawn"]
del os.fork

class Gate:
    "Holds each pool process back from loading the engine, until the test lets it."
    def find_spec(self, name, *_):
        while name == "wilks_worker.warm_up" and not os.path.exists(os.environ["GATE"] + ".open"):
            open(os.environ["GATE"] + ".reached", "w").close()
            time.sleep(0.05)

sys.meta_path.insert(0, Gate())
"""
AS_ON_WINDOWS = """
import builtins, os, platform, signal, types, warnings

platform.system = lambda: "Windows"
warnings.filterwarnings("error", category=EncodingWarning, module="wilks")
plain_import = builtins.__import__
ABSENT = {
    os: "fork killpg nice setpgid getpgid setsid geteuid getuid".split(),
    signal: "SIGALRM SIGHUP SIGKILL alarm".split(),
}

def importing(name, scope=None, *more, **options):
    "Libraries take their own paths on Windows, so only Wilks is kept from what is missing there."
    module = plain_import(name, scope, *more, **options)
    if not (scope or {}).get("__name__", "").startswith("wilks"):
        return module
    if name in ("resource", "fcntl", "pwd", "grp", "termios", "uvloop"):
        raise ModuleNotFoundError(name)
    if module in ABSENT:
        return types.SimpleNamespace(**{key: value for key, value in vars(module).items() if key not in ABSENT[module]})
    return module

builtins.__import__ = importing
"""


def customised(folder, source, **more):
    (folder / "sitecustomize.py").write_text(source)
    return {"PYTHONPATH": str(folder), **more}


def test_spawned_pools_are_ready_only_once_they_can_run_jobs(tmp_path):
    environment, port = customised(tmp_path, AS_ON_MACOS, GATE=str(tmp_path / "gate")), free_port()
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120)
    with Command(["serve", "--port", str(port)], tmp_path / "home", environment, workers=1) as server:
        eventually(lambda: server.logged("") and (tmp_path / "gate.reached").exists())
        waiting = client.post("/v1/fits", json=MEAN, headers={"Prefer": "respond-async"}).headers["Location"]
        assert (client.get("/readyz").status_code, server.logged("ready at")) == (503, None)
        (tmp_path / "gate.open").touch()
        eventually(lambda: client.get("/readyz").is_success, 240)
        assert eventually(lambda: client.get(waiting).json()["result"])["n"] == 3

        long = client.post("/v1/comparisons", json=bootstrap(), headers={"Prefer": "respond-async"}).headers["Location"]
        first = eventually(lambda: client.get(long).json()["progress"] and client.get(long).json())
        [process] = eventually(lambda: len(busy := server.busy_processes()) == 1 and busy)
        assert "--billiard-fork" in process.cmdline() and process.ppid() != server.line_of(WORKER)[1].pid
        process.kill()
        eventually(lambda: client.get(long).json()["started_at"] != first["started_at"])
        assert client.delete(long).json()["status"] == "cancelled"
        everything = server.descendants()
    eventually(lambda: not alive(everything))


@pytest.fixture
def on_windows(tmp_path):
    def run(*arguments, program=WILKS):
        environment = ENVIRONMENT | customised(tmp_path, AS_ON_WINDOWS, WILKS_HOME=str(tmp_path / "home"))
        environment |= {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"}
        return subprocess.run([program, *map(str, arguments)], env=environment, cwd=tmp_path, capture_output=True)

    return run


def test_the_commands_that_need_no_server_work_as_on_windows(on_windows, tmp_path):
    (tmp_path / "data.csv").write_text("Δx,y\n1,2\n2,3\n3,7\n4,8\n5,12\n", encoding="utf-8")
    (tmp_path / "assignment.json").write_text(json.dumps(homework()))
    (tmp_path / "answers.json").write_text(json.dumps(RIGHT))
    for arguments, expected in [
        (("compare", "data.csv", "y ~ 1", "y ~ `Δx`", "--format", "html"), "Δx"),
        (("grade", "assignment.json", "answers.json"), '"score": 3'),
        (("assignments", "bundle", "assignment.json"), "autograder.zip"),
    ]:
        done = on_windows(*arguments)
        assert expected in done.stdout.decode(), done.stderr.decode()


def test_the_python_client_computes_in_process_as_on_windows(on_windows):
    script = "import wilks; found = wilks.fit('cones ~ dbh', wilks.example('fir')); found.plot().svg; print(found.n)"
    done = on_windows("-c", script, program=sys.executable)
    assert done.stdout.strip() == b"242", done.stderr.decode()


def test_the_server_points_to_wsl_or_docker_on_windows(on_windows):
    done = on_windows("serve")
    assert done.returncode == 1 and b"WSL" in done.stderr and b"docker" in done.stderr


@pytest.mark.parametrize("system", ["x86_64-manylinux_2_28", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"])
def test_the_newest_python_that_is_allowed_has_wheels(system):
    """It is the one that uv takes on a machine that has none."""
    allowed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    newest = f"3.{int(allowed.rpartition('<3.')[2]) - 1}"
    options = ["--python-version", newest, "--python-platform", system, "--only-binary", ":all:", "--group", "dev"]
    command = [
        os.environ.get("UV") or shutil.which("uv"),
        "pip",
        "compile",
        "pyproject.toml",
        "--python",
        sys.executable,
    ]
    done = subprocess.run([*command, *options], cwd=ROOT, capture_output=True, text=True)
    assert "numba==" in done.stdout, done.stderr
