"""The shape of a likelihood: profiles, and contours with the joint region."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.phrases import listed
from wilks_schemas.profiles import Curve, ProfileInterval, ProfileResult
from wilks_schemas.regions import Grid, RegionResult
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.grammar import NothingToDraw, Spec
from wilks_service.reports.text.likelihood_sentences import curve_name
from wilks_service.reports.text.sections import percent

_CONTOURS = (0.5, 0.8, 0.99, 0.999)
_FAR_RISES = (10, 20, 50, 100, 200, 500, 1000, 10_000)


def profiles(context: ReportContext) -> Spec:
    result: ProfileResult = context.result
    intervals, curves = {row.name: row for row in result.intervals}, [c for c in result.curves if len(c.points) > 1]
    ranges = context.request.ranges
    charts = [
        _profile(curve, intervals[curve.name], result, ranges.get(curve.name)) for curve in curves[: g.MOST_PANELS]
    ]
    note = f"The {percent(result.level)} cutoff is a fall of {result.cutoff_delta:.2f} in the {curve_name(result)}."
    exact = [row.name for row in result.intervals if row.method == "chisq"]
    of_sd = f"The limits of {listed(exact, 3)} are from the chi-square instead." if exact else ""
    return g.titled(g.panels(charts), "Likelihood profiles", note, of_sd, g.first(len(charts), len(curves), "profiles"))


def _profile(
    curve: Curve, interval: ProfileInterval, result: ProfileResult, chosen: tuple[float, float] | None
) -> Spec:
    points, exact = curve.points, interval.method == "chisq"
    found = [(interval.lower, interval.lower_status), (interval.upper, interval.upper_status)]
    heights: dict[float | None, float] = {point.value: point.delta for point in points if exact}
    ends = [
        {"x": at, "y": heights.get(at, result.cutoff_delta), "base": 0} for at, status in found if status == "found"
    ]
    top = max(1.7 * result.cutoff_delta, *(1.2 * (end["y"] or 0) for end in ends), 0)
    if chosen and (rises := [point.delta for point in points if chosen[0] <= point.value <= chosen[1]]):
        # Beside a pole, as at an SD of 0, the last few points would flatten all the rest.
        top = max(top, min(max(rises), 3 * float(np.quantile(rises, 0.8))))
    seen = [point.value for point in points if point.delta <= top] or [point.value for point in points]
    low, high, middle, se = min(seen), max(seen), interval.estimate, interval.se
    parabola = []
    if middle is not None and se and interval.wald_upper is not None and not exact:
        # A profile that levels off runs on for orders of magnitude, which would hide its minimum.
        low = max(low, middle - 12 * se) if interval.lower is None else low
        high = min(high, middle + 12 * se) if interval.upper is None else high
        reach = math.sqrt(top / result.cutoff_delta) * (interval.wald_upper - middle)
        parabola = [
            {"x": middle + z * reach, "y": top * z * z, "group": "Quadratic (Wald)"} for z in np.linspace(-1, 1, 61)
        ]
        low, high = min(low, middle - reach), max(high, middle + reach)
    elif middle is None and len(rising := [point.value for point in points if 0.02 < point.delta <= top]) > 1:
        # The same of one that comes in from an infinite estimate.
        low = min(rising) if interval.lower is None else low
        high = max(rising) if interval.upper is None else high
    x = g.number("x", curve.name, {"tickCount": 4}, domain=list(chosen or (low, high)), nice=False)
    y = g.number("y", f"Rise in negative {curve_name(result)}", domain=[0, top], nice=False)
    place = {"x": x, "y": y, "color": g.colours({"Profile": g.BLUE, "Quadratic (Wald)": g.ORANGE, "Cutoff": g.GREY})}
    rows = [{"x": point.value, "y": point.delta, "group": "Profile"} for point in points]
    return g.chart(
        [
            g.guide("y", y, None if exact else result.cutoff_delta),
            g.layer(g.mark("line", strokeDash=g.DASHES, clip=True), parabola, **place),
            g.layer(g.mark("line", interpolate="monotone", clip=True), rows, **place),
            g.layer(g.mark("rule", g.BLUE, strokeDash=[2, 2], clip=True), ends, x=x, y=y, y2=g.field("base")),
            g.layer(g.mark("circle", g.BLUE, size=50, opacity=1, clip=True), ends, x=x, y=y),
        ]
    )


def region(context: ReportContext) -> Spec:
    result: RegionResult = context.result
    if not (result.outline or result.grid):
        raise NothingToDraw("The region has no outline.")
    first, second = result.extent
    ranges = context.request.ranges
    x, y = (
        g.number(axis, name, nice=False, **{"domain": list(ranges[name])} if name in ranges else {"padding": 6})
        for axis, name in (("x", first.name), ("y", second.name))
    )
    joint, wald = f"{percent(result.level)} joint region", "Wald ellipse"
    keys = {joint: g.BLUE} | ({wald: g.ORANGE} if result.ellipse else {})
    place = {"x": x, "y": y, "color": g.colours(keys), "order": {"field": "step", "type": "quantitative"}}

    def path(corners: list[tuple[float, float]], group: str) -> list[Spec]:
        return [{"x": a, "y": b, "step": step, "group": group} for step, (a, b) in enumerate(corners)]

    segments, labels = [], []
    for text, rise in _rises(result, far=bool(ranges)).items() if result.grid and result.loglik is not None else ():
        assert result.grid and result.loglik is not None
        if found := list(_contour(result.grid, rise - result.loglik)):
            segments += found
            labels.append(max(found, key=lambda segment: segment["y"]) | {"text": text})
    given = [{"x": p.coefficients.get(first.name), "y": p.coefficients.get(second.name)} for p in result.points]
    outline = path(result.outline, joint)
    layers = [
        g.layer(g.mark("line", fill=g.BLUE, fillOpacity=0.14, strokeWidth=0), outline, x=x, y=y, order=place["order"]),
        g.layer(g.mark("rule", g.GREY), segments, x=x, y=y, x2=g.field("x2"), y2=g.field("y2")),
        g.layer(g.mark("text", "#4b5665", dy=-6, fontSize=11), labels, x=x, y=y, text=g.field("text")),
        g.layer(g.mark("line", strokeDash=g.DASHES), path(result.ellipse, wald), **place),
        g.layer(g.mark("line", strokeWidth=2.5), outline, **place),
        g.layer(g.mark("circle", g.INK, size=70, opacity=1), [{"x": first.estimate, "y": second.estimate}], x=x, y=y),
        g.layer(g.mark("point", g.RED, shape="diamond", size=70, opacity=1), given[: g.MOST_POINTS], x=x, y=y),
    ]
    for part in layers:
        part["mark"]["clip"] = part["mark"]["type"] != "text"
    return g.titled(
        g.chart(layers, 440, 360),
        "Likelihood contours",
        "The dot is the estimate." + " Diamonds are the given points." * bool(given),
        "A contour marked +10 is 10 below the highest log-likelihood." * any("+" in each["text"] for each in labels),
        "The region runs on beyond this outline." * (result.closed is False),
    )


def _rises(result: RegionResult, *, far: bool) -> dict[str, float]:
    """Each contour's fall in log-likelihood, by its label. A chosen range may reach `far` beyond any usual level."""
    rises = {float(level): rise for level, rise in result.contours.items()}
    if result.inference == "asymptotic":
        rises = {level: -math.log1p(-level) for level in _CONTOURS}
    outer = [rise for rise in _FAR_RISES if far and rise > 1.3 * max(rises.values(), default=0)]
    return {percent(level): rise for level, rise in rises.items() if level != result.level} | {
        f"+{rise:,}": rise for rise in outer
    }


def _contour(grid: Grid, height: float) -> Iterator[Spec]:
    """Marching triangles, which unlike squares have no ambiguous case."""
    above = np.array(grid.nll, float) - height
    nodes: Array = np.stack([*np.meshgrid(grid.x, grid.y, indexing="ij"), above], axis=-1)
    corners = np.stack([above[:-1, :-1], above[1:, :-1], above[:-1, 1:], above[1:, 1:]])
    for i, j in np.argwhere((corners.min(axis=0) <= 0) & (corners.max(axis=0) > 0)):
        for corner in (nodes[i + 1, j], nodes[i, j + 1]):
            sides = pairwise([nodes[i, j], corner, nodes[i + 1, j + 1], nodes[i, j]])
            if cuts := [a + (b - a) * a[2] / (a[2] - b[2]) for a, b in sides if (a[2] > 0) != (b[2] > 0)]:
                yield {"x": cuts[0][0], "y": cuts[0][1], "x2": cuts[1][0], "y2": cuts[1][1]}
