"""A report in Markdown, without its plots."""

import re

from wilks_service.reports.text.contents import Contents, spans
from wilks_service.reports.text.sections import Section, printable

_MARKUP = re.compile(r"[\\`*\[\]<>|~&#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
"""An underscore within a word has no meaning, and names are full of them."""


def report_markdown(contents: Contents) -> str:
    blocks = [f"# {contents.title}", *map(prose, contents.sentences)]
    blocks += [f"> **Warning** (`{notice.code}`): {prose(notice.message)}" for notice in contents.warnings]
    blocks += [_section(part) for part in (*contents.inputs, *contents.sections)]
    # No line of JSON begins with a backquote, so none can close the fence.
    return "\n\n".join([*blocks, "## To repeat it", prose(contents.repeating), f"```json\n{contents.request}\n```\n"])


def prose(sentence: str) -> str:
    return "".join(_code(piece) if is_code else _escaped(piece) for piece, is_code in spans(sentence))


def _section(section: Section) -> str:
    heading = f"## {_escaped(section.title)}\n\n"
    if section.is_prose:
        return heading + prose(" ".join(row[0] for row in section.rows))
    header, *rows = ([_escaped(cell) for cell in row] for row in (section.columns, *section.rows))
    rule = [":--" if is_text else "--:" for is_text in section.is_text]
    return heading + "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))
