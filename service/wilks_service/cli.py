"""The `wilks` command. Each subcommand imports what it needs, so that `--help` is quick."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer

from wilks_service.commands import grading, keys, lti
from wilks_service.commands.console import fail

app = typer.Typer(
    help="Fits statistical models by likelihood and compares them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(keys.app, name="keys")
app.add_typer(keys.courses, name="courses")
app.add_typer(grading.app, name="assignments")
app.add_typer(lti.app, name="lti")
app.command()(grading.grade)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="On any address but loopback, every call needs a key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
) -> None:
    """Start the gateway, Redis and the workers."""
    from pydantic import ValidationError

    from wilks_service import supervisor
    from wilks_service.loopback import is_loopback
    from wilks_service.lti.settings import LtiSettings
    from wilks_worker.settings import Settings

    logging.basicConfig(format="%(message)s")
    for package in ("wilks_service", "wilks_worker"):
        logging.getLogger(package).setLevel(logging.INFO)
    if not is_loopback(host):
        typer.echo("Every call will need a key; `wilks keys create` makes one. Put TLS in front of Wilks.", err=True)
    try:
        LtiSettings()
        supervisor.serve(host.strip("[]"), port, Settings())
    except ValidationError as error:
        fail("\n".join(f"WILKS_{str(found['loc'][0]).upper()}: {found['msg']}." for found in error.errors()))
    except supervisor.CannotServe as error:
        fail(str(error))


@app.command()
def run(
    request: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The JSON that a POST would carry.")],
    analysis: Annotated[str | None, typer.Option(help="The route's name, if the fields leave it open.")] = None,
    data: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="A file to use as `data`.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, typer.Option(help="A file's decimal mark.")] = None,
    dates: Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="The order of a file's dates.")] = None,
    sheet: Annotated[str | None, typer.Option(help="A workbook's sheet.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")] = False,
) -> None:
    """Run one analysis with no server, and print its table."""
    from wilks_schemas.datasets import ReadOptions
    from wilks_schemas.problems import Refusal
    from wilks_service.offline import run_file
    from wilks_service.rendering.text import problem_text, result_text

    try:
        result = run_file(request, analysis, data, ReadOptions(decimal=decimal, dates=dates, sheet=sheet))
    except Refusal as refusal:
        fail(problem_text(refusal.problem).rstrip())
    typer.echo(result.model_dump_json(indent=2) if as_json else result_text(result).rstrip())


@app.command()
def openapi() -> None:
    """Print the OpenAPI document."""
    import tempfile

    import yaml

    from wilks_service.gateway import create_app

    with tempfile.TemporaryDirectory() as home:
        document = create_app(Path(home), "unix:///unused").openapi()
    typer.echo(yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=120), nl=False)
