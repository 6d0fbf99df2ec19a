"""Serves the page, which has the workbench and the course; the reference of the API; and their files."""

from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.resources import files

from fastapi import APIRouter, Response

from wilks_schemas.problems import Refusal
from wilks_service.reports.text.html import STYLE, STYLE_SOURCE

_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "json": "application/json", "svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' {}; img-src 'self' data: blob:; connect-src 'self'; "
    "base-uri 'none'"
)
"""Any site may frame a page that holds no session."""
_SWAGGER = ("swagger-ui-bundle.js", "swagger-ui.css")


def page_routes() -> APIRouter:
    router, folder = APIRouter(include_in_schema=False), files(__package__)
    static = {file.name: file for file in folder.joinpath("static").iterdir() if file.is_file()}
    static |= {f"course/{file.name}": file for file in folder.joinpath("static", "course").iterdir()}
    static |= {name: files("fastapi_swagger").joinpath("resources", name) for name in _SWAGGER}

    @router.get("/")
    async def read_page() -> Response:
        return _reply(_page(), "text/html")

    @router.get("/docs")
    def read_reference() -> Response:
        return _reply(folder.joinpath("docs.html").read_bytes(), "text/html", styles="'unsafe-inline'")

    @router.get("/static/{name:path}")
    def read_file(name: str) -> Response:
        if name not in static:
            raise Refusal("not_found", "There is nothing at this path.")
        return _reply(static[name].read_bytes(), _MEDIA_TYPES[name.rpartition(".")[2]])

    return router


def page_reply(body: str, status: int = 200, framers: Sequence[str] = ()) -> Response:
    """A page of a launch. It has no `form-action`, which browsers apply to wherever the LMS redirects a form."""
    policy = _POLICY.format(STYLE_SOURCE) + (f"; frame-ancestors {' '.join(framers)}" if framers else "")
    # A form that it posts to this site must carry its origin, which `no-referrer` would withhold.
    headers = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"}
    return Response(body, status, headers | {"Content-Security-Policy": policy}, "text/html")


def launched_page(token: str, start: str, framers: Sequence[str]) -> Response:
    """The page with a session in it. Only the sites of its own platform may frame it."""
    body = f'<body data-token="{escape(token)}" data-start="{escape(start)}">'
    return page_reply(_page().replace("<body>", body), framers=framers)


@cache
def _page() -> str:
    return files(__package__).joinpath("index.html").read_text(encoding="utf-8").replace("/* report.css */", STYLE)


def _reply(body: str | bytes, media_type: str, styles: str = STYLE_SOURCE) -> Response:
    headers = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache", "Referrer-Policy": "no-referrer"}
    policy = f"{_POLICY.format(styles)}; form-action 'none'"
    return Response(body, headers=headers | {"Content-Security-Policy": policy}, media_type=media_type)
