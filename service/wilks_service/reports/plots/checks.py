"""Whether a model's distribution suits its data: SD against mean, and quantile residuals."""

import numpy as np
from scipy import special

from wilks_engine.model.specification import read_models
from wilks_engine.row_labels import labelled_rows
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.grammar import NothingToDraw, Spec
from wilks_service.reports.plots.observations import Observations

_SPREAD_ROWS = 600
_BINS = 8


def spread(context: ReportContext) -> Spec:
    """Rows are binned by the best model's mean. Each model's SD is its root mean square over the same rows."""
    seen = Observations(context)
    sample, best = seen.sample(_SPREAD_ROWS), seen.leaders[0]
    if sample.censored.any():
        raise NothingToDraw("Censored values have no SD.")
    if best.statement.levels:
        raise NothingToDraw("Categories have no SD.")
    if np.any(sample.trials > 1) and any(
        spec.glm and spec.glm.family not in ("binomial", "quasibinomial") for spec in seen.leaders
    ):
        raise NothingToDraw("The SD of these proportions depends on their trials. Write the model with `size`.")
    if not sample.table.columns:
        raise NothingToDraw("The model has one mean for all rows.")
    records = [cells for _, cells in labelled_rows(sample.table, list(sample.table.columns))]
    cells = np.array([column.values for column in sample.table.columns.values()]).T
    _, asked, places = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    result = seen.predictions(at={"records": [records[at] for at in asked]}, bands=False)
    each = {model.name: model.predictions for model in result.models} or {best.name: result.predictions}
    each = {spec.name: [each[spec.name][at] for at in places] for spec in seen.leaders if spec.name in each}
    mean = np.array([row.mean for row in each[best.name]], float)
    known = np.flatnonzero(np.isfinite(mean + sample.y))
    if not len(known):
        raise NothingToDraw("The model has no finite mean.")
    distinct, bins = np.unique(mean[known], return_inverse=True)
    count = int(np.clip(len(known) // 5, 1, _BINS))
    if len(distinct) > _BINS or len(distinct) == len(known):
        bins = np.searchsorted(np.quantile(mean[known], np.linspace(0, 1, count + 1)[1:-1]), mean[known])
    squares = {"The data": (sample.y - mean) ** 2}
    squares |= {
        f"Model: {name}": np.array([row.sd for row in rows], float) ** 2 / sample.trials for name, rows in each.items()
    }
    values = [
        {
            "group": name,
            "mean": np.average(mean[rows], weights=sample.weights[rows]),
            "sd": np.sqrt(np.average(square[rows], weights=sample.weights[rows])),
        }
        for rows in (known[bins == at] for at in np.unique(bins))
        for name, square in squares.items()
    ]
    place = {
        "x": g.number("mean", f"Fitted mean of {sample.title}", zero=len(distinct) == 1),
        "y": g.number("sd", "Standard deviation", zero=True),
        "color": g.colours(dict(zip(squares, [g.INK, *g.PALETTE], strict=False))),
    }
    said = [row for row in values if row["group"] != "The data"]
    layers = [
        g.layer(g.mark("line", point={"size": 25}), said, **place),
        g.layer(g.mark("circle", size=90, opacity=1), [row for row in values if row["group"] == "The data"], **place),
    ]
    return g.titled(
        g.chart(layers), "SD against mean", f"Rows are binned by their mean under {best.name}.", sample.note
    )


def residuals(context: ReportContext) -> Spec:
    if context.analysis == "diagnostics":
        result = context.result
        found = np.array([(row.fitted, row.residual) for row in result.residuals], float)
    else:
        result = Observations(context).residuals()
        found = np.array([result.fitted, result.residuals], float).T
    fitted, values = found[np.isfinite(found[:, 1])].T
    if not (n := len(values)):
        raise NothingToDraw("The model has no finite residuals.")
    # Even steps in the normal quantile keep the tails, where a model's faults show.
    steps = special.ndtr(special.ndtri(0.5 / n) * np.linspace(1, -1, 500))
    ranks = np.arange(n) if n <= 500 else np.unique((steps * n).astype(int).clip(0, n - 1))
    normal, ordered = special.ndtri((ranks + 0.5) / n), np.sort(values)[ranks]
    low, high = (special.ndtri(special.betaincinv(ranks + 1, n - ranks, tail)) for tail in (0.025, 0.975))
    rows = [{"x": a, "y": b} for a, b in zip(normal, ordered, strict=True)]
    band = [{"x": a, "y": b, "end": c} for a, b, c in zip(normal, low, high, strict=True)]
    x, y = g.number("x", "Normal quantile"), g.number("y", "Quantile residual")
    dots = g.mark("circle", g.BLUE, size=20 if n > 60 else 40, opacity=0.6)
    quantiles = [
        g.layer(g.mark("area", g.GREY, opacity=0.25), band, x=x, y=y, y2=g.field("end")),
        g.layer(g.mark("line", g.INK, strokeWidth=1), [{"x": at, "y": at} for at in normal[[0, -1]]], x=x, y=y),
        g.layer(dots, rows, x=x, y=y),
    ]
    varies = bool(np.isfinite(fitted).all() and np.ptp(fitted) > 0)
    across = fitted if varies else np.arange(1.0, n + 1)
    x = g.number("x", "Fitted mean" if varies else "Observation")
    parts = np.array_split(np.argsort(across, kind="stable"), min(n // 10, _BINS)) if n >= 30 else []
    trend = [
        g.layer(dots, [{"x": across[at], "y": values[at]} for at in g.thinned(n)], x=x, y=y),
        g.guide("y", y, 0, g.INK),
        g.layer(g.mark("line", g.RED), [{"x": across[p].mean(), "y": values[p].mean()} for p in parts], x=x, y=y),
    ]
    # A table of frequencies is sorted by its response, so its order shows nothing.
    has_trend = varies or not any(spec.frequencies for spec in read_models(context.request.located_models()).values())
    return g.titled(
        g.panels([g.chart(quantiles), *[g.chart(trend)] * has_trend]),
        f"Residuals of {result.name}",
        "The band holds each point 95% of the time."
        + " The red line joins the means of bins." * bool(parts and has_trend),
        f"The points are thinned from {result.n:,}." if result.n > min(n, g.MOST_POINTS) else "",
    )
