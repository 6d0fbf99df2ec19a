"""A student's assignments."""

import time
import uuid
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from pydantic_core import to_json

from wilks.frames import frame_of
from wilks.messages import refusals_as_errors
from wilks.requests import plain
from wilks.server import Server, named_server
from wilks_schemas.assignments import Assignment
from wilks_schemas.datasets import ReadOptions
from wilks_schemas.problems import Refusal
from wilks_schemas.submissions import Submission

if TYPE_CHECKING:
    import pandas


def assignments() -> list[Assignment]:
    """Those of the course that `WILKS_KEY` belongs to, with their questions."""
    with refusals_as_errors():
        return [Assignment(**each) for each in _server().call("GET", "/v1/assignments").json()]


def assignment_data(assignment: Assignment | str, name: str = "data") -> "pandas.DataFrame":
    """The student's own data, with the reference level of each column of labels first."""
    from wilks_readers.files import read_file

    with refusals_as_errors():
        server, path = _server(), _path_of(assignment)
        asked = Assignment(**server.call("GET", path).json())
        frame = frame_of(read_file(server.call("GET", f"{path}/data/{quote(name, '')}").content, ReadOptions()).table)
    references = {
        c: level for own in asked.questions if name in own.datasets for c, level in own.reference_levels.items()
    }
    for column in frame.select_dtypes("category").columns.intersection(list(references)):
        order = sorted(frame[column].cat.categories, key=references[column].__ne__)
        frame[column] = frame[column].cat.reorder_categories(order)
    return frame


def submit(assignment: Assignment | str, answers: dict[str, Any]) -> Submission:
    """Hands in answers, by the names of their questions, and waits for their marks. New answers cost one attempt."""
    body, once = (
        to_json({"answers": answers}, inf_nan_mode="strings", fallback=plain),
        {"Idempotency-Key": uuid.uuid4().hex},
    )
    with refusals_as_errors():
        server, path = _server(), f"{_path_of(assignment)}/submissions"
        found = Submission(**server.call("POST", path, content=body, headers=once).json())
        while found.status in ("queued", "running"):
            time.sleep(1)
            found = Submission(**server.call("GET", f"{path}/{found.id}").json())
        if found.error:
            raise Refusal.of(found.error)
    return found


def _server() -> Server:
    if (server := named_server()) is None:
        raise Refusal("not_found", "Assignments are on a server, and none is named.", "Set WILKS_URL and WILKS_KEY.")
    return server


def _path_of(assignment: Assignment | str) -> str:
    return f"/v1/assignments/{quote(assignment if isinstance(assignment, str) else assignment.id, '')}"
