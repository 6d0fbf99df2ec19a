"""The SQL record, on a real SQLite file."""

from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from alembic import command, config
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, Table
from sqlalchemy.exc import IntegrityError

from wilks_readers.files import read_file
from wilks_schemas.datasets import ReadOptions
from wilks_schemas.problems import Refusal
from wilks_store import database
from wilks_store.callers import LOCAL
from wilks_store.course_tables import courses, keys, scores
from wilks_store.database import connect, migrate
from wilks_store.datasets import DatasetStore
from wilks_store.jobs import MOST_CRASHES, JobStore, Order
from wilks_store.quota import stored_mb
from wilks_store.scores import ScoreStore, rescore
from wilks_store.tables import jobs, metadata
from wilks_store.turns import TurnStore


@pytest.fixture
def engine(tmp_path):
    engine = connect(tmp_path / "100% a home")
    migrate(engine)
    yield engine
    engine.dispose()


@pytest.fixture
def store(engine):
    store = JobStore(engine)
    store.add(Order("job", LOCAL, "fits", "{}", "fingerprint"), share=True, most=1)
    return store


def expire_leases(engine):
    with engine.connect() as connection:
        connection.execute(jobs.update().values(due_at=0))


def test_the_migrations_build_the_declared_tables(engine):
    migrate(engine)
    with engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, metadata) == []


@contextmanager
def at_revision(engine, revision):
    settings = config.Config()
    settings.set_main_option("script_location", str(Path(database.__file__).with_name("migrations")))
    with engine.connect() as connection:
        settings.attributes["connection"] = connection
        command.upgrade(settings, revision)
        yield connection


def test_an_upgrade_notes_what_lmss_have_had_and_which_keys_launches_made(tmp_path):
    with at_revision(engine := connect(tmp_path), "0004") as connection:

        def add(name, /, **row):
            table = Table(name, MetaData(), autoload_with=connection)
            connection.execute(table.insert(), {c.name: 0 for c in table.c if not c.nullable} | row)

        add("assignments", id="a", counts="best")
        for number, score in enumerate([1, 3, 2]):
            add("jobs", id=f"s{number}", status="succeeded", result=f'{{"score": {score}}}', finished_at=number)
            add("submissions", id=f"s{number}", assignment="a", owner="o", number=number)
        for status, sent_at in [("delivered", 9), ("pending", 0.5), ("refused", None)]:
            add("scores", id=status, assignment="a", owner="o", status=status, sent_at=sent_at)
        for name in ("ada", "lms-0123456789abcdef"):
            add("keys", id=name, digest=name, name=name)
    migrate(engine)
    rows = JobStore(engine).rows
    sent = {row.id: (row.sent_submission, row.sent_score) for row in rows(scores.select())}
    assert sent == {"delivered": ("s1", 3), "pending": ("s0", 1), "refused": (None, None)}
    assert [row.from_launch for row in rows(keys.select().order_by("name"))] == [False, True]


def test_records_from_before_courses_go_to_the_local_user(tmp_path):
    with at_revision(engine := connect(tmp_path), "0001") as connection:
        row = {
            "id": "old",
            "analysis": "fits",
            "fingerprint": "f",
            "status": "succeeded",
            "request": "{}",
            "result": "1",
        }
        connection.execute(jobs.insert(), row | dict.fromkeys(["progress", "attempt", "due_at", "created_at"], 1))
    migrate(engine)
    assert JobStore(engine).get("old", LOCAL).result == "1"


def test_what_goes_with_a_result_is_committed_only_with_it(store):
    claim, addition = store.claim("job", "quick"), courses.insert().values(id="c", title="t")

    def adding(times):
        return lambda connection: [connection.execute(addition) for _ in range(times)]

    with pytest.raises(IntegrityError):
        store.succeed(claim, "1", also=adding(2))
    assert (store.get("job", LOCAL).result, store.rows(courses.select())) == (None, [])
    assert store.succeed(claim, "1", also=adding(1)) and not store.succeed(claim, "2", also=adding(1))


def test_a_dataset_comes_back_exactly(engine):
    dataset, _ = DatasetStore(engine).add(
        read_file("x,g,z\n0.1,é,1\n,b,lost\n1e-300,,3\n".encode(), ReadOptions()), None, LOCAL
    )
    x, g, z = DatasetStore(engine).load(dataset.id).table.columns.values()
    np.testing.assert_array_equal(x.values, [0.1, np.nan, 1e-300])
    np.testing.assert_array_equal(g.values, [1, 0, np.nan])
    assert g.levels == ("b", "é")
    assert (list(z.doubt.rows), z.doubt.value) == ([2], "lost")


