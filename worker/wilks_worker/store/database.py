"""Opens the database in a home, and brings its tables up to date."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError

FILE_NAME = "wilks.sqlite"


def connect(home: Path) -> sa.Engine:
    """Each statement commits on its own, and is on the disk before it returns."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    url = sa.URL.create("sqlite", database=str(home / FILE_NAME))
    engine = sa.create_engine(
        url, connect_args={"timeout": 60}, isolation_level="AUTOCOMMIT", max_overflow=-1, pool_reset_on_return=None
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")

    return engine


def migrate(engine: sa.Engine) -> None:
    from alembic import command, config

    settings = config.Config()
    settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    # All or nothing, so that a stop half way leaves a home that still opens.
    with transaction(engine) as connection:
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
        except BaseException:
            connection.exec_driver_sql("ROLLBACK")
            raise
        connection.exec_driver_sql("COMMIT")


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
