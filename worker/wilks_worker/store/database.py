"""Opens the database in a home, and brings its tables up to date."""

import sqlite3
from pathlib import Path

import sqlalchemy as sa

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
    with engine.connect() as connection:
        # All or nothing, so that a stop half way leaves a home that still opens.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        settings.attributes["connection"] = connection
        command.upgrade(settings, "head")
        connection.exec_driver_sql("COMMIT")