def test_a_job_is_claimed_once(store):
    assert store.claim("job", "quick") is not None
    assert store.claim("job", "quick") is None


def test_a_cancelled_job_cannot_be_finished(store):
    claim = store.claim("job", "quick")
    assert store.cancel("job", LOCAL)
    assert not store.renew(claim, 0.5)
    assert not store.succeed(claim, "{}")
    assert store.get("job", LOCAL).summary.status == "cancelled"


def test_a_worker_that_lost_its_lease_cannot_finish_the_job(store, engine):
    first = store.claim("job", "quick")
    expire_leases(engine)
    store.reap()
    assert [(job.id, job.overdue) for job in TurnStore(engine).waiting()] == [("job", True)]
    second = store.claim("job", "quick")
    assert not store.succeed(first, '"first"')
    assert store.succeed(second, '"second"')
    assert store.get("job", LOCAL).result == '"second"'


def test_a_job_that_keeps_losing_its_worker_fails(store, engine):
    for _ in range(MOST_CRASHES):
        assert store.claim("job", "quick")
        expire_leases(engine)
        failed = store.reap()
    assert failed == ["job"]
    assert "worker_lost" in store.get("job", LOCAL).error


def test_a_job_that_is_put_back_has_not_crashed(store, engine):
    for _ in range(MOST_CRASHES):
        assert store.put_back(claim := store.claim("job", "long"), "long")
        assert not store.succeed(claim, "1") and store.claim("job", "quick") is None
    store.claim("job", "long")
    expire_leases(engine)
    assert store.reap() == []


def test_a_shared_result_lasts_until_its_last_job_goes(store):
    store.succeed(store.claim("job", "quick"), "1" * 1000, "draws")
    names = ["job", "second", "third", "fourth"]
    for name in names[1:]:
        assert not store.add(Order(name, LOCAL, "fits", "{}", "fingerprint"), share=True)
    for name in ("job", "second", "fourth", "third"):
        assert {(store.get(left, LOCAL).result, store.draws_of(left, LOCAL)) for left in names} == {
            ("1" * 1000, "draws")
        }
        assert stored_mb(store, LOCAL) == (1005 + 2 * len(names)) / 1e6
        assert store.delete(name, LOCAL)
        names.remove(name)


def test_the_files_are_private_in_a_folder_that_is_not(tmp_path):
    tmp_path.chmod(0o755)
    for _ in ("new", "left open by an earlier release"):
        migrate(connect(tmp_path))
        assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}
        for file in tmp_path.iterdir():
            file.chmod(0o644)


def test_a_reader_only_puts_off_the_emptying_of_the_log(store, engine):
    log = Path(f"{engine.url.database}-wal")
    with engine.connect() as reader:
        reader.exec_driver_sql("BEGIN")
        reader.execute(jobs.select()).all()
        store.delete("job", LOCAL)
        store.reclaim()
        assert log.stat().st_size
        reader.exec_driver_sql("ROLLBACK")
    store.finish_reclaiming()
    assert not log.stat().st_size


def test_failures_are_not_shared(store):
    store.fail(store.claim("job", "quick"), Refusal("time_limit", "Too slow.").problem)
    assert store.add(Order("again", LOCAL, "fits", "{}", "fingerprint"), share=True, most=1)


def test_a_score_has_one_sender_and_outlives_it(engine):
    queue = ScoreStore(engine)
    queue.link(LOCAL, "assignment", "platform", "column", "user")

    def end_lease():
        queue.changed(scores.update().values(leased_until=0))

    [lost] = queue.claim(5)
    assert queue.claim(5) == []
    end_lease()
    [overtaken] = queue.claim(5)
    queue.settle(lost, "delivered")
    queue.changed(rescore("assignment"))
    queue.settle(overtaken, "delivered")
    assert [found.status for found in queue.deliveries("assignment")] == ["pending"]
    end_lease()
    queue.settle(queue.claim(5)[0], "delivered")
    end_lease()
    assert (queue.claim(5), queue.deliveries("assignment")[0].status) == ([], "delivered")
