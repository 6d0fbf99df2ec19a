"""The data, with fitted means and their intervals, by group."""

import numpy as np

from wilks_engine.distributions.observed import INTERVAL
from wilks_engine.phrases import listed
from wilks_engine.row_labels import labelled_rows, word
from wilks_schemas.predictions import Prediction, PredictionResult
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.categories import categories
from wilks_service.reports.plots.grammar import Spec
from wilks_service.reports.plots.histograms import histograms
from wilks_service.reports.plots.observations import Observations, Sample, group_name
from wilks_service.reports.plots.rankings import ineligible
from wilks_service.reports.plots.survival import survival
from wilks_service.reports.text.sections import percent

_OTHER = "(other)"


def fit(context: ReportContext) -> Spec:
    seen, own = Observations(context), context.analysis == "predictions"
    if (censoring := seen.leaders[0].censoring) and censoring.kind != "conditions" and not own:
        return survival(context, seen)
    result: PredictionResult = context.result if own else seen.predictions(level=context.request.level)
    each = {model.name: model.predictions for model in result.models}
    shown = {"": result.predictions}
    if context.analysis == "comparisons":
        shown = (
            {s.name: each[s.name] for s in seen.leaders if s.name in each}
            if each
            else {seen.leaders[0].name: result.predictions}
        )
    sample = seen.sample(g.MOST_POINTS // min(len(shown), 2))
    grid = [row.at for row in result.predictions]
    varied = [name for name in grid[0] if len({at[name] for at in grid}) > 1]
    along = result.along or next(
        (name for name in varied if _is_a_scale(sample, name, own and context.request.at)), None
    )
    factors = [name for name in varied if name != along]
    held = [f"{name} = {word(value)}" for name, value in grid[0].items() if name not in (*varied, along)]
    if levels := seen.leaders[0].statement.levels:
        name, rows = next(iter(shown.items()))
        notes = (
            f"The model is {name}." * bool(name),
            f"Predicted at {listed(held, 4)}." * bool(held),
            ineligible(context),
        )
        return categories(sample, rows, levels, along, factors, result.level, *notes)
    # The band of one trial would fill the plot. That at held values would miss points which have other values.
    # A quasi-likelihood has no band, and that of one assumed precision is not the points'.
    unlike = any(spec.precisions for spec in seen.leaders) or all(
        r.prediction_lower is None for r in result.predictions
    )
    if means_only := sample.per_trial or unlike or bool(held and not (own and context.request.at)):
        shown = {
            name: [row.model_copy(update={"prediction_lower": None}) for row in rows] for name, rows in shown.items()
        }
    if along:
        charts = [_along(sample, rows, along, factors, joined=bool(result.along)) for rows in shown.values()]
    elif factors:
        charts = [_by_group(sample, rows, factors) for rows in shown.values()]
    else:
        return histograms(seen, sample, shown, result.level)
    body = g.panels(charts, list(shown) if any(shown) else [])
    if len(charts) > 1:
        body["resolve"] = {"scale": {"y": "shared"}}
    groups = len({group_name(at, factors) for at in grid})
    return g.titled(
        body,
        "Data and the average of the models" if own and len(each) > 1 else "Data and fit",
        f"With {percent(result.level)} intervals for the mean"
        + ("." if means_only else " (dark) and for one new observation (light)."),
        f"The mean is {'the average over groups' if result.group == 'average' else 'that of a typical group'}."
        if any(row.group_lower is not None for row in result.predictions)
        else "",
        "The three best models, and the last." if len(each) == 4 < len(getattr(context.result, "table", ())) else "",
        f"Left out, as predicting on another scale: {listed(apart, 3)}." if (apart := seen.on_other_scales) else "",
        ineligible(context),
        f"Predicted at {listed(held, 4)}. The points have their own values." if held else "",
        f"Only {groups} groups have a curve." if along and _has_more_groups(sample, factors, groups) else "",
        sample.note,
        "Triangles are censored values, and diamonds the middles of intervals."
        if INTERVAL in sample.censored
        else "Triangles are censored values." * bool(sample.censored.any()),
        "" if along else g.first(g.MOST_ROWS, groups, "groups"),
    )


def _has_more_groups(sample: Sample, factors: list[str], groups: int) -> bool:
    return groups <= len(g.PALETTE) and groups < len(
        {group_name(at, factors) for _, at in labelled_rows(sample.table, factors)}
    )


def _is_a_scale(sample: Sample, name: str, rows_were_given: object) -> bool:
    """An automatic grid that runs along nothing has only groups, whatever they hold."""
    return bool(rows_were_given) and sample.table.columns[name].kind in ("numeric", "date")


def _figures(row: Prediction, **more: object) -> tuple[Spec, Spec, Spec]:
    """The mean, its interval and that of an observation."""
    return (
        {"y": row.mean, **more},
        {"y": row.lower, "end": row.upper, **more},
        {"y": row.prediction_lower, "end": row.prediction_upper, **more},
    )


def _points(sample: Sample, rows: list[Spec], **encoding: Spec) -> Spec:
    shapes = {0: "circle", 1: "triangle-up", -1: "triangle-down", 2: "diamond"}
    size = np.sqrt(sample.weights * sample.trials)
    sizes = size / size.max() * (110 if np.ptp(size) else 22 if len(rows) > 60 else 44)
    marks = zip(rows, sample.y, sample.censored, sizes, strict=True)
    values = [row | {"y": y, "shape": shapes[int(side)], "size": size} for row, y, side, size in marks]
    literal = {
        name: {"field": name, "type": kind, "scale": None}
        for name, kind in [("shape", "nominal"), ("size", "quantitative")]
    }
    return g.layer(g.mark("point", g.GREY, filled=True, opacity=0.6), values, **encoding, **literal)


def _along(sample: Sample, rows: list[Prediction], along: str, factors: list[str], *, joined: bool) -> Spec:
    rows = [rows[at] for at in g.thinned(len(rows))]
    groups = list(dict.fromkeys(group_name(row.at, factors) for row in rows))
    if len(groups) > len(g.PALETTE):
        groups, factors = [""], []
    cells = [at for _, at in labelled_rows(sample.table, [along, *factors])]
    points: list[Spec] = [
        {"x": at[along], "group": key if (key := group_name(at, factors)) in groups else _OTHER} for at in cells
    ]
    key_colours = dict(zip(groups, g.PALETTE, strict=False)) | (
        {_OTHER: g.GREY} if any(point["group"] == _OTHER for point in points) else {}
    )
    x, y = g.number("x", along, nice=False, padding=8), g.number("y", sample.title, nice=False, padding=8)
    if sample.table.columns[along].kind == "date":
        x |= {"type": "temporal", "scale": {"type": "utc"}}
    elif np.all(np.abs(sample.table.columns[along].values - 2000) < 500):
        x |= {"axis": {"format": "f"}}  # Years take no comma.
    place = {"x": x, "y": y, "color": g.colours(key_colours, ", ".join(factors) or None)}
    figures = (_figures(row, x=row.at[along], group=group_name(row.at, factors)) for row in rows)
    means, inner, outer = zip(*figures, strict=True)
    # A model that ignores the groups has one curve, which would otherwise take the colour of the last.
    alike = len(groups) > 1 and len({(row.at[along], row.mean, row.sd) for row in rows}) * len(groups) == len(rows)
    drawn = {"x": x, "y": y, "color": {"value": g.INK}} if alike else place
    if alike:
        means, inner, outer = (
            tuple(row for row in part if row["group"] == groups[0]) for part in (means, inner, outer)
        )
    marks = [
        g.mark("rule", strokeWidth=2, opacity=0.5),
        g.mark("rule", strokeWidth=6),
        g.mark("point", fill="white", opacity=1, size=60),
    ]
    if joined:
        marks = [
            g.mark("area", opacity=0.09 if len(groups) < 4 else 0.03),
            g.mark("area", opacity=0.28),
            g.mark("line"),
        ]
    return g.chart(
        [
            g.layer(marks[0], outer, **drawn, y2=g.field("end")),
            _points(sample, points, **(place if joined or factors else {"x": x, "y": y})),
            g.layer(marks[1], inner, **drawn, y2=g.field("end")),
            g.layer(marks[2], means, **drawn),
        ]
    )


def _by_group(sample: Sample, rows: list[Prediction], factors: list[str]) -> Spec:
    groups = list(dict.fromkeys(group_name(row.at, factors) for row in rows))[: g.MOST_ROWS]
    x = g.names(groups, ", ".join(factors))
    x["axis"] |= {"labelAngle": 0 if sum(map(len, groups)) < 36 else -45}
    place = {"x": x, "y": g.number("y", sample.title, nice=False, padding=8)}
    keys = [group_name(at, factors) for _, at in labelled_rows(sample.table, factors)]
    shifts = np.random.default_rng(0).uniform(-1, 1, len(keys))
    points = [{"name": key if key in groups else None, "shift": shift} for key, shift in zip(keys, shifts, strict=True)]
    figures = (_figures(row, name=key, shift=0) for row in rows if (key := group_name(row.at, factors)) in groups)
    means, inner, outer = zip(*figures, strict=True)
    place["xOffset"] = {"field": "shift", "type": "quantitative", "scale": {"domain": [-2, 2]}}
    return g.chart(
        [
            _points(sample, points, **place),
            g.layer(g.mark("rule", g.BLUE, strokeWidth=2, opacity=0.45), outer, **place, y2=g.field("end")),
            g.layer(g.mark("rule", g.BLUE, strokeWidth=5), inner, **place, y2=g.field("end")),
            g.layer(g.mark("point", g.BLUE, fill="white", opacity=1, size=50), means, **place),
        ]
    )
