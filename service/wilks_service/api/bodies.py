"""Reads a request's body, and stops as soon as it passes its limit."""

from collections.abc import AsyncGenerator
from typing import TypeVar

from fastapi import Request
from pydantic import BaseModel
from python_multipart.exceptions import FormParserError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from wilks_engine.validation import parsed
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

Body = TypeVar("Body", bound=BaseModel)
_MULTIPART_OVERHEAD = 10_000


async def json_body(request: Request, limit: int = limits.REQUEST_BYTES) -> bytes:
    hint = "Upload large data to /v1/datasets, and give its id." if limit == limits.REQUEST_BYTES else "Send less."
    body = b"".join([chunk async for chunk in _limited(request, limit, hint)])
    return body.removeprefix(b"\xef\xbb\xbf")


async def typed_body(request: Request, kind: type[Body], limit: int = limits.ANSWER_BYTES) -> Body:
    """Reads the body as JSON whatever its content type, since `curl -d` calls JSON a form."""
    return parsed(kind, await json_body(request, limit))


async def uploaded_file(
    request: Request,
    limit: int = limits.UPLOAD_BYTES,
    hint: str = "Send only the rows and columns that the models need.",
) -> tuple[bytes, str | None]:
    """The bytes and the name of a file that is the body, or the one file of a form."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return b"".join([chunk async for chunk in _limited(request, limit, hint)]), None
    stream = _limited(request, limit + _MULTIPART_OVERHEAD, hint)
    how = "Send one file, as in `curl -F file=@data.csv`. Options go in the query string."
    try:
        form = await MultiPartParser(request.headers, stream, max_files=1, max_fields=0).parse()
    except (MultiPartException, FormParserError):
        raise Refusal("invalid_request", "The form must hold one file and nothing else.", how) from None
    try:
        for part in form.values():
            if isinstance(part, UploadFile):
                return await part.read(), part.filename
        raise Refusal("invalid_request", "The form holds no file.", how)
    finally:
        await form.close()


async def _limited(request: Request, limit: int, hint: str) -> AsyncGenerator[bytes, None]:
    too_large = Refusal("too_large", f"The body is larger than {limit / 10**6:.3g} MB.", hint)
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    async for chunk in request.stream():
        limit -= len(chunk)
        if limit < 0:
            raise too_large
        yield chunk
