"""A report as one HTML file that needs nothing else."""

import base64
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from wilks_schemas.base import Result
from wilks_service.reports.text.contents import Contents, spans
from wilks_service.reports.text.layouts import sections

if TYPE_CHECKING:
    from jinja2 import Environment

STYLE = files(__package__).joinpath("templates", "report.css").read_text(encoding="utf-8")
STYLE_SOURCE = f"'sha256-{base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()}'"
POLICY = f"default-src 'none'; style-src {STYLE_SOURCE}; img-src data:; base-uri 'none'; form-action 'none'"


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    svg: str | None
    """None if it could not be drawn, and then the caption says why."""


def report_html(contents: Contents, figures: Sequence[Figure]) -> str:
    return _templates().get_template("report.html").render(vars(contents), figures=figures)


def tables_html(result: Result) -> str:
    """A result's tables and warnings, for a page with a style of its own, such as a notebook."""
    return _templates().get_template("tables.html").render(sections=sections(result), warnings=result.warnings)


def status_html(title: str, text: str) -> str:
    """The page of a job that has no result."""
    return _templates().get_template("frame.html").render(title=title, text=text)


def _with_own_ids(svg: str, name: str) -> str:
    """Makes a picture's ids unique in the page, since each picture numbers its clipping paths from 1."""
    return re.sub("<[^>]+>", lambda tag: re.sub(r' id="|"url\(#', rf"\g<0>{name}-", tag[0]), svg)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader(__package__)
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.globals |= {"style": STYLE, "policy": POLICY}
    templates.filters |= {"spans": spans, "with_own_ids": _with_own_ids}
    return templates
