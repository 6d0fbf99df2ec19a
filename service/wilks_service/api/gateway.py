"""The FastAPI application: `python -m wilks_service.api.gateway FD` serves it on an inherited socket."""

import gc
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import DataError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import compile_path

from wilks_engine.phrases import suggestion
from wilks_engine.validation import invalid_request
from wilks_schemas.problems import Refusal
from wilks_service.api.access import AuthenticationMiddleware, Authenticator, refusal_reply
from wilks_service.api.courses.assignment_routes import assignment_routes
from wilks_service.api.courses.course_routes import course_routes
from wilks_service.api.courses.draft_routes import draft_routes
from wilks_service.api.courses.extension_routes import extension_routes
from wilks_service.api.courses.gradebook_routes import gradebook_routes
from wilks_service.api.courses.key_routes import key_routes
from wilks_service.api.courses.member_routes import member_routes
from wilks_service.api.courses.submission_routes import submission_routes
from wilks_service.api.datasets import UploadOptions, dataset_routes
from wilks_service.api.dispatch import Dispatcher
from wilks_service.api.health import VERSION, health_routes
from wilks_service.api.jobs import job_routes
from wilks_service.api.loopback import is_loopback
from wilks_service.api.monitoring import Metrics, Monitor
from wilks_service.api.openapi import describe
from wilks_service.api.previews import preview_routes
from wilks_service.api.replies import PROBLEMS
from wilks_service.lti.delivery import ScoreSender
from wilks_service.lti.launch_routes import launch_routes
from wilks_service.lti.linking_routes import linking_routes
from wilks_service.reports.reporter import Reporter
from wilks_service.web.routes import page_routes
from wilks_store.keys import KeyStore
from wilks_store.logs import start_logging
from wilks_store.settings import Settings


def create_app(database: Path | str, broker_url: str, *, exposed: bool = False) -> FastAPI:
    """An `exposed` server, one that is not on loopback, needs a credential even before any key exists."""
    dispatcher = Dispatcher(database, broker_url)
    authenticator = Authenticator(KeyStore(dispatcher.engine), dispatcher.broker, exposed)

    @asynccontextmanager
    async def running(_: FastAPI) -> AsyncIterator[None]:
        async with dispatcher.running(), ScoreSender(dispatcher.engine).running():
            yield

    app = FastAPI(
        title="Wilks",
        summary="Fits statistical models by likelihood and compares them.",
        version=VERSION,
        docs_url=None,
        redoc_url=None,
        responses=PROBLEMS,
        generate_unique_id_function=lambda route: route.name.replace("-", "_"),
        lifespan=running,
    )
    for router in (
        job_routes(dispatcher, reporter := Reporter(dispatcher)),
        preview_routes(reporter, dispatcher.throttle),
        dataset_routes(dispatcher.datasets, dispatcher.throttle),
        health_routes(dispatcher),
    ):
        app.include_router(router)
    for routes in (
        member_routes,
        course_routes,
        assignment_routes,
        key_routes,
        draft_routes,
        gradebook_routes,
        extension_routes,
        submission_routes,
        launch_routes,
        linking_routes,
    ):
        app.include_router(routes(dispatcher))
    app.include_router((metrics := Metrics(dispatcher)).routes())
    app.include_router(page_routes())
    for kind in (Refusal, RequestValidationError, HTTPException, ClientDisconnect, DataError):
        app.add_exception_handler(kind, _as_problem)
    app.add_middleware(AuthenticationMiddleware, authenticator=authenticator)
    app.add_middleware(Monitor, metrics=metrics)
    plain = app.openapi
    app.openapi = lambda: app.openapi_schema or describe(plain())  # type: ignore[method-assign]
    return app


async def _as_problem(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, Refusal):
        refusal = error
    elif isinstance(error, RequestValidationError):
        first = error.errors()[0]
        options = UploadOptions if (request.method, request.url.path) == ("POST", "/v1/datasets") else None
        refusal = invalid_request({**first, "loc": first["loc"][1:]}, len(error.errors()), options)
    elif isinstance(error, HTTPException) and error.status_code == 405:
        headers = {"Allow": ", ".join(_methods_of(request))}
        refusal = Refusal(
            "method_not_allowed", f"This path does not answer {request.method}.", f"Use {headers['Allow']}."
        )
    elif isinstance(error, HTTPException) and error.status_code == 404:
        hint, choices = suggestion(request.url.path[:100], [*request.app.openapi()["paths"], "/openapi.json", "/docs"])
        refusal = Refusal("not_found", "There is nothing at this path.", hint, choices=choices)
    elif isinstance(error, DataError):
        refusal = Refusal(
            "invalid_request", "The database cannot hold a value of the request.", "Remove any NUL in it."
        )
    else:
        refusal = Refusal("invalid_request", "The request could not be read.", "Send it again.")
    return refusal_reply(refusal, headers)


def _methods_of(request: Request) -> list[str]:
    """Starlette names only the methods of the first route that has the path."""
    paths = request.app.openapi()["paths"].items()
    found = [item for path, item in paths if compile_path(path)[0].match(request.url.path)]
    return [method.upper() for item in found for method in item] or ["GET"]


def main(descriptor: int) -> None:
    start_logging(settings := Settings())
    assert settings.broker_url is not None
    listener = socket.socket(fileno=descriptor)
    app = create_app(settings.database, settings.broker_url, exposed=not is_loopback(listener.getsockname()[0]))
    gc.freeze()
    # A request takes the interpreter's lock dozens of times, and by default waits 5 ms for a busy thread each time.
    sys.setswitchinterval(0.0005)
    config = uvicorn.Config(app, log_config=None, access_log=False, proxy_headers=False, server_header=False, ws="none")
    uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    main(int(sys.argv[1]))
