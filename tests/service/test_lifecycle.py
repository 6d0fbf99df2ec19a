"""Starting, stopping and recovering. These tests harm only servers of their own."""

import signal
from contextlib import suppress

import psutil
import pytest

from serving import Server, bootstrap, eventually

MEAN = {"data": {"columns": {"y": [1, 2, 6]}}, "model": "y ~ 1"}


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def line_of(server, program):
    """A program's guard, the program, and then any process that it has forked."""
    [guard] = [child for child in psutil.Process(server.process.pid).children() if program in " ".join(child.cmdline())]
    return [guard, *guard.children(recursive=True)]


@pytest.fixture(scope="module")
def fragile(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("fragile") / "home", workers=1) as server:
        yield server


def test_a_stop_leaves_nothing_behind_and_a_restart_loses_nothing(tmp_path):
    with Server(tmp_path / "home", workers=1) as first:
        dataset = first.client.post("/v1/datasets", content="y\n1\n2\n6\n").json()
        finished = first.client.post("/v1/fits", json=MEAN).json()
        slow = first.start("comparisons", bootstrap())
        first.job_when(slow, "running")
        waiting = first.start("fits", MEAN | {"data": dataset["id"]})
        processes = first.descendants()
    assert first.process.returncode == 0
    eventually(lambda: not alive(processes))
    assert len(first.log.read_text().splitlines()) == 1, first.log.read_text()

    with Server(tmp_path / "home", workers=1, time_limit=1) as second:
        assert second.client.get(f"/v1/jobs/{finished['id']}").json() == finished
        assert second.client.get(f"/v1/datasets/{dataset['id']}").json() == dataset
        assert second.job_when(waiting, "succeeded")["result"]["coefficients"][0]["estimate"] == pytest.approx(3)
        # It runs again, and this server's time limit ends it and frees the only worker.
        assert second.job_when(slow, "failed", "succeeded")["error"]["code"] == "time_limit"
        assert second.result("fits", **MEAN, level=0.9)["n"] == 3

        processes = second.descendants()
        second.process.send_signal(signal.SIGKILL)
        eventually(lambda: not alive(processes))


def test_cancelling_frees_the_worker_and_skips_a_queued_job(fragile):
    running = fragile.start("comparisons", bootstrap())
    fragile.job_when(running, "running")
    queued = fragile.start("comparisons", bootstrap())
    for path in (queued, running):
        fragile.client.delete(path)
    assert fragile.result("fits", **MEAN)["n"] == 3
    assert fragile.client.get(queued).json()["started_at"] is None
    assert fragile.client.get(running).json()["status"] == "cancelled"


@pytest.mark.parametrize(
    ("program", "depth"),
    [("wilks_worker.pool", 2), ("wilks_worker.pool", 1), ("redis-server", 1), ("wilks_service.gateway", 0)],
    ids=["pool process", "worker", "redis", "guard of the gateway"],
)
def test_jobs_finish_after_a_kill(fragile, program, depth):
    doomed = line_of(fragile, program)[depth:]
    running = fragile.start("comparisons", bootstrap(2000))
    fragile.job_when(running, "running")
    queued = fragile.start("fits", MEAN)
    doomed[0].kill()
    eventually(lambda: not alive(doomed))
    test = fragile.job_when(running, "succeeded", "failed")["result"]["tests"][0]
    assert test["replicates"] + test["failed"] == 2000
    assert fragile.job_when(queued, "succeeded", "failed")["result"]["n"] == 3
    eventually(lambda: fragile.client.get("/readyz").is_success)
