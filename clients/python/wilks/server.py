"""Runs analyses on a server."""

import hashlib
import os
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import httpx
from pydantic_core import to_json

from wilks.frames import Source, digest_of, upload_of
from wilks_engine.progress import Progress
from wilks_engine.table import Table
from wilks_schemas.analyses import ANALYSES
from wilks_schemas.problems import Problem, Refusal
from wilks_service.reports.plots.renderer import Picture
from wilks_service.reports.text.formats import Format

_TRIES = 8
_POLL_SECONDS = 1


class Server:
    def __init__(self, url: str, key: str | None) -> None:
        credential = {"Authorization": f"Bearer {key}"} if key else {}
        # Without `no-cache`, a second call with no seed would repeat the first one's draws.
        headers = credential | {"Cache-Control": "no-cache"}
        self._client = httpx.Client(base_url=url, headers=headers, timeout=httpx.Timeout(660, connect=10))
        self._uploads: dict[bytes, str] = {}

    def call(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Waits out a limit on the rate or on jobs."""
        for left in reversed(range(_TRIES)):
            if (reply := self._client.request(method, path, **options)).is_success:
                return reply
            if "problem+json" not in reply.headers.get("Content-Type", ""):
                reply.raise_for_status()
            problem = Problem.model_validate_json(reply.content)
            if problem.code not in ("rate_limited", "too_many_jobs") or not left:
                break
            time.sleep(float(reply.headers.get("Retry-After", 2)))
        raise Refusal.of(problem)

    def run(self, analysis: str, fields: dict[str, Any], sources: dict[str, Source], progress: Progress) -> "RemoteJob":
        """An interrupt cancels the job."""
        try:
            job = self._submitted(analysis, fields, sources)
        except Refusal as refusal:
            if refusal.problem.code != "not_found":
                raise
            self._uploads.clear()  # It has been deleted since.
            job = self._submitted(analysis, fields, sources)
        try:
            while job["status"] in ("queued", "running"):
                progress(job["progress"])
                job = self.call("GET", f"/v1/jobs/{job['id']}", params={"wait": _POLL_SECONDS}).json()
        except KeyboardInterrupt:
            self.call("DELETE", f"/v1/jobs/{job['id']}")
            raise
        if job["status"] == "cancelled":
            raise Refusal("conflict", "The job was cancelled elsewhere.")
        if job["error"]:
            raise Refusal.of(Problem(**job["error"]))
        return RemoteJob(self, job["id"], dict(ANALYSES[analysis].result(**job["result"])), job["plots"])

    def _submitted(self, analysis: str, fields: dict[str, Any], sources: dict[str, Source]) -> Any:
        body = to_json(fields | {field: self._id_of(source) for field, source in sources.items()})
        return self.call("POST", f"/v1/{analysis}", content=body, headers={"Prefer": "wait=0.3"}).json()

    def _id_of(self, source: Source) -> str:
        """Each table is uploaded once."""
        if isinstance(source, str):
            return source
        digest = digest_of(source) if isinstance(source, Table) else hashlib.sha256(source.read_bytes()).digest()
        if digest not in self._uploads:
            body, name = (
                (source.read_bytes(), source.name) if isinstance(source, Path) else (upload_of(source), "A data frame")
            )
            self._uploads[digest] = self.call("POST", "/v1/datasets", content=body, params={"name": name}).json()["id"]
        return self._uploads[digest]


@dataclass(frozen=True)
class RemoteJob:
    server: Server
    id: str
    fields: dict[str, Any]
    paths: dict[str, str]
    """Of its plots, by name."""

    def plots(self) -> list[str]:
        return list(self.paths)

    def plot(self, name: str, picture: Picture) -> bytes:
        return self.server.call("GET", self.paths[name], params={"format": picture}).content

    def report(self, form: Format) -> str:
        return self.server.call("GET", f"/v1/jobs/{self.id}", params={"format": form}).text

    def draws(self) -> str | None:
        return self.server.call("GET", f"/v1/jobs/{self.id}/draws").text


def named_server() -> Server | None:
    """The one at `WILKS_URL`, with `WILKS_KEY`."""
    return _server(url, os.environ.get("WILKS_KEY")) if (url := os.environ.get("WILKS_URL")) else None


_server = cache(Server)
