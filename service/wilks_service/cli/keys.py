"""`wilks keys`."""

import json
from typing import Annotated, Literal

import typer

from wilks_service.cli.console import database, fail, print_rows

app = typer.Typer(help="Make, list and revoke keys.", no_args_is_help=True)


@app.command()
def create(
    names: Annotated[list[str], typer.Argument(help="Whose key it is. Several names give a CSV of names and keys.")],
    course: Annotated[str, typer.Option(help="The course's id. It is made if it is new.")] = "local",
    role: Literal["student", "grader", "instructor"] = "student",
    replace: Annotated[bool, typer.Option("--replace", help="For names in use. Revokes their earlier keys.")] = False,
    expires_at: Annotated[str | None, typer.Option(help="Such as 2030-06-30T23:59:00Z.")] = None,
    requests_per_minute: int | None = None,
    jobs: Annotated[int | None, typer.Option(help="Queued or running at once.")] = None,
    storage_mb: float | None = None,
) -> None:
    """Print a new key, which is never shown again. From the first one on, every call needs a key."""
    from wilks_engine.validation import parsed
    from wilks_readers.spreadsheets import csv_text
    from wilks_schemas.courses import KeyRequest
    from wilks_store.keys import KeyStore

    check_course(course)
    limits = {"requests_per_minute": requests_per_minute, "jobs": jobs, "storage_mb": storage_mb}
    with database() as engine:
        fields = {"role": role, "replace": replace, "expires_at": expires_at, "limits": limits}
        requests = [parsed(KeyRequest, json.dumps(fields | {"name": name}).encode()) for name in names]
        made = KeyStore(engine).create(course, requests)
    rows = [("name", "id", "key"), *((key.name, key.id, key.key) for key in made)]
    typer.echo(made[0].key if len(made) == 1 else csv_text(rows).rstrip().replace("\r\n", "\n"))


@app.command("list")
def list_keys(course: str | None = None) -> None:
    """List keys by their ids."""
    from datetime import UTC, datetime

    from wilks_store.keys import KeyStore

    with database() as engine:
        keys, now = KeyStore(engine).listed(course), datetime.now(UTC)
    states = ["revoked" if k.revoked_at else "expired" if k.expires_at and k.expires_at < now else "live" for k in keys]
    rows = [(k.id, k.course, k.role, k.name, k.created_at.date(), state) for k, state in zip(keys, states, strict=True)]
    print_rows(("id", "course", "role", "name", "created", "state"), rows)


@app.command()
def revoke(key_id: Annotated[str, typer.Argument(metavar="ID", help="From `wilks keys list`.")]) -> None:
    """Stop a key from working. Its holder's records stay."""
    from wilks_store.keys import KeyStore

    with database() as engine:
        KeyStore(engine).revoke(key_id, None)


def check_course(course: str) -> None:
    if not (course.isprintable() and 0 < len(course) <= 200 and " " not in course):
        fail("A course's id is one word of up to 200 characters, such as `stats-101`.")
