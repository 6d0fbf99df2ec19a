"""A real `wilks serve`, with its own Redis and Celery workers, on a free loopback port."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

WILKS = str(Path(sys.executable).with_name("wilks"))
WORKER = "wilks_worker.pool quick"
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


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def variables(**settings):
    return {f"WILKS_{name.upper()}": str(value) for name, value in settings.items()}


class Command:
    """A `wilks` command that runs until it is stopped. `settings` are environment variables without their prefix."""

    def __init__(self, arguments, home, environment=None, **settings):
        self.environment = ENVIRONMENT | (environment or {})
        self.home, self.log, self.settings = home, home.with_suffix(".log"), {"home": home, **settings}
        self.log.write_text("")
        self.launch(*arguments)

    def launch(self, *arguments):
        with self.log.open("a") as log:
            environment = self.environment | variables(**self.settings)
            self.process = subprocess.Popen([WILKS, *arguments], env=environment, stdout=log, stderr=log)

    def logged(self, pattern):
        assert self.process.poll() is None, self.log.read_text()
        return re.search(pattern, self.log.read_text())

    def events(self, message, **fields):
        """The matching lines of a JSON log."""
        lines = [json.loads(line) for line in re.findall(r"^{.*}$", self.log.read_text(), re.MULTILINE)]
        return [line for line in lines if line.items() >= {"message": message, **fields}.items()]

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def line_of(self, program):
        """A program's guard, the program, and then the processes that it has forked, oldest first."""
        children = psutil.Process(self.process.pid).children()
        [main] = [child for child in children if program in " ".join(child.as_dict(["cmdline"], [])["cmdline"])]
        forked = sorted(alive(main.children(recursive=True)), key=lambda p: (p.create_time(), p.pid))
        return [psutil.Process(os.getpgid(main.pid)), main, *forked]

    def busy_processes(self):
        """Those of the pools, Stan's apart, that are computing."""
        pools = alive(process for consumer in self.line_of(WORKER)[1].children() for process in consumer.children())
        for process in pools:
            process.cpu_percent()
        time.sleep(0.2)
        return [process for process in alive(pools) if process.cpu_percent() > 10]

    def kill(self):
        """As a power cut would."""
        doomed = [psutil.Process(self.process.pid), *self.descendants()]
        for process in doomed:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        eventually(lambda: not alive(doomed))

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
        self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Server(Command):
    def __init__(self, home, command="serve", **settings):
        super().__init__([command, "--port", "0"], home, **settings)
        self.url = eventually(lambda: self.logged(r"ready at ([^\s\"]+)"), 300)[1]
        self.client = httpx.Client(base_url=self.url, timeout=240, trust_env=False)

    def result(self, analysis, **request):
        reply = self.client.post(f"/v1/{analysis}", json=request, headers={"Prefer": "wait=600"})
        assert reply.status_code == 200, reply.text
        return reply.json()["result"]

    def start(self, analysis, request, client=None):
        """Submits a job without waiting, and gives its path."""
        headers = {"Prefer": "respond-async", "Cache-Control": "no-cache"}
        reply = (client or self.client).post(f"/v1/{analysis}", json=request, headers=headers)
        assert reply.status_code == 202, reply.text
        return reply.headers["Location"]

    def job_when(self, path, *statuses, client=None):
        return eventually(lambda: (job := (client or self.client).get(path).json())["status"] in statuses and job, 120)

    def stop(self):
        self.client.close()
        super().stop()
