"""The points of the data, and the axes, that plots of fits and of means share."""

from collections.abc import Sequence

import numpy as np

from wilks_engine.distributions.observed import INTERVAL
from wilks_engine.row_labels import labelled_rows
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.grammar import Spec
from wilks_service.reports.plots.observations import Sample, group_name

_SHAPES = {0: "circle", 1: "triangle-up", -1: "triangle-down", 2: "diamond"}


def points(sample: Sample, rows: Sequence[Spec], encoding: dict[str, Spec], opacity: float = 0.6) -> Spec:
    """Each row of the sample, with its size by its weight and its shape by its censoring."""
    size = np.sqrt(sample.weights * sample.trials)
    sizes = size / size.max() * (110 if np.ptp(size) else 22 if len(rows) > 60 else 44) if len(size) else size
    marks = zip(rows, sample.y, sample.censored, sizes, strict=True)
    values = [row | {"y": y, "shape": _SHAPES[int(side)], "size": size} for row, y, side, size in marks]
    literal = {
        name: {"field": name, "type": kind, "scale": None}
        for name, kind in [("shape", "nominal"), ("size", "quantitative")]
    }
    return g.layer(g.mark("point", g.GREY, filled=True, opacity=opacity), values, **encoding, **literal)


def censoring_note(sample: Sample) -> str:
    if INTERVAL in sample.censored:
        return "Triangles are censored values, and diamonds the middles of intervals."
    return "Triangles are censored values." * bool(sample.censored.any())


def column_axis(sample: Sample, name: str) -> Spec:
    """The horizontal axis for a number or a date."""
    x, column = g.number("x", name, nice=False, padding=8), sample.table.columns[name]
    if column.kind == "date":
        return x | {"type": "temporal", "scale": {"type": "utc"}}
    years = len(column.values) and np.all(np.abs(column.values - 2000) < 500)
    return x | {"axis": {"format": "f"}} if years else x  # Years take no comma.


def group_axes(groups: Sequence[str], title: str | None) -> dict[str, Spec]:
    """The horizontal axis for groups. A row's `shift`, from -1 to 1, is its place within its group."""
    x = g.names(groups, title)
    x["axis"] |= {"labelAngle": 0 if sum(map(len, groups)) < 36 else -45}
    return {"x": x, "xOffset": {"field": "shift", "type": "quantitative", "scale": {"domain": [-1.4, 1.4]}}}


def jitter(count: int) -> list[float]:
    """From -1 to 1, and the same each time."""
    return list(np.random.default_rng(0).uniform(-1, 1, count))


def scattered(sample: Sample, factors: list[str], groups: Sequence[str], width: float = 1.0) -> list[Spec]:
    """Each row's place on `group_axes`. One in none of the `groups` has no name."""
    keys = [group_name(at, factors) for _, at in labelled_rows(sample.table, factors)]
    return [
        {"name": key if key in groups else None, "shift": width * shift}
        for key, shift in zip(keys, jitter(len(keys)), strict=True)
    ]


def dodged(names: Sequence[str]) -> dict[str, float]:
    """A `shift` for each, side by side."""
    return {name: (2 * at + 1) / len(names) - 1 for at, name in enumerate(names)}
