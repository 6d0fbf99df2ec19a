"""A real `wilks serve`, with its own Redis and Celery workers, on a free loopback port."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil

WILKS = str(Path(sys.executable).with_name("wilks"))
ROOT = Path(__file__).parent.parent
# Where bytecode is switched off, compiling the libraries again takes most of each start.
BYTECODE = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(ROOT / ".pytest_cache" / "bytecode")}
ENVIRONMENT = os.environ | (BYTECODE if sys.dont_write_bytecode else {})


def bootstrap(replicates=100_000):
    """A request that keeps a worker busy, for many seconds unless `replicates` is small."""
    full = "cones ~ dnbinom(mu = a * dbh^b, size = k)"
    models = [full, {"name": "by wave", "formula": full, "parameters": {"a": {"formula": "~ wave"}}}]
    return {"data": {"example": "fir"}, "models": models, "test_method": "bootstrap", "replicates": replicates}


def eventually(condition, seconds=60):
    """The first true value of `condition()`. The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.05)
    return value


class Server:
    """`settings` are environment variables without their WILKS_ prefix."""

    def __init__(self, home, **settings):
        self.home, self.log = home, home.with_suffix(".log")
        variables = {f"WILKS_{name.upper()}": str(value) for name, value in {"home": home, **settings}.items()}
        with self.log.open("w") as log:
            command = [WILKS, "serve", "--port", "0"]
            self.process = subprocess.Popen(command, env=ENVIRONMENT | variables, stdout=log, stderr=log)
        self.url = eventually(self._address, 300)
        self.client = httpx.Client(base_url=self.url, timeout=240, trust_env=False)

    def _address(self):
        assert self.process.poll() is None, self.log.read_text()
        found = re.search(r"ready at (\S+)", self.log.read_text())
        return found and found[1]

    def result(self, analysis, **request):
        reply = self.client.post(f"/v1/{analysis}", json=request, headers={"Prefer": "wait=600"})
        assert reply.status_code == 200, reply.text
        return reply.json()["result"]

    def start(self, analysis, request):
        """Submits a job without waiting, and gives its path."""
        headers = {"Prefer": "respond-async", "Cache-Control": "no-cache"}
        reply = self.client.post(f"/v1/{analysis}", json=request, headers=headers)
        assert reply.status_code == 202, reply.text
        return reply.headers["Location"]

    def job_when(self, path, *statuses):
        return eventually(lambda: (job := self.client.get(path).json())["status"] in statuses and job, 120)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        self.client.close()
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
        self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
