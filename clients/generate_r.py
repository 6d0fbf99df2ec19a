"""Writes the parts of the R package that follow from the table of analyses: `uv run clients/generate_r.py`."""

import json
import re
import textwrap
from pathlib import Path
from typing import Any, get_args

from wilks_schemas import limits
from wilks_schemas.analyses import ANALYSES, Analysis
from wilks_schemas.models import FamilyName, Model
from wilks_service.reports.text.layouts import LAYOUTS

PACKAGE = Path(__file__).with_name("r")
_NOTE = "Written by clients/generate_r.py. Edit that, or the schemas, and run it again."
_EXPORTS = ("assignment", "assignment_data", "assignments", "draws", "example_data", "model", "save_report", "submit")
_MEANINGS = {
    "data": "A data frame, or a dataset's id. Unless given, that of any result which stands for a model.",
    "model": "A formula, its text, a `model()`, or an earlier result.",
    "models": "A list of formulas, texts, `model()`s or earlier results. Its names are the models' names.",
    "subset": "A condition on rows, such as `dbh > 5`.",
    "causal": "A list of `dag`, `exposure`, `outcome` and `effect`.",
    "penalty": "A list of `price` or `budget`, and of `alpha` and `on`.",
    "...": "`family`, `link`, `frequencies` and the other fields of a `model()`, for every model.",
}
Schema = dict[str, Any]


def sources() -> dict[str, str]:
    """By each file's path in the package."""
    pages = {f"man/{analysis.function}.Rd": _page(analysis) for analysis in ANALYSES.values()}
    return {"NAMESPACE": _namespace(), "R/analyses.R": _functions(), **pages}


def _namespace() -> str:
    code = "".join(file.read_text(encoding="utf-8") for file in sorted(PACKAGE.glob("R/*.R")))
    lines = [f"export({name})" for name in sorted([*_EXPORTS, *(own.function for own in ANALYSES.values())])]
    methods = re.findall(r"^([\w.]+)\.(wilks_\w+) <-", code, re.M)
    lines += [f"S3method({generic}, {kind})" for generic, kind in methods]
    generics = {generic for generic, _ in methods} - {"as.data.frame", "plot", "print", "summary"}
    return "\n".join([f"# {_NOTE}", *lines, f"importFrom(stats, {', '.join(sorted(generics))})\n"])


def _functions() -> str:
    functions, rows = [], []
    for name, analysis in ANALYSES.items():
        heading = _wrapped(f"{analysis.function} <- function({_formals(analysis)}) {{")
        functions.append(f'{heading}\n  analyse("{name}", environment())\n}}')
        schema = analysis.request.model_json_schema()
        shapes = ", ".join(
            f"{field} = {json.dumps('data') if field in analysis.data_fields else _shape(own, schema)}"
            for field, own in schema["properties"].items()
        )
        facts = (
            f'name = "{analysis.function}", table = "{LAYOUTS[name].main_table}", selects = {_in_r(analysis.selects)}'
        )
        rows.append(_wrapped(f'  "{name}" = list({facts}, shapes = list({shapes}))'))
    model = _wrapped(f"MODEL <- {_fields(schema := Model.model_json_schema(), schema)}")
    table = "ANALYSES <- list(\n" + ",\n".join(rows) + "\n)"
    lists = {"MODEL_FIELDS": Model.model_fields, "FAMILIES": get_args(FamilyName)}
    names = [_wrapped(f"{name} <- c({', '.join(map(json.dumps, own))})") for name, own in lists.items()]
    return "\n\n".join([f"# {_NOTE}", *functions, table, model, *names, f"MOST_ROWS <- {limits.POINTS}\n"])


def _arguments(analysis: Analysis) -> list[str]:
    """A function that takes one model or several takes both as `model`."""
    fields = [name for name in analysis.request.model_fields if (name, analysis.first_field) != ("models", "model")]
    return list(dict.fromkeys([analysis.first_field, "data", *fields]))


