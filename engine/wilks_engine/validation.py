"""Turns the text of a request into its typed form, or into a problem that names the field."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from wilks_engine.model.specification import read_models
from wilks_engine.model.text.draft import read_expression
from wilks_engine.phrases import counted, suggestion
from wilks_schemas.models import Request
from wilks_schemas.problems import Code, Refusal

Body = TypeVar("Body", bound=BaseModel)
_SEE_SCHEMA = "/docs describes each field."


def parsed(kind: type[Body], body: bytes) -> Body:
    """A JSON body as a model of this kind."""
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        errors = error.errors(include_url=False)
        # A misspelt field is also a missing one, and the misspelling is the more useful to hear of.
        first = min(errors, key=lambda found: found["type"] != "extra_forbidden")
        raise invalid_request(first, len(errors), kind) from None


def parse_request(kind: type[Request], body: bytes, most_checked: float = math.inf) -> Request:
    """A JSON body as a request of this kind. Its formulas are checked too, unless over `most_checked` characters."""
    request = parsed(kind, body)
    models = (model.model_dump_json(exclude_defaults=True) for model in request.located_models().values())
    if sum(map(len, [*models, *request.expressions().values()])) <= most_checked:
        _check_formulas(request)
    return request


def _check_formulas(request: Request) -> None:
    """Refuses whatever is wrong with a request's formulas that needs no data to see."""
    read_models(request.located_models())
    for field, text in request.expressions().items():
        read_expression(text, field)


def invalid_request(error: Mapping[str, Any], count: int, kind: type[BaseModel] | None = None) -> Refusal:
    """The refusal for one of pydantic's errors."""
    path = [part for part in error["loc"] if part not in ("<text>", "<object>", "<list>", "<stan>", "<number>")]
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")[:200] or None
    message = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    more = f" The request has {counted(count - 1, 'other fault')}." if count > 1 else ""
    if error["type"] == "json_invalid":
        hint = "Send one JSON object in UTF-8, with double quotes. With curl, write `-d @request.json`."
        return Refusal("invalid_request", f"The body is not JSON: {error['ctx']['error']}.", hint)
    if error["type"] == "missing":
        return Refusal("invalid_request", f"`{field}` is missing.{more}", "Add it.", field=field)
    if error["type"] == "extra_forbidden":
        known = _fields_at(kind, path[:-1])
        hint, choices = suggestion(str(path[-1]), known) if known else (_SEE_SCHEMA, None)
        return Refusal("invalid_request", f"There is no field `{field}`.", hint, field=field, choices=choices)
    value = error["input"]
    shown = None if isinstance(value, dict | list | bytes) else value if isinstance(value, str) else json.dumps(value)
    context = error.get("ctx", {})
    too_long = error["type"] in ("too_long", "string_too_long") and context.get("field_type") != "Tuple"
    message = re.sub(r"^(List|Tuple|Dictionary|String) (?=should)| after validation", "", message)
    hint, choices = _SEE_SCHEMA, None
    if error["type"] == "literal_error" and isinstance(value, str):
        hint, choices = suggestion(value[:100], re.findall("'([^']*)'", context["expected"]))
    elif isinstance(value, list) and len(value) == 1 and not isinstance(value[0], dict) and "_type" in error["type"]:
        hint = "Give the value itself, not a list of one. In R, use `auto_unbox = TRUE`."
    elif field == "data":
        hint = 'Give a dataset\'s id, or one of {"csv": …}, {"columns": …}, {"records": …} and {"example": …}.'
    subject = f"`{field}`" if field else "The request"
    joint = " " if message.startswith("should") else ": "
    code: Code = "limit_exceeded" if too_long else "invalid_request"
    return Refusal(code, f"{subject}{joint}{message}.{more}", hint, field=field, value=shown, choices=choices)


def _fields_at(kind: type[BaseModel] | None, path: list[str | int]) -> list[str]:
    previous = None
    for part in path:
        # What follows a mapping of models, such as `parameters`, is the user's own key.
        if kind and part in kind.model_fields and previous != "parameters":
            kind = next(_models_in(kind.model_fields[str(part)].annotation), None)
        previous = part
    return list(kind.model_fields) if kind else []


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
