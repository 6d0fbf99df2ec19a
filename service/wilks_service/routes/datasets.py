"""Uploading, listing, reading and deleting datasets, and the examples."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from wilks_schemas.datasets import Dataset, Example, Page, ReadOptions
from wilks_service.bodies import uploaded_file
from wilks_worker.reading.files import read_file
from wilks_worker.sources import EXAMPLES, example_csv
from wilks_worker.store.datasets import DatasetStore

_FILE = {"type": "string", "format": "binary"}
_UPLOAD = {
    "requestBody": {
        "required": True,
        "content": {
            "application/octet-stream": {"schema": _FILE, "example": "dbh,cones\n9.4,19\n10.6,42\n"},
            "multipart/form-data": {"schema": {"type": "object", "properties": {"file": _FILE}}},
        },
    }
}
_READ_AT_ONCE = 2
"""Reading takes several times a file's size in memory."""


class UploadOptions(ReadOptions):
    name: str | None = Field(default=None, max_length=200)


def dataset_routes(store: DatasetStore) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["Data"])
    readers = asyncio.Semaphore(_READ_AT_ONCE)

    @router.post("/datasets", status_code=201, openapi_extra=_UPLOAD, responses={200: {"model": Dataset}})
    async def upload_dataset(request: Request, reply: Response, options: Annotated[UploadOptions, Query()]) -> Dataset:
        """Reads CSV, TSV, a whitespace table, xlsx or JSON. Answers 200 if the same table is already stored."""
        data, file_name = await uploaded_file(request)
        name = options.name or (file_name and file_name[:200])
        async with readers:
            dataset, is_new = await run_in_threadpool(lambda: store.add(read_file(data, options), name))
        reply.status_code = 201 if is_new else 200
        reply.headers["Location"] = f"/v1/datasets/{dataset.id}"
        return dataset

    @router.get("/datasets")
    def list_datasets(page: Annotated[Page, Query()]) -> list[Dataset]:
        """Newest first."""
        return store.newest(page.limit, page.offset)

    @router.get("/datasets/{dataset_id}")
    def read_dataset(dataset_id: str) -> Dataset:
        return store.get(dataset_id)

    @router.delete("/datasets/{dataset_id}", status_code=204)
    def delete_dataset(dataset_id: str) -> None:
        """Results that were computed from it stay."""
        store.delete(dataset_id)

    @router.get("/examples")
    def list_examples() -> list[Example]:
        return list(EXAMPLES.values())

    @router.get("/examples/{name}", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
    def read_example(name: str) -> Response:
        return Response(example_csv(name), media_type="text/csv")

    return router
