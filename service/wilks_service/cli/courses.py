"""`wilks courses`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from wilks_service.cli.console import database, fail, print_rows
from wilks_service.cli.keys import check_course

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from wilks_schemas.courses import KeyRequest

app = typer.Typer(help="Make, list and name courses.", no_args_is_help=True)
Instructor = Annotated[str, typer.Option(help="The instructor's name.")]
Site = Annotated[
    str | None, typer.Option(help="Where browsers reach Wilks: WILKS_PUBLIC_URL, or http://127.0.0.1:8000.")
]


@app.command()
def create(title: str, instructor: Instructor = "instructor", url: Site = None) -> None:
    """Make a course, and print its instructor's sign-in link. From then on, every call needs a key."""
    from wilks_engine.validation import parsed
    from wilks_schemas.courses import CourseRequest
    from wilks_store.courses import CourseStore

    with database() as engine:
        asked, own = parsed(CourseRequest, json.dumps({"title": title.strip()}).encode()), _key_request(instructor)
        site, course = _site(url), CourseStore(engine).create(asked.title)
        typer.echo(f"Made the course {course.id}. This link signs you in to it, so keep it to yourself:", err=True)
        _print_link(engine, course.id, own, site)


@app.command()
def link(course: str, instructor: Instructor = "instructor", url: Site = None) -> None:
    """Print a new sign-in link for a course's instructor. Their earlier links and keys stop working."""
    from wilks_engine.phrases import suggestion
    from wilks_store.courses import CourseStore

    with database() as engine:
        if course not in (known := [found.id for found in CourseStore(engine).listed()]):
            fail(f"There is no such course. {suggestion(course, known)[0]}")
        _print_link(engine, course, _key_request(instructor), _site(url))


@app.command("list")
def list_courses() -> None:
    """List courses, with those that an LMS began."""
    from wilks_store.courses import CourseStore

    with database() as engine:
        print_rows(("id", "title"), [(course.id, course.title) for course in CourseStore(engine).listed()])


@app.command("name")
def name_course(course: str, title: str) -> None:
    """Give a course a title. It is made if it is new."""
    from wilks_store.courses import CourseStore

    check_course(course)
    with database() as engine:
        CourseStore(engine).rename(course, title.encode(errors="replace").decode())


def _key_request(name: str) -> "KeyRequest":
    from wilks_engine.validation import parsed
    from wilks_schemas.courses import KeyRequest

    return parsed(KeyRequest, json.dumps({"name": name, "role": "instructor", "replace": True}).encode())


def _site(url: str | None) -> str:
    from wilks_schemas.lti import origin_of
    from wilks_service.api.public_address import AddressSettings

    site = origin_of(url or str(AddressSettings().public_url or "http://127.0.0.1:8000"))
    return site or fail("Give `--url` as a whole address, such as https://wilks.example.edu.")


def _print_link(engine: "Engine", course: str, request: "KeyRequest", site: str) -> None:
    from wilks_service.api.public_address import sign_in_link
    from wilks_store.keys import KeyStore

    typer.echo(sign_in_link(site, KeyStore(engine).create(course, [request])[0].key))
