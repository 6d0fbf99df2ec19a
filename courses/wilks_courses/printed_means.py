"""Reads the tables that emmeans prints, whose rows are named by columns of levels and by headings above them."""

import re
from collections.abc import Iterator, Sequence

from wilks_courses.printed import Cells, number_in, only_numbers

_HEADING = re.compile(r"[^=]+ = .*:")
_LEVEL = re.compile(r" = +(.*?)(?:, [^,=]+(?= = )|:$)")
_OWN = {"df": "df", "p.value": "p_value", "t.ratio": "statistic", "z.ratio": "statistic"}
_LIMITS = {"lower.CL": "lower", "asymp.LCL": "lower", "upper.CL": "upper", "asymp.UCL": "upper"}


def means_rows(lines: list[str], columns: Sequence[str]) -> Iterator[tuple[str, Cells]]:
    """Each row with some of `columns`, under the name that Wilks gives it: `L - M | A`."""
    group, fields = "", list[tuple[str, ...]]()
    for line in lines:
        tokens = re.sub(r"< +", "<", line).replace("nonEst", "NA").split()
        if _HEADING.fullmatch(line.strip()):
            group, fields = f" | {' '.join(_LEVEL.findall(line.strip()))}", []
        elif "SE" in tokens[1:] and "df" in tokens:
            fields = _fields(tokens[tokens.index("SE") - 1 :])
        elif len(tokens) > len(fields) > 0 and only_numbers(" ".join(figures := tokens[-len(fields) :])):
            name = " ".join(tokens[: -len(fields)]).replace(" / ", " - ") + group
            found = {field: number_in(token) for own, token in zip(fields, figures, strict=True) for field in own}
            if cells := {column: found[column] for column in columns if column in found}:
                yield name, cells
        else:
            fields = []


def _fields(headers: list[str]) -> list[tuple[str, ...]]:
    """What each header may stand for. A table of ratios has their errors, and not those of the differences."""
    if ratios := headers[0].endswith("ratio"):
        first: list[tuple[str, ...]] = [("ratio",), ()]
    elif headers[0] == "emmean":
        first = [("estimate", "link_estimate"), ("se", "link_se")]
    else:
        first = [("estimate",), ("se",)]
    names = _OWN | {header: f"ratio_{end}" if ratios else end for header, end in _LIMITS.items()}
    return [*first, *((names[header],) if header in names else () for header in headers[2:])]
