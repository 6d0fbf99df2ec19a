"""Reads what R prints: numbers, named vectors, and tables with their headers and stars."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from wilks_courses.names import normalised
from wilks_courses.targets import Below

Cells = dict[str, float | None]
"""A row's numbers by column, with None for NA."""

_P_VALUES = ("pr(>|t|)", "pr(>|z|)", "pr(z)", "pr(>f)", "pr(>chi)", "pr(>chisq)", "pr(chi)", "p-value", "p.value")
_R_HEADERS: dict[str, tuple[str, ...]] = {
    "se": ("std.error", "se.fit"),
    "r_glm_se": ("std.error",),
    "r_adjusted_se": ("adjustedse",),
    "statistic": ("tvalue", "zvalue", "f", "fvalue", "fvalues", "lrchisq", "chisq", "lrstat.", "lrt", "deviance"),
    "df": ("numdf",),
    "residual_df": ("dendf",),
    "deviance": ("chisq", "lrstat.", "lrt"),
    "p_value": _P_VALUES,
    "k": ("totdf", "df", "npar"),
    "delta": ("daic", "daicc", "dbic", "dqaic", "dqaicc"),
    "mean": ("fit",),
    "sigma": ("error",),
    **{f"delta_{name}": (f"d{name}", "delta") for name in ("aic", "aicc", "bic", "qaic", "qaicc")},
    **{f"weight_{name}": ("weight",) for name in ("aic", "aicc", "bic", "qaic", "qaicc")},
    **{f"{kind}lower": ("lower", "lwr") for kind in ("", "wald_", "percentile_", "prediction_")},
    **{f"{kind}upper": ("upper", "upr") for kind in ("", "wald_", "percentile_", "prediction_")},
}
"""R's names for each of our columns, the surest first, without their spaces and case."""
_NUMBER = r"(?:< ?)?[-+]?(?:(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|Inf)|NaN|NA"
_SPACED = (
    r"Std\. Error|Adjusted SE|[tzF] values?|Sum of Sq|(?:Res\.)?Sum Sq|Mean Sq|Resid\. (?:[Dd]f|Dev)|Tot Df|LR stat\."
    r"|LR Chisq|2 x log-lik\.|Pr\([^)]{1,9}\)|[0-9.]{1,9} ?%"
)
_TOKEN = re.compile(rf"{_SPACED}|(?P<number>{_NUMBER})(?![^\s,;|])|[^\s,;|]+")
_NOISE = re.compile(
    r"\s*(?:>(?: |$)|<environment|Waiting for profiling|Profiling\.\.\.|Signif\. codes"
    r"|N containing models|-{3,}\s*$|```)"
)
_DECORATION = re.compile(
    r"^\s*(?:\[\d+\]|['‘]log Lik\.['’]|Sum of weights:)|(?<=\d )\(df ?= ?\d+\)|on \d+ degrees of freedom"
)
_STARS = re.compile(r"(?<=[0-9]) {0,3}(?:\*{1,3}| \.)$")
_LAST_DECIMAL = re.compile(r"[\w)`] ++-?\d++\.\d[-+\de]*+$")
NAME_HEADERS = ("name", "_row", "model", "term", "parameter", "coefficient")


def lines_of(text: str) -> list[str]:
    """The lines of R's output without prompts, significance stars and indices. What is left stays in its column."""
    blanked = (_DECORATION.sub(lambda found: " " * len(found[0]), line).rstrip() for line in _output(text))
    return [_STARS.sub("", line) for line in blanked]


def plain_text(text: str) -> str:
    """A name or a formula, without the prompt or index before it, or the environment after it."""
    return "\n".join(_output(text)).strip().removeprefix("[1] ")


def _output(text: str) -> Iterator[str]:
    for line in text.replace("−", "-").expandtabs().splitlines():
        unmarked = re.sub(r"^(?:##|#>) ?", "", line).rstrip()
        yield "" if _NOISE.match(unmarked) else unmarked


def number_in(token: str) -> float | None:
    """The value of a token that is a number; None for NA."""
    token = token.strip()
    return None if token in ("NA", "NaN") else Below(token[1:]) if token.startswith("<") else float(token)


def only_numbers(line: str) -> list[float | None] | None:
    tokens = list(_TOKEN.finditer(line))
    return [number_in(token[0]) for token in tokens] if all(token["number"] for token in tokens) else None


def places_among(headers: Sequence[str], columns: Sequence[str]) -> dict[str, int]:
    """Where each of `columns` stands among the headers, under our name or R's."""
    names = [_limit_name(header) or normalised(header) for header in headers]
    places = {}
    for column in columns:
        # In `anova` of `mle2`, Deviance is each model's own, and Chisq their difference.
        others = _R_HEADERS.get(column, ())
        wanted = (*others, column) if column == "deviance" else (normalised(column), *others)
        if (found := next((name for name in wanted if name in names), None)) is not None:
            places[column] = names.index(found)
    return places


def labelled_number(lines: list[str], column: str) -> float | None:
    """The number after a label in the midst of a summary, as in `AIC: 2278`."""
    pairs = re.findall(rf"(?<!\S)([^\s:=]+) ?[:=] *({_NUMBER})(?!\S)", "\n".join(lines))
    found = [value for label, value in pairs if places_among([label], [column])]
    return number_in(found[0]) if len(found) == 1 else None


