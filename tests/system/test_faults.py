"""Whatever dies, freezes or fills up, each accepted job and submission gets exactly one result."""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime

import httpx
import numpy as np
import psutil
import pytest

from serving import WORKER, alive, bootstrap, eventually
from support.school import RIGHT, code
from system.holding import holding_back, release
from wilks_stan.toolchain import cmdstan_toolchain
from wilks_store.broker import Broker
from wilks_store.callers import LOCAL
from wilks_store.database import connect, migrate
from wilks_store.jobs import JobStore, Order
from wilks_store.settings import Settings
from wilks_store.tables import jobs
from wilks_worker import watchdog
from wilks_worker.slots import shared_slots

MEAN = {"data": {"columns": {"y": [1, 2, 6]}}, "model": "y ~ 1"}
LATER = {"Prefer": "respond-async"}
REPLICATES = 8000


def pool_process(server):
    return eventually(server.busy_processes)[0]


def kill_everything(server):
    server.kill()
    server.launch("serve", "--port", server.url.rpartition(":")[2])


def freeze(processes):
    for process in processes:
        process.suspend()
    eventually(lambda: not alive(processes))


FAULTS = {
    "pool process": lambda server: pool_process(server).kill(),
    "worker": lambda server: server.line_of(WORKER)[1].kill(),
    "celery": lambda server: server.line_of(WORKER)[2].kill(),
    "redis": lambda server: server.line_of("redis-server")[1].kill(),
    "gateway": lambda server: server.line_of("wilks_service.api.gateway")[1].kill(),
    "everything": kill_everything,
    "frozen worker": lambda server: freeze(server.line_of(WORKER)),
    "frozen redis": lambda server: server.line_of("redis-server")[1].suspend(),
}


@pytest.fixture(scope="module")
def assignment(fragile):
    return fragile.own_course.assign()


def is_ready(server):
    with suppress(httpx.TransportError):
        return server.client.get("/readyz").is_success


def accept_quick_work(server, assignment):
    """The paths of a job and of a submission."""
    student = server.own_course.member(f"student-{len(server.client.get('/v1/students').json())}")
    submission = student.post(f"{assignment}/submissions", json={"answers": RIGHT}, headers=LATER)
    return server.start("fits", MEAN), submission.headers["Location"]


def accept_work(server, assignment):
    """The paths of a job that is running, and of a job and a submission that wait."""
    running = server.start("comparisons", bootstrap(REPLICATES))
    server.job_when(running, "running")
    with holding_back(server):
        return running, *accept_quick_work(server, assignment)


def finished_quick_work(server, paths):
    quick, graded = (server.job_when(path, "succeeded", "failed") for path in paths)
    assert (quick["result"]["n"], graded["score"], graded["attempt"]) == (3, 3, 1)
    return quick, graded


def assert_finished_once(server, paths):
    slow = server.job_when(paths[0], "succeeded", "failed")
    test = slow["result"]["tests"][0]
    assert test["replicates"] + test["failed"] == REPLICATES
    release(server)
    for job in (slow, *finished_quick_work(server, paths[1:])):
        assert len(eventually(lambda job=job: server.events("job", job=job["id"], outcome="succeeded"))) == 1


@pytest.mark.parametrize("fault", FAULTS)
def test_accepted_work_finishes_once(fragile, assignment, fault):
    paths, under_way = accept_work(fragile, assignment), accept_quick_work(fragile, assignment)
    struck = time.time()
    FAULTS[fault](fragile)
    eventually(lambda: is_ready(fragile))
    assert fragile.result("fits", **MEAN, level=0.5 + len(fault) / 100)["n"] == 3
    ready = time.time()
    assert_finished_once(fragile, paths)
    # The fault can strike one of these between its commit and its line in the log.
    for job in finished_quick_work(fragile, under_way):
        assert len(fragile.events("job", job=job["id"], outcome="succeeded")) <= 1
    resumed = (fragile.client.get(path).json()["started_at"] for path in (paths[0], under_way[0]))
    starts = [datetime.fromisoformat(start).timestamp() for start in resumed]
    print(f"Work resumed in {max(ready, *starts) - struck:.1f} s.")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit a process that is running.")
