"""`wilks grade` and `wilks assignments`, which need no server."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from wilks_service.cli.console import explained, fail

app = typer.Typer(help="Check an assignment's file, draw its data, or bundle it.", no_args_is_help=True)
AssignmentFile = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The JSON that a POST would carry.")]
Student = Annotated[str | None, typer.Option(help="Whose data, if each student has their own.")]


def grade(
    assignment: AssignmentFile,
    answers: Annotated[Path, typer.Argument(help="JSON: the answers by question, or PrairieLearn's data.json.")],
    student: Student = None,
    shape: Annotated[Literal["json", "gradescope", "prairielearn"], typer.Option("--format")] = "json",
    output: Annotated[Path | None, typer.Option(dir_okay=False, help="In place of standard output.")] = None,
    key: Annotated[Path | None, typer.Option(exists=True, help="From `wilks assignments check`; saves time.")] = None,
    metadata: Annotated[Path | None, typer.Option(exists=True, help="Gradescope's submission_metadata.json.")] = None,
) -> None:
    """Grade answers with no server and no network."""
    from wilks_engine.validation import parsed
    from wilks_service.cli.autograder.files import grade_file, open_assignment, student_key
    from wilks_service.cli.autograder.gradescope import Metadata

    with explained():
        about = parsed(Metadata, metadata.read_bytes()) if metadata else None
        student = student or (about.users[0].email if about and about.users else None)
        runner, answer_key = student_key(open_assignment(assignment), student, key)
        text = json.dumps(grade_file(runner, answer_key, answers, about, shape), indent=2)
        if output is None:
            typer.echo(text)
        else:
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_text(text, encoding="utf-8")


@app.command()
def check(assignment: AssignmentFile, student: Student = None) -> None:
    """Run every question, and print the key. Warnings go to standard error."""
    from wilks_service.cli.autograder.files import open_assignment, student_key

    with explained():
        _, key = student_key(open_assignment(assignment), student or "")
    for notice in key.warnings:
        typer.echo(notice.message, err=True)
    typer.echo(key.model_dump_json(indent=2))


@app.command()
def data(assignment: AssignmentFile, student: Student = None) -> None:
    """Print the assignment's `data` as CSV, as a student gets it. Reference levels go to standard error."""
    from wilks_readers.spreadsheets import table_csv
    from wilks_service.cli.autograder.files import open_assignment, student_key

    with explained():
        runner, key = student_key(open_assignment(assignment), student)
        if runner.assignment.data is None:
            fail("The assignment has no `data` beside its questions.")
        typer.echo(table_csv(runner.load(runner.assignment.data).table), nl=False)
    levels = {name: level for q in key.questions if "data" in q.datasets for name, level in q.reference_levels.items()}
    for name, level in levels.items():
        typer.echo(f"The reference level of {name} is {level}.", err=True)


@app.command()
def bundle(
    assignment: AssignmentFile,
    output: Path = Path("autograder.zip"),
    shape: Annotated[Literal["gradescope", "prairielearn"], typer.Option("--format")] = "gradescope",
) -> None:
    """Write a zip for an autograder. It holds the answers."""
    from wilks_service.cli.autograder.bundles import write_bundle

    with explained():
        write_bundle(assignment, output, shape)
    if shape == "gradescope":
        typer.echo(f"Wrote {output}. Students hand in answers.json.")
    else:
        typer.echo(
            f"Wrote {output}. Build the public image from its image/ alone. Put tests/ in the question's folder."
        )
