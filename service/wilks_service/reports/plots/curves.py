"""The data, with fitted means and their intervals, by group."""

from wilks_engine.row_labels import labelled_rows
from wilks_schemas.predictions import Prediction
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.categories import categories
from wilks_service.reports.plots.fitted import fitted
from wilks_service.reports.plots.grammar import Spec
from wilks_service.reports.plots.histograms import histograms
from wilks_service.reports.plots.marks import censoring_note, column_axis, group_axes, points, scattered
from wilks_service.reports.plots.observations import Observations, Sample, group_name
from wilks_service.reports.plots.survival import survival
from wilks_service.reports.text.sections import percent

_OTHER = "(other)"


def fit(context: ReportContext) -> Spec:
    seen, own = Observations(context), context.analysis == "predictions"
    if (censoring := seen.leaders[0].censoring) and censoring.kind != "conditions" and not own:
        return survival(context, seen)
    found = fitted(context, seen, each_model=context.analysis == "comparisons")
    result, shown, sample, along, factors = found.result, found.curves, found.sample, found.along, found.factors
    if (levels := seen.leaders[0].statement.levels) and not result.of:
        name, rows = next(iter(shown.items()))
        notes = f"The model is {name}." * bool(name), *found.notes
        return categories(sample, rows, levels, along, factors, result.level, *notes)
    # The band of one trial would fill the plot. That at held values would miss points which have other values.
    # A quasi-likelihood has no band, and that of one assumed precision is not the points'.
    unlike = any(spec.precisions for spec in seen.leaders) or all(
        r.prediction_lower is None for r in result.predictions
    )
    unlike |= sample.per_trial or found.rescaled
    if means_only := unlike or bool(found.held and not (own and context.request.at)):
        shown = {
            name: [row.model_copy(update={"prediction_lower": None}) for row in rows] for name, rows in shown.items()
        }
    if found.is_one_distribution:
        return histograms(seen, sample, shown, result.level)
    charts = [
        _along(sample, rows, along, factors, joined=bool(result.along)) if along else _by_group(sample, rows, factors)
        for rows in shown.values()
    ]
    body = g.panels(charts, list(shown) if any(shown) else [])
    if len(charts) > 1:
        body["resolve"] = {"scale": {"y": "shared"}}
    groups, averaged = len({group_name(row.at, factors) for row in result.predictions}), own and len(result.models) > 1
    if result.of:
        title = f"The {'average of the models for' if averaged else 'fitted'} {sample.title}"
    else:
        title = "Data and the average of the models" if averaged else "Data and fit"
    return g.titled(
        body,
        title,
        f"With {percent(result.level)} intervals{' for the mean' * (not result.of)}"
        + ("." if means_only else " (dark) and for one new observation (light)."),
        *found.notes,
        f"Only {groups} groups have a curve." if along and _has_more_groups(sample, factors, groups) else "",
        censoring_note(sample),
        "" if along else g.first(g.MOST_ROWS, groups, "groups"),
    )


def _has_more_groups(sample: Sample, factors: list[str], groups: int) -> bool:
    return groups <= len(g.PALETTE) and groups < len(
        {group_name(at, factors) for _, at in labelled_rows(sample.table, factors)}
    )


def _figures(row: Prediction, **more: object) -> tuple[Spec, Spec, Spec]:
    """The mean, its interval and that of an observation."""
    return (
        {"y": row.mean, **more},
        {"y": row.lower, "end": row.upper, **more},
        {"y": row.prediction_lower, "end": row.prediction_upper, **more},
    )


def _along(sample: Sample, rows: list[Prediction], along: str, factors: list[str], *, joined: bool) -> Spec:
    rows = [rows[at] for at in g.thinned(len(rows))]
    groups = list(dict.fromkeys(group_name(row.at, factors) for row in rows))
    if len(groups) > len(g.PALETTE):
        groups, factors = [""], []
    cells = [at for _, at in labelled_rows(sample.table, [along, *factors])]
    dots: list[Spec] = [
        {"x": at[along], "group": key if (key := group_name(at, factors)) in groups else _OTHER} for at in cells
    ]
    key_colours = dict(zip(groups, g.PALETTE, strict=False)) | (
        {_OTHER: g.GREY} if any(point["group"] == _OTHER for point in dots) else {}
    )
    x, y = column_axis(sample, along), g.number("y", sample.title, nice=False, padding=8)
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
            points(sample, dots, place if joined or factors else {"x": x, "y": y}),
            g.layer(marks[1], inner, **drawn, y2=g.field("end")),
            g.layer(marks[2], means, **drawn),
        ]
    )


def _by_group(sample: Sample, rows: list[Prediction], factors: list[str]) -> Spec:
    groups = list(dict.fromkeys(group_name(row.at, factors) for row in rows))[: g.MOST_ROWS]
    place = group_axes(groups, ", ".join(factors) or None) | {"y": g.number("y", sample.title, nice=False, padding=8)}
    dots = scattered(sample, factors, groups, 0.7)
    figures = (_figures(row, name=key, shift=0) for row in rows if (key := group_name(row.at, factors)) in groups)
    means, inner, outer = zip(*figures, strict=True)
    return g.chart(
        [
            points(sample, dots, place),
            g.layer(g.mark("rule", g.BLUE, strokeWidth=2, opacity=0.45), outer, **place, y2=g.field("end")),
            g.layer(g.mark("rule", g.BLUE, strokeWidth=5), inner, **place, y2=g.field("end")),
            g.layer(g.mark("point", g.BLUE, fill="white", opacity=1, size=50), means, **place),
        ]
    )
