"""Completes the OpenAPI document with what routes that read their own bodies cannot declare."""

import json
from importlib.resources import files
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from wilks_schemas.analyses import ANALYSES
from wilks_service.api.access import is_public

_REFERENCE = "#/components/schemas/{model}"
_BODIES: dict[str, type[BaseModel]] = {}
WAITING = {"Prefer": "`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait."}
NOT_YET: dict[int | str, dict[str, Any]] = {202: {"description": "Not finished yet. Read `Location`."}}
_FILE = {"type": "string", "format": "binary"}
_HEADERS = WAITING | {
    "Cache-Control": "`no-cache` computes afresh, where an equal request's result might be shared.",
}


def takes(kind: type[BaseModel], example: dict[str, Any], headers: dict[str, str] | None = None) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads its own body."""
    _BODIES[kind.__name__] = kind
    body = {"schema": {"$ref": _REFERENCE.format(model=kind.__name__)}, "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": body}}} | headed(headers or {})


def headed(headers: dict[str, str]) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads these headers."""
    named = [
        {"name": header, "in": "header", "description": meaning, "schema": {"type": "string"}}
        for header, meaning in headers.items()
    ]
    return {"parameters": named}


def takes_file(example: str) -> dict[str, Any]:
    """The `openapi_extra` of a route whose body is a file, or a form with one."""
    content = {
        "application/octet-stream": {"schema": _FILE, "example": example},
        "multipart/form-data": {"schema": {"type": "object", "properties": {"file": _FILE}}},
    }
    return {"requestBody": {"required": True, "content": content}}


def describe(document: dict[str, Any]) -> dict[str, Any]:
    examples = json.loads(files("wilks_service.api").joinpath("example_requests.json").read_text(encoding="utf-8"))
    for name, analysis in ANALYSES.items():
        client = {"function": analysis.function, "first": analysis.first_field, "selects": analysis.selects}
        document["paths"][f"/v1/{name}"]["post"] |= takes(analysis.request, examples[name], _HEADERS) | {
            "x-client": client
        }
    _, schemas = models_json_schema([(kind, "validation") for kind in _BODIES.values()], ref_template=_REFERENCE)
    document["components"]["schemas"] |= schemas["$defs"]
    meaning = "A course's key, or a session. A server on loopback with no keys needs neither."
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer", "description": meaning}}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["security"] = [] if is_public(path) else [{"key": []}]
    return document
