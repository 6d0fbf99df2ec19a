"""Several models on one panel, over the same data."""

from wilks_engine.row_labels import labelled_rows
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.fitted import Fitted, fitted
from wilks_service.reports.plots.grammar import NothingToDraw, Spec
from wilks_service.reports.plots.histograms import overlaid_histogram
from wilks_service.reports.plots.marks import censoring_note, column_axis, dodged, group_axes, points, scattered
from wilks_service.reports.plots.observations import Observations, group_name

_MOST_MODELS = 8
_DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3]]
"""Models with one mean would otherwise hide each other."""


def curves(context: ReportContext) -> Spec:
    """Along a number, a panel for each group. With only groups, the models' means side by side in each."""
    seen = Observations(context, _MOST_MODELS)
    if seen.leaders[0].statement.levels and not getattr(context.result, "of", None):
        raise NothingToDraw("Categories have no mean. The plot `fit` shows their probabilities.")
    found = fitted(context, seen, each_model=True, bands=False)
    if found.is_one_distribution:
        return overlaid_histogram(seen, found.sample, list(found.curves)[:_MOST_MODELS], *found.notes)
    groups = list(dict.fromkeys(group_name(row.at, found.factors) for row in found.result.predictions))
    if found.along:
        shown = groups[: g.MOST_PANELS]
        titles = [f"{', '.join(found.factors)}: {group}" for group in shown if found.factors]
        body = g.panels([_lines(found, found.along, group) for group in shown], titles)
        body["resolve"] = {"scale": {"x": "shared", "y": "shared"}}
    else:
        body = _side_by_side(found, shown := groups[: g.MOST_ROWS])
    return g.titled(
        body,
        f"Each model's {found.sample.title if found.result.of else 'mean'}",
        *found.notes,
        censoring_note(found.sample),
        g.first(len(shown), len(groups), "groups"),
        g.first(_MOST_MODELS, len(found.curves), "models"),
    )


def _lines(found: Fitted, along: str, group: str) -> Spec:
    sample, names = found.sample, list(found.curves)[:_MOST_MODELS]
    place = {"x": column_axis(sample, along), "y": g.number("y", sample.title, nice=False, padding=8)}
    dots = [
        {"x": at[along] if group_name(at, found.factors) == group else None}
        for _, at in labelled_rows(sample.table, [along, *found.factors])
    ]
    layers = [points(sample, dots, place)]
    for at, name in enumerate(names):
        rows = [row for row in found.curves[name] if group_name(row.at, found.factors) == group]
        means = [{"x": rows[row].at[along], "y": rows[row].mean, "group": name} for row in g.thinned(len(rows))]
        line = g.mark("line", strokeDash=_DASHES[at % len(_DASHES)], point=not found.result.along)
        layers.append(g.layer(line, means, **place, color=g.colours(names)))
    return g.chart(layers)


def _side_by_side(found: Fitted, groups: list[str]) -> Spec:
    sample, shifts = found.sample, dodged(list(found.curves)[:_MOST_MODELS])
    place = group_axes(groups, ", ".join(found.factors) or None)
    place["y"] = g.number("y", sample.title, nice=False, padding=8)
    dots = scattered(sample, found.factors, groups)
    rows = [
        ({"name": key, "group": name, "shift": shift}, row)
        for name, shift in shifts.items()
        for row in found.curves[name]
        if (key := group_name(row.at, found.factors)) in groups
    ]
    by_model = place | {"color": g.colours(list(shifts))}
    bars = [at | {"y": row.lower, "end": row.upper} for at, row in rows]
    return g.chart(
        [
            points(sample, dots, place, 0.35),
            g.layer(g.mark("rule", strokeWidth=3), bars, **by_model, y2=g.field("end")),
            g.layer(g.mark("circle", size=70, opacity=1), [at | {"y": row.mean} for at, row in rows], **by_model),
        ]
    )
