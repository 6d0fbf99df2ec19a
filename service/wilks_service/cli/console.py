"""How a command opens the database, prints a list, and fails."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

import typer

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from wilks_store.settings import Settings


def fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)


@contextmanager
def explained() -> Iterator[None]:
    from wilks_schemas.problems import Refusal
    from wilks_service.reports.text.text import problem_text

    try:
        yield
    except Refusal as refusal:
        fail(problem_text(refusal.problem).rstrip())
    except OSError as error:
        fail(f"Cannot use {error.filename}: {error.strerror}.")


def read_settings() -> "Settings":
    from pydantic import ValidationError

    from wilks_service.api.public_address import AddressSettings
    from wilks_store.settings import Settings

    try:
        AddressSettings()
        return Settings()
    except ValidationError as error:
        fail("\n".join(f"WILKS_{str(found['loc'][0]).upper()}: {found['msg']}." for found in error.errors()))


@contextmanager
def database() -> Iterator["Engine"]:
    """Opens the database that the settings name, whether or not a server is using it."""
    from wilks_store.database import OUTAGES, connect, migrate, outage_cause

    with explained():
        engine = connect(read_settings().database)
        try:
            migrate(engine)
            yield engine
        except OUTAGES as error:
            fail(f"Cannot use the database: {outage_cause(error)}")
        finally:
            engine.dispose()


def print_rows(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    # A title can come from an LMS, and must not be able to steer the terminal.
    cells = [["".join(filter(str.isprintable, str(cell))) for cell in row] for row in (heading, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        typer.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
