"""Uploading, listing, reading and deleting datasets, and the examples."""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Annotated
from weakref import WeakValueDictionary

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from wilks_readers.files import read_file
from wilks_readers.sources import EXAMPLES, example_csv
from wilks_schemas.courses import OwnedDataset
from wilks_schemas.datasets import Example, Page, ReadOptions
from wilks_service.api.access import Instructor, Member
from wilks_service.api.bodies import uploaded_file
from wilks_service.api.downloads import AS_CSV, csv_reply, dataset_csv
from wilks_service.api.openapi import takes_file
from wilks_service.api.throttling import Throttle
from wilks_store.callers import Caller
from wilks_store.datasets import DatasetStore
from wilks_store.quota import check_storage

_UPLOAD = takes_file("dbh,cones\n9.4,19\n10.6,42\n")
_READ_AT_ONCE = 2
"""Reading takes several times a file's size in memory."""


class UploadOptions(ReadOptions):
    name: str | None = Field(default=None, max_length=200)


def dataset_routes(store: DatasetStore, throttle: Throttle) -> APIRouter:
    router = APIRouter(prefix="/v1", tags=["Data"])
    readers = asyncio.Semaphore(_READ_AT_ONCE)
    turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def turn_of(caller: Caller) -> AbstractAsyncContextManager[None]:
        """A student's files go one at a time, so that they never hold every reader."""
        return turns.setdefault(caller.owner, asyncio.Lock()) if caller.role == "student" else nullcontext()

    @router.post("/datasets", status_code=201, openapi_extra=_UPLOAD, responses={200: {"model": OwnedDataset}})
    async def upload_dataset(
        caller: Member, request: Request, reply: Response, options: Annotated[UploadOptions, Query()]
    ) -> OwnedDataset:
        """Reads CSV, TSV, a whitespace table, xlsx or JSON. Answers 200 if the caller already has the same table."""
        async with turn_of(caller):
            data, file_name = await uploaded_file(request)
            name, room = options.name or (file_name and file_name[:200]), caller.limits.storage_mb

            def stored() -> tuple[OwnedDataset, bool]:
                check_storage(store, caller, room)
                return store.add(read_file(data, options), name, caller, room)

            async with readers:
                dataset, is_new = await run_in_threadpool(stored)
        reply.status_code = 201 if is_new else 200
        reply.headers["Location"] = f"/v1/datasets/{dataset.id}"
        return dataset

    @router.get("/datasets")
    def list_datasets(caller: Member, page: Annotated[Page, Query()]) -> list[OwnedDataset]:
        """The caller's own and those shared with their course, newest first."""
        return store.newest(caller, page.limit, page.offset)

    @router.get("/datasets/{dataset_id}")
    def read_dataset(dataset_id: str, caller: Member) -> OwnedDataset:
        return store.get(dataset_id, caller)

    @router.get("/datasets/{dataset_id}/csv", response_class=Response, responses={200: AS_CSV})
    async def download_dataset(dataset_id: str, caller: Member) -> Response:
        return csv_reply(await dataset_csv(store, throttle, dataset_id, caller, caller), "data")

    @router.delete("/datasets/{dataset_id}", status_code=204)
    def delete_dataset(dataset_id: str, caller: Member) -> None:
        """Results that were computed from it stay."""
        store.delete(dataset_id, caller)

    @router.put("/datasets/{dataset_id}/sharing", status_code=204)
    def share_dataset(dataset_id: str, caller: Instructor) -> None:
        """Lets everyone in the course read and analyse it."""
        store.share(dataset_id, caller, shared=True)

    @router.delete("/datasets/{dataset_id}/sharing", status_code=204)
    def unshare_dataset(dataset_id: str, caller: Instructor) -> None:
        store.share(dataset_id, caller, shared=False)

    @router.get("/examples")
    def list_examples() -> list[Example]:
        return list(EXAMPLES.values())

    @router.get("/examples/{name}", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
    def read_example(name: str) -> Response:
        return Response(example_csv(name), media_type="text/csv")

    return router
