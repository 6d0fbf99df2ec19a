"""Works out who is calling. Every path needs a credential unless it is listed here as public.

A route names its caller as a parameter, `caller: Member` (or `Staff`, or `Instructor`), and hands it to the stores:
`dispatcher.jobs.get(job_id, caller)` gives only a job that the caller may read.
"""

import time
from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from wilks_schemas.problems import Refusal
from wilks_service.api.allowances import count_request, usual_allowances
from wilks_service.api.loopback import is_local, require_local
from wilks_service.api.replies import problem_reply
from wilks_store.broker import Broker
from wilks_store.callers import LOCAL, Caller, Overuse
from wilks_store.keys import GUARD_SECONDS, KeyStore

_LMS = "/lti/"
"""An LMS reads these paths before it is registered, and what it sends to them is signed."""


def is_public(path: str) -> bool:
    return path in ("/", "/healthz", "/readyz", "/docs", "/openapi.json") or path.startswith(("/static/", _LMS))


class Authenticator:
    def __init__(self, keys: KeyStore, broker: Broker, exposed: bool) -> None:
        self._keys, self._broker, self._usual = keys, broker, usual_allowances()
        self._guarded, self._open_until = exposed, 0.0

    async def guarded(self) -> bool:
        """Whether calls need a credential. Once they do they always will, so only a "no" is ever checked again."""
        if not self._guarded and (now := time.monotonic()) >= self._open_until:
            found = await run_in_threadpool(self._keys.guarded)
            self._guarded, self._open_until = self._guarded or found, now + GUARD_SECONDS
        return self._guarded

    async def admit(self, scope: Scope) -> Caller | None:
        if "\0" in scope["path"]:
            raise Refusal("not_found", "There is nothing at this path.")
        if scope["path"] == "/healthz" and is_local(scope):
            return None  # Alive is alive, whatever the state of the database.
        if await self.guarded():
            return None if is_public(scope["path"]) else await run_in_threadpool(self._identify, Headers(scope=scope))
        if scope["path"].startswith(_LMS):
            return None
        require_local(scope)
        return LOCAL

    def _identify(self, headers: Headers) -> Caller:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            hint = "Send `Authorization: Bearer KEY`. Your instructor has keys, and `wilks keys create` makes one."
            raise Refusal("unauthorized", "This server needs a key, and the request has none.", hint)
        if (caller := self._keys.holder(secret.strip())) is None:
            hint = "Ask your instructor for a new one, or open the assignment from your course's site again."
            raise Refusal("unauthorized", "The key is unknown, revoked or expired.", hint)
        limits = self._usual[caller.role].model_copy(update=caller.limits.model_dump(exclude_none=True))
        caller = replace(caller, limits=limits)
        count_request(self._broker, caller)
        return caller


class AuthenticationMiddleware:
    def __init__(self, app: ASGIApp, authenticator: Authenticator) -> None:
        self.app, self.authenticator = app, authenticator

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] == "http":
            try:
                scope["wilks.caller"] = await self.authenticator.admit(scope)
            except Refusal as refusal:
                app = refusal_reply(refusal)
        await app(scope, receive, send)


def refusal_reply(refusal: Refusal, headers: dict[str, str] | None = None) -> Response:
    if isinstance(refusal, Overuse):
        headers = {"Retry-After": str(refusal.retry_after)}
    elif refusal.problem.status == 401:
        headers = {"WWW-Authenticate": "Bearer"}
    return problem_reply(refusal.problem, headers)


# These are coroutines because FastAPI would run a plain function in a thread.
async def member(request: Request) -> Caller:
    caller: Caller | None = request.scope["wilks.caller"]
    if caller is None:
        raise Refusal("unauthorized", "This path knows no caller.")
    return caller


async def _staff(request: Request) -> Caller:
    if (caller := await member(request)).role == "student":
        raise Refusal("forbidden", "Only an instructor or a grader can do this.", "Ask your instructor.")
    return caller


async def _instructor(request: Request) -> Caller:
    if (caller := await member(request)).role != "instructor":
        raise Refusal("forbidden", "Only an instructor can do this.", "Ask your instructor.")
    return caller


Member = Annotated[Caller, Depends(member)]
Staff = Annotated[Caller, Depends(_staff)]
Instructor = Annotated[Caller, Depends(_instructor)]
