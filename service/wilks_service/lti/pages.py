"""The pages of a launch, and the address at which the world reaches them."""

from functools import cache
from typing import TYPE_CHECKING

from fastapi import Request, Response

from wilks_schemas.lti import Platform
from wilks_service.lti.settings import LtiSettings

if TYPE_CHECKING:
    from jinja2 import Environment

_POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'"


@cache
def _settings() -> LtiSettings:
    return LtiSettings()


def public_url(request: Request) -> str:
    return str(_settings().public_url or request.base_url).rstrip("/")


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


def page(name: str, framer: Platform | None = None, status: int = 200, **values: object) -> Response:
    """A page that holds a session may be framed only by its own platform.

    There is no `form-action`, because browsers apply it to wherever the LMS redirects a form next.
    """
    headers = {
        "Content-Security-Policy": _POLICY + (f"; frame-ancestors {' '.join(framer.sites)}" if framer else ""),
        "Cache-Control": "no-store",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(_templates().get_template(f"{name}.html").render(values), status, headers, "text/html")
