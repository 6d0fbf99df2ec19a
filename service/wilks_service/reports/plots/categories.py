"""The fitted probability of each category of the response, beside its share of the data."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.row_labels import labelled_rows
from wilks_schemas.predictions import Prediction
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.grammar import Spec
from wilks_service.reports.plots.observations import Sample, group_name
from wilks_service.reports.text.sections import percent

_MOST_GROUPS, _MOST_BINS, _LEAST_IN_BIN = 6, 6, 12


def categories(
    sample: Sample,
    rows: list[Prediction],
    levels: tuple[str, ...],
    along: str | None,
    factors: list[str],
    level: float,
    *notes: str,
) -> Spec:
    """A panel for each group: curves along a number, or else a point for each category."""
    groups = list(dict.fromkeys(group_name(row.at, factors) for row in rows))
    of_row = np.array(
        [group_name(at, factors) for _, at in labelled_rows(sample.table, factors)] if factors else [""] * len(sample.y)
    )
    charts = []
    for group in groups[:_MOST_GROUPS]:
        own, members = [row for row in rows if group_name(row.at, factors) == group], np.flatnonzero(of_row == group)
        charts.append(
            _curves(sample, own, levels, members, along) if along else _points(sample, own[0], levels, members)
        )
    return g.titled(
        g.panels(charts, [f"{', '.join(factors)}: {group}" for group in groups[:_MOST_GROUPS]] if factors else []),
        f"The probability of each level of {sample.title}",
        f"With {percent(level)} intervals. {'Points' if along else 'Bars'} are the shares in the data.",
        g.first(_MOST_GROUPS, len(groups), "groups"),
        g.first(len(g.PALETTE), len(levels), "levels") if along else "",
        *notes,
    )


def _shares(sample: Sample, members: Array, count: int) -> Array:
    totals = np.bincount(sample.y[members].astype(int) - 1, sample.weights[members], count)
    return np.asarray(totals / totals.sum())


def _curves(sample: Sample, rows: list[Prediction], levels: tuple[str, ...], members: Array, along: str) -> Spec:
    shown, x = levels[: len(g.PALETTE)], sample.table.columns[along].values
    place = {
        "x": g.number("x", along, nice=False, padding=8),
        "y": g.number("y", "Probability", domain=[0, 1]),
        "color": g.colours(shown, sample.title),
    }
    fitted = [(row.at[along], each) for row in rows for each in row.probabilities[: len(shown)]]
    bins = np.array_split(members[np.argsort(x[members])], int(np.clip(len(members) // _LEAST_IN_BIN, 1, _MOST_BINS)))
    seen = [
        {"x": x[part].mean(), "y": share, "group": name}
        for part in filter(len, bins)
        for name, share in zip(shown, _shares(sample, part, len(levels)), strict=False)
    ]
    bands = [{"x": at, "y": each.lower, "end": each.upper, "group": each.name} for at, each in fitted]
    return g.chart(
        [
            g.layer(g.mark("area", opacity=0.13), bands, **place, y2=g.field("end")),
            g.layer(
                g.mark("line"), [{"x": at, "y": each.probability, "group": each.name} for at, each in fitted], **place
            ),
            g.layer(g.mark("point", filled=True, size=40, opacity=0.8), seen, **place),
        ]
    )


def _points(sample: Sample, row: Prediction, levels: tuple[str, ...], members: Array) -> Spec:
    x = g.names(levels, sample.title)
    x["axis"] |= {"labelAngle": 0 if sum(map(len, levels)) < 36 else -45}
    place = {"x": x, "y": g.number("y", "Probability", domain=[0, 1])}
    seen = [
        {"name": name, "y": share} for name, share in zip(levels, _shares(sample, members, len(levels)), strict=True)
    ]
    ranges = [{"name": each.name, "y": each.lower, "end": each.upper} for each in row.probabilities]
    fitted = [{"name": each.name, "y": each.probability} for each in row.probabilities]
    return g.chart(
        [
            g.layer(g.mark("bar", g.GREY, opacity=0.45), seen, **place),
            g.layer(g.mark("rule", g.BLUE, strokeWidth=4), ranges, **place, y2=g.field("end")),
            g.layer(g.mark("point", g.BLUE, fill="white", opacity=1, size=50), fitted, **place),
        ],
        height=190,
    )
