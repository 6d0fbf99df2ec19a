"""Draws from a posterior: their density beside prior and likelihood, their traces, and each row's Pareto k."""

import csv
import math
from typing import cast

import numpy as np

from wilks_engine.arrays import Array
from wilks_schemas.bayesian_comparisons import Loo
from wilks_schemas.plotted import LikelihoodCurve, LikelihoodsResult
from wilks_schemas.problems import Refusal
from wilks_schemas.profiles import Ranges
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.grammar import NothingToDraw, Spec

_MOST_TRACES = 8
_TRACE_POINTS = 250
_MOST_MODELS = 6
_COLOURS = {"Prior": g.ORANGE, "Likelihood": g.GREEN}


def densities(context: ReportContext) -> Spec:
    _, draws, count = _draws(context, g.MOST_PANELS)
    posteriors = {name: _density(values) for name, values in draws.items()}
    found, reason = _likelihoods(context, {name: (at[0], at[-1]) for name, (at, _) in posteriors.items()})
    dashed = {(curve.name, "Prior"): (curve.x, curve.density) for curve in context.result.prior_curves}
    for curve in found:
        dashed |= {
            (curve.name, "Prior"): (curve.x, curve.prior),
            (curve.name, "Likelihood"): (curve.x, curve.likelihood),
        }
    kinds = {"Posterior": g.BLUE} | {kind: _COLOURS[kind] for _, kind in dashed}
    charts = []
    for name, (at, density) in posteriors.items():
        x, y = g.number("x", name, {"tickCount": 5}, nice=False), g.number("y", "Density", zero=True)
        place = {"x": x, "y": y, "color": g.colours(kinds)}
        posterior = [{"x": x, "y": y, "group": "Posterior"} for x, y in zip(at, density, strict=True)]
        layers = [g.layer(g.mark("area", opacity=0.2), posterior, **place), g.layer("line", posterior, **place)]
        for kind, dashes in (("Prior", g.DASHES), ("Likelihood", [2, 2])):
            pairs = zip(*dashed.get((name, kind), ((), ())), strict=True)
            # A prior may be infinite at the edge of its support, which would flatten the posterior.
            rows = [{"x": x, "y": y, "group": kind} for x, y in pairs if y is not None and y < 3 * density.max()]
            layers.append(g.layer(g.mark("line", strokeDash=dashes), rows, **place))
        charts.append(g.chart(layers))
    return g.titled(
        g.panels(charts),
        "Prior, likelihood and posterior" if found else "Prior and posterior",
        "Only part of each prior is drawn, so a wide one looks flat." * ("Prior" in kinds),
        f"The {'profile ' * (count > 1)}likelihood is scaled to an area of 1 in each panel." if found else reason,
        g.first(len(draws), count, "coefficients"),
    )


def _likelihoods(context: ReportContext, ranges: Ranges) -> tuple[list[LikelihoodCurve], str]:
    """The curves, and what to say if there are none."""
    if not context.request.located_models():
        return [], ""
    fields = context.request.model_dump(include={"data", "subset", "model", "integration"}, exclude_defaults=True)
    try:
        found = cast(LikelihoodsResult, context.follow("likelihoods", fields | {"ranges": ranges}))
    except Refusal as refusal:
        return [], f"The likelihood is left out. {refusal.problem.detail}"
    return found.curves, "The likelihood is left out, since its profiles would take too long."


def traces(context: ReportContext) -> Spec:
    chains, draws, count = _draws(context, _MOST_TRACES)
    members = {f"Chain {chain:g}": np.flatnonzero(chains == chain) for chain in np.unique(chains)}
    stride = math.ceil(max(map(len, members.values())) / _TRACE_POINTS)
    line, charts = g.mark("line", strokeWidth=0.7, opacity=0.75), []
    for name, values in draws.items():
        rows = [
            {"x": at + 1, "y": values[places[at]], "group": chain}
            for chain, places in members.items()
            for at in range(0, len(places), stride)
        ]
        x, y = g.number("x", "Iteration", zero=True), g.number("y", name)
        charts.append(g.chart([g.layer(line, rows, x=x, y=y, color=g.colours(list(members)))]))
    note = f"One draw in {stride} is shown." if stride > 1 else ""
    return g.titled(g.panels(charts), "Traces", note, g.first(len(draws), count, "coefficients"))


def pareto_k(context: ReportContext) -> Spec:
    result, title = context.result, "Pareto k"
    if context.analysis == "loo":
        return g.titled(_pareto(result, list(range(1, result.n + 1)), []), title, _thinning(result.n))
    models = result.table[:_MOST_MODELS]
    body = g.panels([_pareto(row, result.rows, row.repaired_rows) for row in models], [row.name for row in models])
    return g.titled(body, title, _thinning(result.n), g.first(len(models), len(result.table), "models"))


def _thinning(n: int) -> str:
    return "The highest values are all shown, and the rest are thinned." if n > g.MOST_POINTS else ""


def _pareto(found: Loo, rows: list[int], repaired: list[int]) -> Spec:
    k, mended = np.array(found.pareto_k, float), set(repaired)
    shown = np.union1d(g.thinned(len(k)), np.argsort(-k)[:200])
    values = [
        {
            "x": rows[at],
            "y": k[at],
            "group": "Repaired" if rows[at] in mended else "Too high" if k[at] > found.k_threshold else "Reliable",
        }
        for at in shown
    ]
    x, y = (
        g.number("x", "Row", {"values": rows, "format": "d"} if len(rows) <= 10 else None, nice=False, padding=8),
        g.number("y", "Pareto k", zero=True, padding=8),
    )
    key = g.colours({"Reliable": g.BLUE, "Too high": g.RED, "Repaired": g.GREEN})
    dots = g.layer(g.mark("circle", size=36, opacity=0.8), values, x=x, y=y, color=key)
    return g.chart([g.guide("y", y, found.k_threshold, g.RED), dots])


def _draws(context: ReportContext, most: int) -> tuple[Array, dict[str, Array], int]:
    """Each draw's chain; the draws of the first coefficients that vary; and the count of coefficients."""
    if not (text := context.draws()):
        raise NothingToDraw("The job has no draws.")
    lines = csv.reader(text.splitlines(keepends=True))
    # The header is skipped because it guards names against spreadsheets. Columns follow `coefficients`.
    width, names = len(next(lines)), [row.name for row in context.result.coefficients]
    table = np.array([[cell.replace("NA", "nan") for cell in line[: 3 + most]] for line in lines if line], float)
    columns = zip(names, table.T[3:], strict=False)
    return table[:, 0], {name: v for name, v in columns if np.isfinite(v).all() and np.ptp(v) > 0}, width - 3


def _density(values: Array) -> tuple[Array, Array]:
    """A Gaussian kernel with Silverman's width, reflected at the extremes so that it respects a bound."""
    low, lower, upper, high = np.quantile(values, [0.0003, 0.25, 0.75, 0.9997])
    width = 1.06 * (min(values.std(), (upper - lower) / 1.34) or values.std()) * len(values) ** -0.2
    at, values = np.linspace(low, high, 120), values[g.thinned(len(values), 8000)]
    centres = np.concatenate([values, 2 * values.min() - values, 2 * values.max() - values])
    kernels = np.exp(-0.5 * ((at[:, None] - centres) / width) ** 2)
    return at, kernels.sum(axis=1) / (len(values) * width * math.sqrt(2 * math.pi))
