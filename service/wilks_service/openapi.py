"""Completes the OpenAPI document with what routes that read their own bodies cannot declare."""

import json
from importlib.resources import files
from typing import Any

from pydantic.json_schema import models_json_schema

from wilks_worker.analyses import ANALYSES

_REFERENCE = "#/components/schemas/{model}"
_HEADERS = {
    "Prefer": "`wait=N` waits up to N seconds for the result, in place of 30. `respond-async` does not wait.",
    "Cache-Control": "`no-cache` computes afresh, where an equal request's result might be shared.",
}


def describe(document: dict[str, Any]) -> dict[str, Any]:
    requests = [(analysis.request, "validation") for analysis in ANALYSES.values()]
    _, schemas = models_json_schema(requests, ref_template=_REFERENCE)  # type: ignore[arg-type]
    document["components"]["schemas"] |= schemas["$defs"]
    examples = json.loads(files("wilks_service").joinpath("example_requests.json").read_text(encoding="utf-8"))
    for name, analysis in ANALYSES.items():
        operation = document["paths"][f"/v1/{name}"]["post"]
        body = {"schema": {"$ref": _REFERENCE.format(model=analysis.request.__name__)}, "example": examples[name]}
        operation["requestBody"] = {"required": True, "content": {"application/json": body}}
        operation["parameters"] = [
            {"name": header, "in": "header", "description": meaning, "schema": {"type": "string"}}
            for header, meaning in _HEADERS.items()
        ]
    return document
