"""Opens the database and brings its tables up to date."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

FILE_NAME = "wilks.sqlite"
OUTAGES = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError)
"""What a statement raises when the disk is full or the database is away."""
_MIGRATION_LOCK = 1938
_COMMON: dict[str, Any] = {"isolation_level": "AUTOCOMMIT", "hide_parameters": True}
"""A statement's parameters are students' data, and stay out of the log."""


def connect(where: Path | str, *, durable: bool = True) -> sa.Engine:
    """SQLite in a home, or PostgreSQL at a URL. Each statement commits on its own.

    It is on the disk before it returns. Unless `durable`, SQLite leaves that to the next statement that is.
    """
    if isinstance(where, str):
        return _postgresql(where)
    where.mkdir(mode=0o700, parents=True, exist_ok=True)
    url = sa.URL.create("sqlite", database=str(where / FILE_NAME))
    engine = sa.create_engine(url, connect_args={"timeout": 60}, max_overflow=-1, pool_reset_on_return=None, **_COMMON)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = {'FULL' if durable else 'NORMAL'};")

    return engine


def _postgresql(url: str) -> sa.Engine:
    # A host that freezes inside a transaction must not keep its locks, nor one that vanishes its callers.
    options = {
        "options": "-c idle_in_transaction_session_timeout=10s",
        "connect_timeout": 5,
        "tcp_user_timeout": 10_000,
    }
    address = sa.make_url(url).set(drivername="postgresql+psycopg")
    return sa.create_engine(address, connect_args=options, pool_size=10, max_overflow=5, pool_pre_ping=True, **_COMMON)


def outage_cause(error: Exception) -> str:
    """The driver's own words, without the statement."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def migrate(engine: sa.Engine) -> None:
    from alembic import command, config

    settings = config.Config()
    settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    # All or nothing, so that a stop half way leaves a home that still opens.
    with transaction(engine) as connection:
        if engine.dialect.name == "postgresql":
            # Hosts that start together take turns.
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        settings.attributes["connection"] = connection
        command.upgrade(settings, "head")


@contextmanager
def transaction(engine: sa.Engine) -> Iterator[sa.Connection]:
    """For statements that must take effect together."""
    with engine.connect() as connection:
        # SQLite would otherwise take its lock at the first write, and fail if another writer came in between.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if engine.dialect.name == "sqlite" else "BEGIN")
        try:
            yield connection
            connection.exec_driver_sql("COMMIT")
        except BaseException:
            # A full disk or a lost connection has rolled it back already.
            with suppress(sa.exc.SQLAlchemyError):
                connection.exec_driver_sql("ROLLBACK")
            raise


class Store:
    """Runs single statements."""

    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine

    def rows(self, query: sa.Executable, values: dict[str, Any] | None = None) -> Sequence[Any]:
        with self.engine.connect() as connection:
            return connection.execute(query, values).all()

    def changed(self, statement: sa.Executable, values: dict[str, Any] | None = None) -> bool:
        with self.engine.connect() as connection:
            return bool(connection.execute(statement, values).rowcount)

    def insert_new(self, table: sa.Table, /, **row: object) -> bool:
        """False if a row with its key is already there."""
        try:
            self.changed(table.insert(), row)
        except IntegrityError:
            return False
        return True

    def put(self, table: sa.Table, key: dict[str, str], /, **values: object) -> None:
        if not self.insert_new(table, **key, **values):
            self.changed(table.update().filter_by(**key).values(values))
