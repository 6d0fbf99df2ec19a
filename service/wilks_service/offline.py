"""Runs a request from a file in this process."""

import json
from pathlib import Path

from wilks_engine.phrases import suggestion
from wilks_engine.table import Reading
from wilks_schemas import limits
from wilks_schemas.base import Result
from wilks_schemas.datasets import InlineData, ReadOptions
from wilks_schemas.problems import Refusal
from wilks_service.validation import parse_request
from wilks_worker.analyses import ANALYSES
from wilks_worker.reading.files import read_file
from wilks_worker.settings import Settings
from wilks_worker.sources import read_inline
from wilks_worker.store.database import FILE_NAME, connect
from wilks_worker.store.datasets import DatasetStore


def run_file(path: Path, name: str | None, data_file: Path | None, options: ReadOptions) -> Result:
    """Text in the place of data is a file beside the request, or else the id of a stored dataset."""
    try:
        fields = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise Refusal("invalid_request", f"{path} is not JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise Refusal("invalid_request", f"{path} must hold one JSON object.")
    if data_file:
        fields["data"] = ""
    if name is not None and name not in ANALYSES:
        raise Refusal("invalid_request", f"There is no analysis `{name}`.", suggestion(name, ANALYSES)[0])
    # The first analysis that knows the most of the request's fields.
    analysis = ANALYSES[name or max(ANALYSES, key=lambda n: len(fields.keys() & ANALYSES[n].request.model_fields))]

    def load(data: str | InlineData) -> Reading:
        if isinstance(data, InlineData):
            return read_inline(data)
        file = data_file if data_file and not data else path.parent / data
        if file.is_file():
            if file.stat().st_size > limits.UPLOAD_BYTES:
                raise Refusal("too_large", f"{file} is larger than {limits.UPLOAD_BYTES // 10**6} MB.")
            return read_file(file.read_bytes(), options)
        if data.isalnum() and ((home := Settings().home) / FILE_NAME).exists():
            return DatasetStore(connect(home)).load(data)
        raise Refusal("not_found", f"There is no file {file}.", "Give its path from the request, or use `--data`.")

    return analysis.run(parse_request(analysis.request, json.dumps(fields).encode()), load, lambda _: None)
