"""Who goes first. Long jobs here would take minutes, so whatever finishes has gone ahead of them."""

import socket

import httpx
import pytest
import sqlalchemy as sa

from serving import bootstrap, eventually
from support.school import FIR, MODELS, RIGHT, homework, question
from system.holding import holding_back
from wilks_store.database import connect
from wilks_store.jobs import IN_PASSING, JobStore
from wilks_store.tables import jobs

COMPARISON = {"data": {"example": "fir"}, "models": MODELS}
SAMPLING = {
    "data": {"example": "fir"},
    "models": [{"name": f"m{n}", "formula": FIR} for n in range(40)],
    "draws": 20_000,
}
SINES = " + ".join(f"sin({n} * b * dbh)" for n in range(1, 161))
SLOW_MODEL = f"cones ~ dnorm(a + {SINES}, s)"
SLOW_FOLDS = {"data": {"example": "fir"}, "models": [SLOW_MODEL], "folds": 242}
AFRESH = {"Cache-Control": "no-cache", "Prefer": "wait=120"}


class Load:
    """Long jobs, which are cancelled at the end."""

    def __init__(self, server):
        self.server, self.store, self.owners = server, JobStore(connect(server.home)), {}

    def start(self, client, count=1, analysis="comparisons", request=None):
        paths = [self.server.start(analysis, request or bootstrap(), client) for _ in range(count)]
        self.owners |= dict.fromkeys(paths, client)
        return paths

    def states(self, paths):
        rows = {row.id: row for row in self.store.rows(sa.select(*jobs.c["id", "queue", "status"]))}
        return [(row.queue, row.status) for row in (rows[path.rpartition("/")[2]] for path in paths)]

    def settle(self, running):
        """Until no job is on its way to the long queue, and so many are running."""

        def settled():
            states = [state for state in self.states(self.owners) if state[1] != "cancelled"]
            return (
                all(queue in ("long", "stan") for queue, _ in states)
                and sum(s == "running" for _, s in states) == running
            )

        eventually(settled)

    def running(self, paths):
        return [status == "running" for _, status in self.states(paths)]

    def cancel(self, path):
        self.owners[path].delete(path).raise_for_status()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for path in reversed(self.owners):
            self.cancel(path)


def test_quick_work_goes_ahead_of_all_that_ten_callers_are_allowed(fragile):
    course = fragile.course()
    assignment, students = course.assign(), [course.member(f"student-{n}") for n in range(9)]
    with Load(fragile) as load:
        for student in students[:3]:
            load.start(student)
        for student in students[3:]:
            load.start(student, 1, "bayesian-comparisons", SAMPLING)
        load.start(course.instructor, 2)
        load.start(course.instructor, 30, "bayesian-comparisons", SAMPLING)
        report = students[0].post(f"{assignment}/submissions", json={"answers": RIGHT})
        compared = course.member("late").post("/v1/comparisons", json=COMPARISON, headers=AFRESH)
        assert (report.json()["score"], compared.json()["result"]["best"]) == (3, "no_wave")
        load.settle(running=5)
        eventually(lambda: (busy := fragile.busy_processes()) and {process.nice() for process in busy} == {10})
        assert {status for _, status in load.states(load.owners)} == {"queued", "running"}


def test_quick_work_goes_ahead_of_its_own_callers_long_jobs_on_a_server_without_keys(server):
    with Load(server) as load:
        # Nothing in this request shows that it is long.
        paths = load.start(server.client, 24, "cross-validations", SLOW_FOLDS)
        assert server.client.post("/v1/comparisons", json=COMPARISON, headers=AFRESH).status_code == 200
        assert ("quick", "queued") in load.states(paths)


@pytest.mark.parametrize(
    ("analysis", "request_", "processes"), [("comparisons", None, 3), ("bayesian-comparisons", SAMPLING, 2)]
)
def test_an_owner_with_several_processes_gives_one_up(fragile, analysis, request_, processes):
    course = fragile.course()
    with Load(fragile) as load:
        flood = load.start(course.instructor, processes + 1, analysis, request_)
        load.settle(running=processes)
        other = load.start(course.member(), 1, analysis, request_)
        load.settle(running=processes)
        eventually(lambda: load.running(other) == [True])
        assert sorted(status for _, status in load.states(flood)) == ["queued"] * 2 + ["running"] * (processes - 1)