def _formals(analysis: Analysis) -> str:
    """Options come after the dots, so they must be named in full."""
    fields, formals = analysis.request.model_fields, []
    for name in _arguments(analysis):
        formals.append(name if name == analysis.first_field else f"{name} = {_in_r(fields[name].default)}")
        formals += ["..."] * (name == "data")
    return ", ".join(formals)


def _in_r(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, list) and len(value) == 1:
        return _in_r(value[0])
    return json.dumps(value).removesuffix(".0") if isinstance(value, str | int | float) else "NULL"


def _forms(node: Schema, root: Schema) -> list[Schema]:
    if "$ref" in node:
        return _forms(root["$defs"][node["$ref"].rpartition("/")[2]], root)
    others = node.get("anyOf") or node.get("oneOf")
    return (
        [form for other in others for form in _forms(other, root) if form.get("type") != "null"] if others else [node]
    )


def _shape(node: Schema, root: Schema) -> str:
    """What `encoded` in R needs to know of a field."""
    first, *others = forms = _forms(node, root)
    if any(form.get("title") == Model.__name__ and "properties" in form for form in forms):
        return '"model"'
    if others or first["type"] not in ("array", "object"):
        return '"value"'
    if first["type"] == "array":
        each = _shape(first.get("items") or first["prefixItems"][0], root)
        return '"models"' if each == '"model"' else f"list(each = {each})"
    return (
        _fields(first, root) if "properties" in first else f"list(any = {_shape(first['additionalProperties'], root)})"
    )


def _fields(node: Schema, root: Schema) -> str:
    shapes = {name: '"formula"' if name == "formula" else _shape(own, root) for name, own in node["properties"].items()}
    special = ", ".join(f"{name} = {shape}" for name, shape in shapes.items() if shape != '"value"')
    return f'list(any = "value", fields = list({special}))' if special else 'list(any = "value")'


def _page(analysis: Analysis) -> str:
    schema, items = analysis.request.model_json_schema(), []
    for name in [*_arguments(analysis), "..."]:
        node = schema["properties"].get(name, {})
        choices = [f"`{json.dumps(each)}`" for form in _forms(node, schema) for each in form.get("enum", ())]
        own = node.get("description", "") if name not in ("data", "subset") else ""
        several = "Or a list of those." * (name == "model" and "models" in schema["properties"])
        parts = [_MEANINGS.get(name, ""), several, own, f"One of {', '.join(choices)}." * bool(choices)]
        items.append(_wrapped(f"  \\item{{{name}}}{{{_marked_up(' '.join(filter(None, parts)))}}}"))
    fields = ", ".join(f"`{name}`" for name, own in analysis.result.model_fields.items() if not own.exclude)
    value = f"A list of class `wilks_result`, with {fields}."
    return "\n".join(
        [
            f"% {_NOTE}",
            f"\\name{{{analysis.function}}}\n\\alias{{{analysis.function}}}\n\\encoding{{UTF-8}}",
            f"\\title{{{analysis.summary}}}",
            f"\\description{{{analysis.summary}, on the server at \\code{{WILKS_URL}}.}}",
            f"\\usage{{\n{_wrapped(f'{analysis.function}({_formals(analysis)})', 88)}\n}}",
            "\\arguments{",
            *items,
            "}",
            _wrapped(f"\\value{{{_marked_up(value)}}}"),
            "\\seealso{\\link{wilks-package} for an example, and \\link{wilks_result} for what a result can do.}\n",
        ]
    )


def _marked_up(text: str) -> str:
    return re.sub("`([^`]*)`", r"\\code{\1}", re.sub(r"[%{}\\]", r"\\\g<0>", text))


def _wrapped(text: str, width: int = 118) -> str:
    """Lines break only at spaces, and never beside an `=`."""
    joined = text.replace(" = ", "\0=\0")
    return textwrap.fill(
        joined, width, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    ).replace("\0", " ")


if __name__ == "__main__":
    for path, text in sources().items():
        (PACKAGE / path).write_text(text, encoding="utf-8", newline="\n")