def test_a_full_disk_refuses_new_work_and_keeps_the_old(fragile, assignment):
    paths = accept_work(fragile, assignment)
    writers = [*fragile.line_of(WORKER), *fragile.line_of("wilks_service.api.gateway")]
    for process in writers:
        process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
    try:
        for reply in [
            fragile.client.post("/v1/fits", json=MEAN | {"level": 0.77}),
            fragile.client.post("/v1/datasets", content="never_stored\n1\n"),
            fragile.client.post("/v1/datasets", files={"file": "x\n" + "1\n" * 10**6}),
            fragile.client.post(f"{assignment}/submissions", json={"answers": RIGHT}),
        ]:
            assert (*code(reply), reply.headers.get("Retry-After")) == (503, "storage_unavailable", "5")
        # Once its process sleeps, it holds a result that it cannot store.
        eventually(lambda: not fragile.busy_processes())
        assert fragile.client.get(paths[0]).json()["status"] == "running"
    finally:
        for process in alive(writers):
            process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
    assert_finished_once(fragile, paths)


def test_a_job_that_keeps_killing_its_worker_fails_alone(fragile):
    deadly, started = fragile.start("comparisons", bootstrap()), [None]
    fragile.job_when(deadly, "running")
    harmless = fragile.start("fits", MEAN)
    fragile.job_when(harmless, "succeeded")
    for _ in range(3):
        eventually(lambda: fragile.client.get(deadly).json()["started_at"] != started[-1])
        started.append(fragile.client.get(deadly).json()["started_at"])
        pool_process(fragile).kill()
    assert fragile.job_when(deadly, "failed")["error"]["code"] == "worker_lost"
    assert fragile.job_when(harmless, "succeeded", "failed")["result"]["n"] == 3


def test_a_job_that_passes_its_memory_limit_fails_alone(fragile):
    columns = {"y": [row % 7 for row in range(90_000)], "x": [row % 1009 for row in range(90_000)]}
    thousand_columns = "y ~ (" + " + ".join(f"sin({j + 1} * x)" for j in range(44)) + ")^2"
    greedy = fragile.start("fits", {"data": {"columns": columns}, "model": thousand_columns})
    harmless = fragile.start("fits", MEAN)
    error = fragile.job_when(greedy, "failed", "succeeded")["error"]
    assert error["code"] == "memory_limit" and "700 MB" in error["detail"]
    assert fragile.job_when(harmless, "succeeded", "failed")["result"]["n"] == 3


def test_the_memory_limit_is_for_all_of_a_jobs_chains_together(fragile):
    cmdstan_toolchain(Settings().cache).own_program()
    rng = np.random.default_rng(0)
    rows = "".join(f"{x:.4f},{y}\n" for x, y in zip(rng.uniform(1, 9, 400_000), rng.poisson(5, 400_000), strict=True))
    data = fragile.client.post("/v1/datasets", content=f"x,y\n{rows}").json()["id"]
    path = fragile.start("posteriors", {"data": data, "model": "y ~ dpois(a * x^b + c * x / (d + x))"})
    largest, chains = 0, set()
    while (job := fragile.client.get(path).json())["finished_at"] is None:
        for process in fragile.descendants():
            with suppress(psutil.Error):
                largest = max(largest, process.memory_info().rss)
                chains |= {process} if "method=sample" in process.cmdline() else set()
        time.sleep(0.05)
    assert (job["error"]["code"], len(chains) > 1, largest < 700e6) == ("memory_limit", True, True)
    eventually(lambda: not alive(chains))


def test_waits_for_a_frozen_redis_do_not_add_up(tmp_path):
    with socket.socket(socket.AF_UNIX) as silent:
        silent.bind(str(tmp_path / "r"))
        silent.listen()
        broker = Broker(f"unix://{tmp_path}/r")
        assert broker.waiting("quick") is None
        broker.send("job", "quick", 0)
        broker.announce_finished("job")
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_code_that_holds_the_gil_keeps_its_lease_until_its_time_is_up(tmp_path, monkeypatch):
    migrate(engine := connect(tmp_path))
    (store := JobStore(engine)).add(Order("job", LOCAL, "fits", "{}", "fingerprint"), share=False)
    [slot], claim = shared_slots(1), store.claim("job", "long")
    first_lease = store.rows(jobs.select())[0].due_at
    program = "import signal; signal.signal(signal.SIGALRM, exit); print(flush=True); sum(range(10**12))"
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as stuck:
        stuck.stdout.readline()
        slot.pid = stuck.pid
        slot.begin(claim, helping=False)
        slot.earlier_cpu_seconds = 0
        monkeypatch.setattr(watchdog, "_GRACE_SECONDS", 0.2)
        settings, broker = Settings(home=tmp_path, time_limit=1.5), Broker(f"unix://{tmp_path}/no-redis")
        watcher = watchdog.Watchdog(settings, broker, "long", {"long": [slot]})
        eventually(lambda: watcher.check_jobs() or stuck.poll())
        ending = stuck.poll()
        stuck.kill()
    [job] = store.rows(jobs.select())
    assert (ending, job.due_at > first_lease, "time_limit" in job.error) == (-9, True, True)
