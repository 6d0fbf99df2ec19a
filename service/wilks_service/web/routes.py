"""Serves the workbench, the reference of the API, and their files."""

from importlib.resources import files

from fastapi import APIRouter, Response

from wilks_schemas.problems import Refusal
from wilks_service.reports.text.html import STYLE, STYLE_SOURCE

_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "json": "application/json", "svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' {}; img-src 'self' data: blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
"""Any site may frame the pages. They hold no cookie, and no key but one that is typed into them."""
_SWAGGER = ("swagger-ui-bundle.js", "swagger-ui.css")


def page_routes() -> APIRouter:
    router, folder = APIRouter(include_in_schema=False), files(__package__)
    page = folder.joinpath("index.html").read_text(encoding="utf-8").replace("/* report.css */", STYLE)
    static = {file.name: file for file in folder.joinpath("static").iterdir()}
    static |= {name: files("fastapi_swagger").joinpath("resources", name) for name in _SWAGGER}

    @router.get("/")
    async def read_page() -> Response:
        return _reply(page, "text/html")

    @router.get("/docs")
    def read_reference() -> Response:
        return _reply(folder.joinpath("docs.html").read_bytes(), "text/html", styles="'unsafe-inline'")

    @router.get("/static/{name}")
    def read_file(name: str) -> Response:
        if name not in static:
            raise Refusal("not_found", "There is nothing at this path.")
        return _reply(static[name].read_bytes(), _MEDIA_TYPES[name.rpartition(".")[2]])

    return router


def _reply(body: str | bytes, media_type: str, styles: str = STYLE_SOURCE) -> Response:
    headers = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache", "Referrer-Policy": "no-referrer"}
    return Response(body, headers=headers | {"Content-Security-Policy": _POLICY.format(styles)}, media_type=media_type)
