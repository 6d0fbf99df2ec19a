"""Problems and jobs as HTTP responses."""

from typing import Any

from fastapi import Response

from wilks_schemas.problems import Problem
from wilks_service.rendering.text import job_text
from wilks_worker.store.jobs import Record

PROBLEM_TYPE = "application/problem+json"
PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "The request was refused.",
        "content": {PROBLEM_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
    }
}
_HEADERS = {"X-Content-Type-Options": "nosniff"}


def problem_reply(problem: Problem, headers: dict[str, str] | None = None) -> Response:
    return Response(problem.model_dump_json(), problem.status, _HEADERS | (headers or {}), PROBLEM_TYPE)


def job_reply(record: Record, accept: str, status: int = 200) -> Response:
    headers = _HEADERS | {"Location": f"/v1/jobs/{record.summary.id}", "Vary": "Accept"}
    if _quality(accept, "text/plain") > _quality(accept, "application/json"):
        return Response(job_text(record), status, headers, "text/plain")
    # The stored JSON is passed on as it is, which spares a large result two more conversions.
    outcome = f'"result":{record.result or "null"},"error":{record.error or "null"},"plots":{{}}'
    return Response(f"{record.summary.model_dump_json()[:-1]},{outcome}}}", status, headers, "application/json")


def _quality(accept: str, media_type: str) -> tuple[float, int]:
    """How much an Accept header wants a type: its q, then how exactly it was named."""
    patterns = ["*/*", f"{media_type.split('/')[0]}/*", media_type]
    found = [(-1, 0.0)]
    for entry in accept.lower().replace(" ", "").split(","):
        name, *options = entry.split(";")
        weights = [option[2:] for option in options if option.startswith("q=")] or ["1"]
        if name in patterns and weights[0].replace(".", "", 1).isdecimal():
            found.append((patterns.index(name), float(weights[0])))
    exactness, quality = max(found)
    return quality, exactness