def test_owners_take_turns_and_a_cancelled_job_is_skipped(fragile):
    course = fragile.course()
    with Load(fragile) as load:
        holding = [load.start(course.member(f"student-{n}"))[0] for n in range(3)]
        load.settle(running=3)
        skipped, *flood = load.start(course.instructor, 3)
        other = load.start(course.member("patient"))
        load.settle(running=3)
        started = course.instructor.get(skipped).json()["started_at"]
        load.cancel(skipped)
        for path in holding[:2]:
            load.cancel(path)
            load.settle(running=3)
        assert (sum(load.running(flood)), load.running(other)) == (1, [True])
        assert [status for _, status in load.states([skipped, *holding[:2]])] == ["cancelled"] * 3
        # Any start of it was in a pool for short work, before it was cancelled.
        assert course.instructor.get(skipped).json()["started_at"] == started


def test_slow_marking_and_plots_do_not_wait_for_long_jobs(fragile):
    course = fragile.course()
    path = course.assign(homework(questions=[question("model", "model", request={"model": "cones ~ dbh"})]))
    compared = course.instructor.post("/v1/comparisons", json=COMPARISON).headers["Location"]
    with Load(fragile) as load:
        for n in range(3):
            load.start(course.member(f"busy-{n}"))
        load.settle(running=3)
        answer = {"json": {"answers": {"model": SLOW_MODEL}}, "headers": {"Prefer": "respond-async"}}
        marked = [course.member(f"s{n}").post(f"{path}/submissions", **answer).headers["Location"] for n in range(3)]
        assert course.instructor.get(compared, params={"format": "html"}).text.count("<svg") == 6
        assert [fragile.job_when(own, "succeeded", client=course.instructor)["score"] for own in marked] == [0] * 3
        assert load.states(marked) == [("medium", "succeeded")] * 3 and all(load.running(load.owners))
    assert "Traceback" not in "".join(fragile.log.read_text().partition(marked[0][-32:])[1:])


def test_a_long_job_starts_once_on_an_idle_server(fragile):
    eventually(lambda: not fragile.busy_processes())
    job = fragile.job_when(fragile.start("comparisons", bootstrap(2000)), "succeeded")
    assert [event["attempt"] for event in eventually(lambda: fragile.events("job", job=job["id"]))] == [1]


def test_a_report_needs_no_slot_and_no_storage(fragile):
    student = fragile.course().member(storage_mb=0.02)
    path = student.post("/v1/comparisons", json=COMPARISON).headers["Location"]
    stored = student.get("/v1/me").json()["stored_mb"]
    with Load(fragile) as load:
        [long] = load.start(student)
        report = student.get(path, params={"format": "html"})
        assert (report.status_code, report.text.count("<svg"), "not drawn" in report.text) == (200, 6, False)
        assert len(student.get("/v1/jobs").json()) == 2
    student.delete(long)
    assert student.get("/v1/me").json()["stored_mb"] == stored
    assert not load.store.rows(sa.select(jobs.c.id).filter_by(fingerprint=IN_PASSING))


def test_an_abandoned_report_stops(fragile):
    path, store = (
        fragile.client.post("/v1/comparisons", json=COMPARISON).headers["Location"],
        JobStore(connect(fragile.home)),
    )
    its_jobs = sa.select(jobs.c.id).filter_by(fingerprint=IN_PASSING)
    with holding_back(fragile):
        with socket.create_connection(("127.0.0.1", httpx.URL(fragile.url).port)) as caller:
            key = fragile.own_course.key
            caller.sendall(
                f"GET {path}?format=html HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {key}\r\n\r\n".encode()
            )
            eventually(lambda: len(store.rows(its_jobs)) == 4)
        eventually(lambda: not store.rows(its_jobs))
    assert fragile.client.get(path, params={"format": "html"}).text.count("<svg") == 6


def test_only_a_submission_with_no_key_yet_waits_for_stan_and_it_can_be_cancelled(fragile):
    course = fragile.course()
    slow = question("mean", "coefficients[0].mean", "posteriors", {"model": "cones ~ 1", "draws": 100})
    path = course.assign(homework(questions=[slow], personal={"method": "resample"}, attempts=1))
    student, other, drawn = (course.member(f"student-{n}") for n in (1, 2, 3))
    drawn.get(f"{path}/data/data").raise_for_status()
    with Load(fragile) as load:
        for client in (other, course.instructor):
            load.start(client, 1, "bayesian-comparisons", SAMPLING)
        load.settle(running=2)
        asked = {"json": {"answers": {"mean": 40}}, "headers": {"Prefer": "respond-async"}}
        waiting = student.post(f"{path}/submissions", **asked).headers["Location"]
        assert other.delete(waiting).status_code == 404
        cancelled = student.delete(waiting).json()
        assert (cancelled["status"], cancelled["attempts_left"]) == ("cancelled", 1)
        assert student.delete(waiting).status_code == 409
        assert drawn.post(f"{path}/submissions", json={"answers": {"mean": 1}}).json()["status"] == "succeeded"