def table_rows(lines: list[str], columns: Sequence[str]) -> Iterator[tuple[str, Cells]]:
    """Each row under a header that has some of `columns`. R prints a wide table in parts, so a name can come again."""
    for at, line in enumerate(lines):
        header = list(_TOKEN.finditer(line))
        if any(token["number"] for token in header):
            continue
        header = header[bool(header) and header[0][0].lower() in NAME_HEADERS :]
        if not (places := places_among([token[0] for token in header], columns)):
            continue
        body = list(_rows_below(lines, at))
        # A form trims what is pasted into it, and the first line then loses its indent.
        shift = max((row[-1].end() for row in body), default=0) - header[-1].end() if not any(lines[:at]) else 0
        edges = {token.end() + max(shift, 0): place for place, token in enumerate(header)}
        rows = [_under(row, edges, list(places.values())) for row in body]
        # `cbind(coef(m), confint(m))` has a first column with no header.
        headless = all(_LAST_DECIMAL.search(name) for name, _ in rows)
        for written, tokens in rows:
            name = written.rsplit(None, 1)[0] if headless else written
            if cells := {column: number_in(tokens[place]) for column, place in places.items() if place in tokens}:
                yield name, cells


def named_numbers(lines: list[str]) -> dict[str, float | None]:
    """A named vector, such as `coef(m)`: lines of names, each above a line of numbers."""
    found: dict[str, float | None] = {}
    for above, line in pairwise(lines):
        if (values := only_numbers(line)) and above and (only_numbers(above) is None or _counts(above, line)):
            names = [above[1:].strip("`")] if above.startswith("$") else above.split()
            if len(names) != len(values):
                aligned = above.rjust(len(line))
                names = [aligned[a:b].strip() for a, b in pairwise([0, *(t.end() for t in _TOKEN.finditer(line))])]
            found |= zip(names, values, strict=True)
    return found


def listed_rows(lines: list[str], columns: Sequence[str]) -> Iterator[tuple[str, Cells]]:
    """The rows of a printed list of vectors, such as the `$fit` and `$se.fit` that `predict` gives."""
    starts = [at for at, line in enumerate(lines) if line.startswith("$")]
    for column, place in places_among([lines[at][1:] for at in starts], columns).items():
        part = lines[starts[place] + 1 : [*starts, len(lines)][place + 1]]
        for name, value in (named_numbers(part) or numbered(part)).items():
            yield name, {column: value}


def numbered(lines: list[str]) -> dict[str, float | None]:
    """A vector with no names, by position; empty if the lines hold anything else."""
    parts = [only_numbers(line) for line in lines]
    values = [] if None in parts else [value for part in parts for value in part or ()]
    return {str(number): value for number, value in enumerate(values, 1)}


def _counts(above: str, line: str) -> bool:
    """Whether `above` numbers the values of `line`, as the names of `predict` do."""
    names = above.split()
    whole = all(name.isdecimal() and len(name) < 9 for name in names) and len(names) == len(line.split())
    return whole and "." in line and all(int(b) - int(a) == 1 for a, b in pairwise(names))


def typed_row(line: str, count: int) -> tuple[str, list[float | None]] | None:
    """A name and then `count` numbers; None if the line is not that."""
    tokens = list(_TOKEN.finditer(line))
    if len(tokens) < count or not all(token["number"] for token in tokens[-count:]):
        return None
    name = line[: tokens[-count].start()]
    # A name may end in a whole number, as `y ~ 1` does. Any other number is one too many, or has a decimal comma.
    if len(tokens) > count + 1 and tokens[-count - 1]["number"] and not re.search(r"\s\d+,?\s+$", name):
        return None
    if re.search(r"\d,\d", line[len(name) :]) and re.search(r"\d\s+[-\d]", line):
        return None
    return name.strip(" ,;|:"), [number_in(token[0]) for token in tokens[-count:]]


def _limit_name(header: str) -> str | None:
    percent = re.fullmatch(r"([0-9]{1,3}(?:\.[0-9]*)?) ?%", header)
    return percent and ("lower" if float(percent[1]) < 50 else "upper")


def _rows_below(lines: list[str], header: int) -> Iterator[list[re.Match[str]]]:
    for line in lines[header + 1 :]:
        tokens = list(_TOKEN.finditer(line))
        if not any(token["number"] for token in tokens):
            return
        yield tokens


def _under(row: list[re.Match[str]], edges: dict[int, int], wanted: list[int]) -> tuple[str, dict[int, str]]:
    """A row's name, and its numbers by place. R ends each under the end of its header, and may leave a cell blank."""
    found = {edges[token.end()]: token for token in row if token["number"] and token.end() in edges}
    last = row[-len(edges) :]
    if not found.keys() >= set(wanted) and len(last) == len(edges) and all(token["number"] for token in last):
        found = dict(enumerate(last))
    start = min((token.start() for token in found.values()), default=0)
    return row[0].string[:start].strip(" ,;|"), {place: token[0] for place, token in found.items()}
