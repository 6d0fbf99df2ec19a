"""Starts Redis, the workers and the gateway, restarts any that dies, and stops them all together."""

import logging
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from wilks_worker import guard, toolchain
from wilks_worker.broker import Broker
from wilks_worker.settings import Settings
from wilks_worker.store.database import connect, migrate

_ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")
"""There is a worker process for each core, so threads within one would only compete."""
_KEEP_FREED_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**26), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
"""By default glibc returns each large temporary array to the system, and the next one pays for fresh pages."""
_SHORT_LIFE_SECONDS = 5.0
_MOST_SHORT_LIVES = 8

logger = logging.getLogger(__name__)


class CannotServe(Exception):
    pass


class _Child:
    def __init__(self, name: str, command: list[str], environment: dict[str, str], keep: tuple[int, ...] = ()) -> None:
        self.name, self._command, self._environment, self._keep = name, command, environment, keep
        self._short_lives = 0
        self._start()

    def _start(self) -> None:
        command = [sys.executable, "-I", "-S", guard.__file__, *self._command]
        self._guard = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,  # Faults go to stderr. Here Celery only announces its own shutdown.
            env=self._environment,
            pass_fds=self._keep,
            start_new_session=True,
        )
        self._started = time.monotonic()

    def revive(self) -> None:
        if self._guard.poll() is None:
            return
        self.release()
        self.wait()
        self._short_lives = self._short_lives + 1 if time.monotonic() - self._started < _SHORT_LIFE_SECONDS else 0
        if self._short_lives >= _MOST_SHORT_LIVES:
            raise CannotServe(f"The {self.name} keeps stopping. Its messages are above.")
        logger.warning("The %s stopped, and is being started again.", self.name)
        self._start()

    def release(self) -> None:
        assert self._guard.stdin is not None
        self._guard.stdin.close()

    def wait(self) -> None:
        self._guard.wait()
        # A guard that was itself killed has left its program running.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._guard.pid, signal.SIGKILL)


def serve(host: str, port: int, settings: Settings) -> None:
    """Runs until Ctrl-C or SIGTERM."""
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        _open_home(settings.home, stack)
        url, redis_command = (settings.broker_url, None) if settings.broker_url else _private_redis(settings, stack)
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: stopping.set())
        environment = {**_ONE_THREAD, **_KEEP_FREED_MEMORY, **os.environ, "WILKS_BROKER_URL": url}
        children: list[_Child] = []
        stack.callback(_stop, children)
        if redis_command:
            children.append(_Child("Redis server", redis_command, environment))
        python, descriptor = [sys.executable, "-P", "-m"], listener.fileno()
        children.append(_Child("worker", [*python, "wilks_worker.pool"], environment))
        children.append(
            _Child("gateway", [*python, "wilks_service.gateway", str(descriptor)], environment, (descriptor,))
        )
        broker, announced, has_stan = Broker(url), False, False
        setup = _Child("Stan set-up", ["nice", "-n", "19", *python, "wilks_worker.stan_setup"], environment)
        stack.callback(_stop, [setup])
        while not stopping.wait(0.1):
            for child in children:
                child.revive()
            # Most servers never see a Stan job, and need not hold a worker for one.
            if not has_stan and (has_stan := bool(broker.waiting("stan"))):
                children.append(_Child("Stan worker", [*python, "wilks_worker.pool", "stan"], environment))
            if not announced and (announced := broker.has_worker()):
                shown = f"[{host}]" if ":" in host else host
                logger.info("Wilks is ready at http://%s:%d (Ctrl-C stops it)", shown, listener.getsockname()[1])


def _stop(children: list[_Child]) -> None:
    """Redis is the first child, and goes last so that the others do not complain of losing it."""
    for group in (children[1:], children[:1]):
        for child in group:
            child.release()
        for child in group:
            child.wait()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise CannotServe(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Try another `--port`."
        ) from None


def _open_home(home: Path, stack: ExitStack) -> None:
    try:
        engine = connect(home)
        stack.enter_context(FileLock(home / "serve.lock", timeout=0))
    except Timeout:
        raise CannotServe(f"Another `wilks serve` is using {home}. Stop it, or set WILKS_HOME.") from None
    except OSError as error:
        raise CannotServe(f"Cannot use {home}: {error.strerror}. Set WILKS_HOME.") from None
    migrate(engine)
    engine.dispose()


def _private_redis(settings: Settings, stack: ExitStack) -> tuple[str, list[str]]:
    try:
        program = toolchain.redis_server(settings.cache)
    except Exception as error:
        hint = "Check the network, or set WILKS_BROKER_URL to a Redis that is running."
        raise CannotServe(f"Redis could not be installed: {error}\n{hint}") from None
    # Not in the home, whose path may be longer than a socket's can be.
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="wilks-", dir="/tmp"))
    path = f"{folder}/redis.sock"
    options = ["--port", "0", "--unixsocket", path, "--unixsocketperm", "700", "--save", "", "--dir", folder]
    return f"unix://{path}", [str(program), *options, "--logfile", f"{folder}/redis.log", "--loglevel", "warning"]
