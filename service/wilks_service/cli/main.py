"""The `wilks` command. Each subcommand imports what it needs, so that `--help` is quick."""

import atexit
import gc
import io
import sys
from pathlib import Path

import typer

from wilks_service.cli import analyses, courses, grading, keys, lti, operations

_OBJECTS_BETWEEN_COLLECTIONS = 500_000

app = typer.Typer(
    help="Fits statistical models by likelihood and compares them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(operations.app)
app.add_typer(keys.app, name="keys")
app.add_typer(courses.app, name="courses")
app.add_typer(grading.app, name="assignments")
app.add_typer(lti.app, name="lti")
app.command()(analyses.run)
app.command()(analyses.compare)
app.command()(grading.grade)


@app.callback()
def _set_up() -> None:
    # Imports make objects by the hundred thousand, and walking them for garbage would be a fifth of a short run.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Into a file or a pipe, Windows would use a code page that lacks some signs, and double a CSV's carriage returns.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")


@app.command()
def openapi() -> None:
    """Print the OpenAPI document."""
    import tempfile

    import yaml

    from wilks_service.api.gateway import create_app

    with tempfile.TemporaryDirectory() as home:
        document = create_app(Path(home), "unix:///unused").openapi()
    typer.echo(yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=120), nl=False)
