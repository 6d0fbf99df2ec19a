"""The pages that a browser passes through on its way in from an LMS."""

from functools import cache
from typing import TYPE_CHECKING

from fastapi import Response

from wilks_service.reports.text.html import STYLE
from wilks_service.web.routes import page_reply

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)


def page(name: str, status: int = 200, **values: object) -> Response:
    return page_reply(_templates().get_template(f"{name}.html").render(values, style=STYLE), status)
