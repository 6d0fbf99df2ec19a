"""The SQL record, on a real SQLite file."""

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from wilks_schemas.problems import Refusal
from wilks_worker.sources import EXAMPLES, example_csv
from wilks_worker.store.database import connect, migrate
from wilks_worker.store.datasets import DatasetStore
from wilks_worker.store.jobs import MOST_ATTEMPTS, JobStore
from wilks_worker.store.tables import jobs, metadata


@pytest.fixture
def engine(tmp_path):
    engine = connect(tmp_path / "100% a home")
    migrate(engine)
    yield engine
    engine.dispose()


@pytest.fixture
def store(engine):
    store = JobStore(engine)
    store.add("job", "fits", "{}", "fingerprint", share=True)
    return store


def expire_leases(engine):
    with engine.connect() as connection:
        connection.execute(jobs.update().values(due_at=0))


def test_the_migrations_build_the_declared_tables(engine):
    migrate(engine)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, metadata) == []


def test_a_dataset_comes_back_exactly(engine, read):
    dataset, _ = DatasetStore(engine).add(read("x,g,z\n0.1,é,1\n,b,lost\n1e-300,,3\n"), None)
    x, g, z = DatasetStore(engine).load(dataset.id).table.columns.values()
    np.testing.assert_array_equal(x.values, [0.1, np.nan, 1e-300])
    np.testing.assert_array_equal(g.values, [1, 0, np.nan])
    assert g.levels == ("b", "é")
    assert (list(z.doubt.rows), z.doubt.value) == ([2], "lost")


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_read_cleanly(read, name):
    reading = read(example_csv(name))
    assert reading.table.rows == len(example_csv(name).splitlines()) - 1
    assert not reading.notices


def test_a_job_is_claimed_once(store):
    assert store.claim("job") is not None
    assert store.claim("job") is None


def test_a_cancelled_job_cannot_be_finished(store):
    claim = store.claim("job")
    assert store.cancel("job")
    assert not store.renew(claim, 0.5)
    assert not store.succeed(claim, "{}")
    assert store.get("job").summary.status == "cancelled"


def test_a_worker_that_lost_its_lease_cannot_finish_the_job(store, engine):
    first = store.claim("job")
    expire_leases(engine)
    store.reap()
    assert store.overdue() == [("job", "fits")]
    second = store.claim("job")
    assert not store.succeed(first, '"first"')
    assert store.succeed(second, '"second"')
    assert store.get("job").result == '"second"'


def test_a_job_that_keeps_losing_its_worker_fails(store, engine):
    for _ in range(MOST_ATTEMPTS):
        assert store.claim("job")
        expire_leases(engine)
        failed = store.reap()
    assert failed == ["job"]
    assert "worker_lost" in store.get("job").error


def test_failures_are_not_shared(store):
    store.fail(store.claim("job"), Refusal("time_limit", "Too slow.").problem)
    assert store.add("again", "fits", "{}", "fingerprint", share=True)
