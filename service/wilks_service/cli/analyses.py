"""`wilks run` and `wilks compare`, which need no server."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from wilks_service.cli.console import explained
from wilks_service.cli.progress import progress_bar

Form = Literal["text", "csv", "markdown", "html", "json"]
Decimal = Annotated[Literal["point", "comma"] | None, typer.Option(help="A file's decimal mark.")]
Dates = Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="The order of a file's dates.")]
EarliestYear = Annotated[int | None, typer.Option(help="Two-digit years lie in the 100 years from this one.")]
Separator = Annotated[str | None, typer.Option(help="A mark, or comma, semicolon, tab, space or bar.")]
Skip = Annotated[int | None, typer.Option(help="The lines above a file's header.")]
Missing = Annotated[list[str] | None, typer.Option(help="A code for a missing value, in place of NA. Can be repeated.")]
Sheet = Annotated[str | None, typer.Option(help="A workbook's sheet.")]
Printed = Annotated[Form, typer.Option("--format", help="What to print.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")]
Report = Annotated[
    Path | None, typer.Option(dir_okay=False, help="Also write a file: .html, .md, .csv, .txt or .json.")
]

_NAMED = re.compile(r"\s*(\w[\w .-]*?)\s*=(?!=)\s*(.*~.*)", re.DOTALL)
"""So a model's first line cannot be a definition by `=`, though it can be one by `<-`."""


def run(
    request: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The JSON that a POST would carry.")],
    analysis: Annotated[str | None, typer.Option(help="The route's name, if the fields leave it open.")] = None,
    data: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="A file to use as `data`.")] = None,
    decimal: Decimal = None,
    dates: Dates = None,
    earliest_year: EarliestYear = None,
    separator: Separator = None,
    skip: Skip = None,
    missing: Missing = None,
    sheet: Sheet = None,
    form: Printed = "text",
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Run one analysis with no server, and print its table."""
    from wilks_service.cli.offline import read_request

    with explained():
        fields = read_request(request)
    reading = _reading(decimal, dates, earliest_year, separator, skip, missing, sheet)
    _analyse(fields, analysis, data, request, reading, "json" if as_json else form, report)


def compare(
    data: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file of data.")],
    models: Annotated[
        list[str], typer.Argument(help='Models as text, with `;` between lines. "name = model" names one.')
    ],
    family: Annotated[str | None, typer.Option(help="For the formulas that name no distribution.")] = None,
    criterion: Annotated[str, typer.Option(help="aic, aicc, bic, qaic or qaicc.")] = "aic",
    inference: Annotated[str | None, typer.Option(help="asymptotic gives normal models z and chi-square.")] = None,
    subset: Annotated[str | None, typer.Option(help="A condition on rows.")] = None,
    seed: Annotated[int | None, typer.Option(help="For any test that needs the bootstrap.")] = None,
    decimal: Decimal = None,
    dates: Dates = None,
    earliest_year: EarliestYear = None,
    separator: Separator = None,
    skip: Skip = None,
    missing: Missing = None,
    sheet: Sheet = None,
    form: Printed = "text",
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Rank models of a file of data, and test the nested ones."""
    options = {"criterion": criterion, "inference": inference, "subset": subset, "seed": seed}
    fields: dict[str, Any] = {"data": data.name, "models": [_model(text, family) for text in models]}
    fields |= {name: value for name, value in options.items() if value is not None}
    reading = _reading(decimal, dates, earliest_year, separator, skip, missing, sheet)
    _analyse(fields, "comparisons", data, data, reading, "json" if as_json else form, report)


def _reading(*given: object) -> dict[str, Any]:
    return dict(zip(("decimal", "dates", "earliest_year", "separator", "skip", "missing", "sheet"), given, strict=True))


def _model(text: str, family: str | None) -> dict[str, str]:
    from wilks_engine.distributions.statement import DISTRIBUTIONS
    from wilks_engine.model.text.r_calls import R_FUNCTIONS

    named = _NAMED.fullmatch(text)
    model = {"name": named[1], "formula": named[2]} if named else {"formula": text}
    written_out = any(call in (*DISTRIBUTIONS, *R_FUNCTIONS) for call in re.findall(r"([\w.]+)\s*\(", model["formula"]))
    return model | ({"family": family} if family and not written_out else {})


def _analyse(
    fields: dict[str, Any],
    analysis: str | None,
    data: Path | None,
    source: Path,
    reading: dict[str, Any],
    form: Form,
    report: Path | None,
) -> None:
    """`data` takes the place of the request's own. Other files are found beside `source`."""
    from wilks_engine.validation import parsed
    from wilks_schemas.datasets import ReadOptions
    from wilks_service.cli import offline
    from wilks_service.reports.text.formats import SUFFIXES

    if report and (report.suffix.lower() not in SUFFIXES or not report.parent.is_dir()):
        raise typer.BadParameter(
            f"Name a file in a folder that exists, ending in {', '.join(SUFFIXES)}.", param_hint="--report"
        )
    own = data and str(data)[-100:]

    def locate(name: str) -> Path:
        file = data if data and name == own else source.parent / name
        _spare(file, report)
        return file

    _spare(source, report)
    with explained():
        with progress_bar(compiles=True) as progress:
            given = fields | ({"data": own} if own else {})
            context = offline.run_request(
                given, analysis, locate, parsed(ReadOptions, json.dumps(reading).encode()), progress
            )
        typer.echo(offline.report(context, form), nl=False)
        if report:
            report.write_text(offline.report(context, SUFFIXES[report.suffix.lower()]), encoding="utf-8", newline="")


def _spare(file: Path, report: Path | None) -> None:
    if report and report.exists() and file.exists() and report.samefile(file):
        raise typer.BadParameter("The report would overwrite its own input.", param_hint="--report")
