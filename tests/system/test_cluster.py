"""Gateways and workers that share PostgreSQL and Redis, and no disk. The last test kills a worker."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from serving import bootstrap, eventually
from support.school import FIR, RIGHT, code, gradebook, homework, question, submit, wilks
from wilks_store.callers import LOCAL
from wilks_store.database import connect, migrate
from wilks_store.jobs import JobStore, Order
from wilks_store.scores import ScoreStore
from wilks_store.tables import metadata

MEAN = {"data": {"columns": {"y": [1, 2, 6]}}, "model": "y ~ 1"}
ON_FIR = {"data": {"example": "fir"}, "seed": 7}
SQUARES = " + ".join(f"I(x{n}^2)" for n in range(6))
WIDE = {f"x{n}": [(row * (n + 3) ** 2 % 101) / 50 for row in range(400)] for n in range(10)}
LARGE = {
    "bootstraps": ON_FIR | {"model": FIR, "replicates": 20_000},
    "simulations": ON_FIR
    | {"truth": "cones ~ dnbinom(mu = 0.3 * dbh^2.3, size = 1.5)", "models": [FIR], "replicates": 20_000},
    "subsets": {
        "data": {"columns": WIDE | {"y": [row * row % 11 for row in range(400)]}},
        "model": {"formula": f"y ~ . + {SQUARES}", "family": "poisson"},
    },
}


def last(path):
    return path.rpartition("/")[2]


def test_the_migrations_build_the_declared_tables(cluster):
    with connect(cluster.database_url).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_course_is_the_same_at_each_gateway(cluster):
    first, second = (gateway.client for gateway in cluster.gateways)
    dataset = first.post("/v1/datasets", content="y\n1\n2\n6\n").json()["id"]
    assert second.post("/v1/fits", json=MEAN | {"data": dataset}).json()["result"]["n"] == 3
    path, student = cluster.course.assign(homework(attempts=1)), cluster.course.member("ada")
    elsewhere = cluster.gateways[1].holding(student.headers["Authorization"].split()[1])
    retry = {"json": {"answers": RIGHT}, "headers": {"Idempotency-Key": "once"}}
    graded = student.post(f"{path}/submissions", **retry).json()
    assert graded["score"] == 3 and elsewhere.post(f"{path}/submissions", **retry).json() == graded
    assert code(elsewhere.post(f"{path}/submissions", json={"answers": {"aic": 1}})) == (409, "no_attempts_left")
    assert second.get(f"{path}/gradebook").text.splitlines()[1].startswith("ada,,,3")
    assert first.delete("/v1/students/ada").status_code == 204
    assert (second.get(f"{path}/submissions").json(), elsewhere.get("/v1/me").status_code) == ([], 401)
    assert not [file for part in (*cluster.gateways, *cluster.workers) for file in part.home.glob("*.sqlite")]


def test_a_regrade_misses_no_work_that_comes_in_at_either_gateway(cluster):
    path = cluster.course.assign(questions=[question("aic", "bic")])
    clients = [gateway.client for gateway in cluster.gateways]

    def step(number):
        if number == 6:
            clients[0].patch(path, json={"questions": [question("aic", "aic")]}).raise_for_status()
        submit(clients[number % 2], path, {"aic": RIGHT["aic"]}, student=f"regraded-{number}").raise_for_status()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(step, range(20)))
    assert [row["score"] for name, row in gradebook(cluster.course, path).items() if "regraded" in name] == ["1.0"] * 20


def test_text_that_postgresql_cannot_hold_is_refused(cluster):
    assert code(cluster.gateways[0].client.post("/v1/fits", json=MEAN | {"data": "\0"})) == (422, "invalid_request")


def test_leases_ignore_the_clock_of_a_host(cluster, monkeypatch):
    migrate(engine := connect(cluster.postgresql.new_database()))
    jobs, scores, now = JobStore(engine), ScoreStore(engine), time.time()
    monkeypatch.setattr(time, "time", lambda: now - 3600)
    jobs.add(Order("job", LOCAL, "fits", "{}", "fingerprint"), share=False)
    scores.link(LOCAL, "assignment", "platform", "column", "user")
    claim, [score] = jobs.claim("job", "quick"), scores.claim(5)
    monkeypatch.setattr(time, "time", lambda: now + 3600)
    jobs.reap()
    assert jobs.succeed(claim, "{}") and scores.claim(5) == []
    scores.settle(score, "delivered")
    assert scores.deliveries("assignment")[0].status == "delivered"


@pytest.mark.parametrize("analysis", LARGE)
def test_a_seed_gives_the_same_answer_on_one_worker_and_on_two(cluster, fragile, analysis):
    gateway = cluster.gateways[0]
    alone = fragile.result(analysis, **LARGE[analysis])

    def helped():
        """A job of under a second can end before another worker answers its call for help."""
        spread = gateway.job_when(gateway.start(analysis, LARGE[analysis]), "succeeded", "failed")
        assert spread["result"] == alone
        return any(event["by_others"] for event in cluster.events("spread", job=spread["id"]))

    eventually(helped)


def test_a_drawn_seed_is_that_of_every_part(cluster, fragile):
    drawn = cluster.gateways[0].result("bootstraps", **LARGE["bootstraps"] | {"seed": None})
    assert fragile.result("bootstraps", **LARGE["bootstraps"] | {"seed": drawn["seed"]}) == drawn


def test_a_helper_makes_way_for_other_jobs(cluster):
    gateway = cluster.gateways[0]
    long = gateway.start("bootstraps", LARGE["bootstraps"] | {"replicates": 100_000})
    eventually(lambda: all(worker.busy_processes() for worker in cluster.workers))
    assert gateway.result("fits", **MEAN)["n"] == 3
    assert gateway.client.delete(long).json()["status"] == "cancelled"


def test_the_options_of_a_postgresql_url_hold(cluster):
    url = f"{cluster.database_url}?options=-c%20statement_timeout%3D7s&application_name=ours"
    with connect(url).connect() as connection:
        names = ("statement_timeout", "application_name", "idle_in_transaction_session_timeout")
        assert [connection.exec_driver_sql(f"SHOW {name}").scalar() for name in names] == ["7s", "ours", "10s"]


def test_one_of_several_keys_made_at_once_gets_the_name(cluster):
    clients = [gateway.client for gateway in cluster.gateways] * 4
    with ThreadPoolExecutor(8) as pool:
        asked = [{"name": name} for name in ("Eve", "eve", "EVE", "eve") * 2]
        replies = pool.map(lambda client, body: client.post("/v1/keys", json=body), clients, asked)
        assert sorted(reply.status_code for reply in replies) == [201] + [409] * 7


def test_a_shared_result_outlives_its_first_job_on_postgresql(cluster):
    client = cluster.gateways[0].client
    first, second = (client.post("/v1/fits", json=MEAN | {"level": 0.61}) for _ in range(2))
    assert client.delete(first.headers["Location"]).status_code == 204
    assert client.get(second.headers["Location"]).json()["result"] == first.json()["result"]


def test_a_backup_moves_between_postgresql_and_sqlite(cluster, tmp_path):
    cluster.course.member("grace").post(f"{cluster.course.assign()}/submissions", json={"answers": RIGHT})
    counts, target = cluster.gateways[0].wilks("backup", tmp_path / "first"), cluster.postgresql.new_database()
    assert wilks("restore", tmp_path / "first", home=tmp_path / "sqlite") == counts
    wilks("backup", tmp_path / "second", home=tmp_path / "sqlite")
    wilks("restore", tmp_path / "second", home=tmp_path / "other", database_url=target)
    original, restored = JobStore(connect(cluster.database_url)), JobStore(connect(target))
    for table in metadata.sorted_tables:
        assert set(restored.rows(table.select())) == set(original.rows(table.select()))


def test_work_outlasts_a_crash_of_postgresql(cluster):
    gateway = cluster.gateways[0]
    running = gateway.start("comparisons", bootstrap(4000))
    gateway.job_when(running, "running")
    cluster.postgresql.crash()
    try:
        assert code(gateway.client.post("/v1/fits", json=MEAN)) == (503, "storage_unavailable")
        assert [gateway.client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
        eventually(lambda: any(worker.logged("A job is waiting") for worker in cluster.workers))
    finally:
        cluster.postgresql.start()
    assert gateway.job_when(running, "succeeded", "failed")["result"]["tests"]


def test_one_worker_and_one_gateway_finish_the_work_of_those_that_were_killed(cluster):
    doomed, survivor = cluster.gateways
    paths = [doomed.start("comparisons", bootstrap(12_000))]
    lost = eventually(lambda: [worker for worker in cluster.workers if worker.busy_processes()])[0]
    lost.kill()
    paths += [doomed.start("fits", MEAN) for _ in range(10)]
    doomed.kill()
    assert {survivor.job_when(path, "succeeded", "failed")["status"] for path in paths} == {"succeeded"}
    events = [eventually(lambda p=path: cluster.events("job", job=last(p), outcome="succeeded")) for path in paths]
    assert [event["attempt"] for [event] in events] == [2] + [1] * 10
