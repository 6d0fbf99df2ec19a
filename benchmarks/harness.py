"""What the benchmarks share: a server of their own, R, and a way of timing."""

import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import psutil

from wilks_stan.conda import environment
from wilks_stan.toolchain import cmdstan_toolchain
from wilks_store.settings import Settings

HERE = Path(__file__).parent
EXAMPLES = HERE.parent / "examples"
WILKS = Path(sys.executable).with_name("wilks")
R_PACKAGES = [
    *("r-base 4.5.*", "r-bbmle", "r-glmnet", "r-mumin", "r-lme4", "r-glmmtmb", "r-jsonlite"),
    *("r-pscl", "r-ordinal", "r-survival", "r-unmarked", "r-car", "r-emmeans", "r-lmertest", "r-curl", "r-png"),
]


class Server:
    def __init__(self, process, port):
        self.process, self.port = process, port

    def call(self, method, path, body=None, key=None, wait=600):
        """One whole round trip, on a new connection, computed afresh."""
        connection = HTTPConnection("127.0.0.1", self.port)
        payload = body if body is None or isinstance(body, bytes) else json.dumps(body)
        headers = {"Cache-Control": "no-cache", "Prefer": f"wait={wait}"}
        connection.request(
            method, f"/v1/{path}", payload, headers | ({"Authorization": f"Bearer {key}"} if key else {})
        )
        reply = connection.getresponse()
        answer = json.load(reply) if "json" in reply.headers.get("Content-Type", "") else reply.read()
        connection.close()
        assert reply.status < 300, answer
        return answer

    def post(self, path, body, key=None):
        answer = self.call("POST", path, body, key)
        return answer.get("result", answer)

    def upload(self, file):
        return self.post("datasets", Path(file).read_bytes())["id"]

    def start_stan(self):
        """A server starts Stan's worker with the first job that needs it."""
        self.post("posteriors", {"data": {"example": "horse"}, "model": "deaths ~ dpois(l)"})

    def cpu_seconds(self):
        """Of all its processes so far, with those of Stan that have ended."""
        top = psutil.Process(self.process.pid)
        times = (p.as_dict(["cpu_times"], ())["cpu_times"] for p in (top, *top.children(True)))
        return sum(sum(each[:4]) for each in times)

    def wait_until_idle(self):
        """A server that has just started is still checking its Stan program."""
        before = -1.0
        while (now := self.cpu_seconds()) > before + 0.05:
            before = now
            time.sleep(0.3)

    def peak_worker_megabytes(self, afresh=False):
        """The largest resident size that any pool process has had (Linux only). `afresh` starts the count again."""
        everything = psutil.Process(self.process.pid).children(True)
        pool = [
            Path(f"/proc/{p.pid}") for p in everything if "wilks_worker.pool" in p.as_dict(["cmdline"], [])["cmdline"]
        ]
        peaks = [re.search(r"VmHWM:\s*(\d+)", (folder / "status").read_text())[1] for folder in pool]
        for folder in pool if afresh else ():
            (folder / "clear_refs").write_text("5")
        return max(map(int, peaks)) / 1000


class Usage(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def command(home, *arguments):
    """What one run of `wilks` takes."""
    start, variables = time.perf_counter(), os.environ | {"WILKS_HOME": str(home)}
    process = subprocess.Popen([WILKS, *map(str, arguments)], env=variables, stdout=subprocess.DEVNULL)
    _, process.returncode, used = os.wait4(process.pid, 0)
    assert process.returncode == 0
    return Usage(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1000)


@contextmanager
def server():
    cmdstan_toolchain(Settings().cache).own_program()  # Or the server would be building it while it is timed.
    with tempfile.TemporaryDirectory() as home:
        serving = [WILKS, "serve", "--port", "0"]
        process = subprocess.Popen(serving, env=os.environ | {"WILKS_HOME": home}, stderr=subprocess.PIPE, text=True)
        try:
            port = next(int(found[1]) for line in process.stderr if (found := re.search(r"ready at .*:(\d+)", line)))
            (wilks := Server(process, port)).wait_until_idle()
            yield wilks
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()


def r_variables():
    """Those under which R is found. It is installed into the cache on first use."""
    programs = environment(Settings().cache, "r", R_PACKAGES) / "bin"
    return os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}


def in_r(script, *arguments):
    """Runs a script of `peers/`, which prints JSON."""
    running = ["Rscript", HERE / "peers" / script, *map(str, arguments)]
    done = subprocess.run(running, env=r_variables(), cwd=HERE / "peers", stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def once(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def timed(work, repeats):
    """The median seconds after two calls to warm up, and the last result."""
    earlier = [once(work)[0] for _ in range(repeats + 1)]
    seconds, result = once(work)
    return statistics.median([*earlier[2:], seconds]), result
