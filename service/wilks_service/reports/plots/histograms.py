"""The data beside the fitted distribution, for models with no predictors."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_schemas.plotted import DensitiesResult
from wilks_schemas.predictions import Prediction
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.grammar import Spec
from wilks_service.reports.plots.observations import Observations, Sample
from wilks_service.reports.text.sections import percent

_MOST_BARS = 40


class _Bins(NamedTuple):
    edges: Array
    counts: Array
    whole: bool
    """Whether each bar is one integer."""
    places: Array
    """Where the density is drawn."""


def histograms(seen: Observations, sample: Sample, shown: dict[str, list[Prediction]], level: float) -> Spec:
    bins = _bins(sample, fine=not seen.leaders[0].statement.distribution.has_location)
    densities = [seen.density(name, np.r_[0.0, bins.places]) for name in shown]
    charts = [
        _histogram(sample, bins, rows[0], density) for rows, density in zip(shown.values(), densities, strict=True)
    ]
    return g.titled(
        g.panels(charts, list(shown) if any(shown) else []),
        "Data and fit",
        f"The blue line is the fitted mean, with its {percent(level)} interval.",
        "Red shows the frequencies that the model expects."
        if any(density is not None for density in densities)
        else "",
        "Dashed lines are the components of the mixture."
        if any(each and each.components for each in densities)
        else "",
        "The dot is the number of zeros that it expects." if any(each and each.has_atom for each in densities) else "",
        sample.note,
        "Censored values are counted at their limits." if sample.censored.any() else "",
    )


def overlaid_histogram(seen: Observations, sample: Sample, names: list[str], *notes: str) -> Spec:
    """One histogram, with the frequencies that each of these models expects."""
    bins = _bins(sample, fine=not seen.leaders[0].statement.distribution.has_location)
    bars, x, height = _bars(sample, bins)
    lines = [
        point | {"group": name}
        for name in names
        if (found := seen.density(name, np.r_[0.0, bins.places]))
        for point in _expected(bins, found, np.array(found.densities, float))
    ]
    key = g.colours(row["group"] for row in lines)
    return g.titled(
        g.chart([bars, g.layer(g.mark("line", point=bins.whole), lines, x=x, y=height, color=key)]),
        "The frequencies that each model expects",
        *notes,
        "Censored values are counted at their limits." if sample.censored.any() else "",
    )


def _bins(sample: Sample, *, fine: bool) -> _Bins:
    """A distribution that may have several peaks needs `fine` ones."""
    known = np.isfinite(sample.y)
    values, weights = sample.y[known], sample.weights[known]
    integers = np.all(values == values.round())
    whole = bool(integers and np.ptp(values) <= _MOST_BARS and np.abs(values).max() < 1e9)
    edges = np.histogram_bin_edges(
        values,
        np.arange(values.min() - 0.5, values.max() + 1)
        if whole
        else min(int(2 * len(values) ** 0.45) + 1, _MOST_BARS)
        if fine
        else "sturges",
    )
    places = edges[1:] - 0.5 if whole else np.linspace(edges[0], edges[-1], 82)[1:-1]
    counts = np.histogram(values, edges, weights=weights)[0]
    return _Bins(edges, counts, whole, np.unique(places.round()) if integers else places)


def _bars(sample: Sample, bins: _Bins) -> tuple[Spec, Spec, Spec]:
    """The layer of the data, and its two axes."""
    edges, counts, whole, places = bins
    bars = [{"y": edges[at], "end": edges[at + 1], "count": count, "base": 0} for at, count in enumerate(counts)]
    ticks = {"values": places.tolist()} if len(places) <= 10 else {}
    x = g.number("y", sample.title, ticks | {"format": "d"} if whole else None, nice=False)
    height, style = g.number("count", "Observations", zero=True), g.mark("rect", g.GREY, stroke="white", opacity=0.7)
    return g.layer(style, bars, x=x, x2=g.field("end"), y=height, y2=g.field("base")), x, height


def _expected(bins: _Bins, found: DensitiesResult, density: Array) -> list[Spec]:
    """The density, whose first value is that at 0, as the heights of bars."""
    beside = bins.places != 0 if found.has_atom else np.ones(len(bins.places), bool)
    heights = density[1:][beside] * bins.counts.sum() * (bins.edges[1] - bins.edges[0])
    return [{"y": place, "count": count} for place, count in zip(bins.places[beside], heights, strict=True)]


def _histogram(sample: Sample, bins: _Bins, row: Prediction, found: DensitiesResult | None) -> Spec:
    bars, x, height = _bars(sample, bins)
    layers = [
        bars,
        g.layer(g.mark("rect", g.BLUE, opacity=0.25), [{"y": row.lower, "end": row.upper}], x=x, x2=g.field("end")),
        g.layer(g.mark("rule", g.BLUE, strokeWidth=2), [{"y": row.mean}], x=x),
    ]
    if found is None:
        return g.chart(layers)
    whole_density, *parts = np.array([found.densities, *found.components], float)
    dashed = g.mark("line", g.INK, strokeDash=g.DASHES, strokeWidth=1.2)
    layers += [g.layer(dashed, _expected(bins, found, part), x=x, y=height) for part in parts]
    dots = {"point": {"color": g.RED, "size": 60}} if bins.whole else {}
    layers.append(g.layer(g.mark("line", g.RED, **dots), _expected(bins, found, whole_density), x=x, y=height))
    atom = [{"y": 0, "count": whole_density[0] * bins.counts.sum()}] * found.has_atom
    return g.chart([*layers, g.layer(g.mark("point", g.RED, filled=True, size=70, opacity=1), atom, x=x, y=height)])
