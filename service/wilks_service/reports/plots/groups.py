"""Random effects: each group's own fit, and the effects themselves."""

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.formula.conversions import label_of
from wilks_engine.formula.tree import names_in
from wilks_engine.phrases import listed
from wilks_engine.row_labels import labelled_rows
from wilks_schemas.base import Cell
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.grammar import NothingToDraw, Spec
from wilks_service.reports.plots.observations import Observations, Sample
from wilks_service.reports.text.sections import percent

_MOST_CURVES, _ABREAST, _STEPS = 24, 4, 15
_MOST_NAMED, _MOST_EFFECTS = 40, 300
_OWN, _AVERAGE = "This group", "Average over groups"


def curves(context: ReportContext) -> Spec:
    """For the first random term: a panel for each group along a number that varies within it, or else their means."""
    if context.result.penalty:
        raise NothingToDraw("A penalised fit has no curves.")
    seen = Observations(context)
    if seen.leaders[0].statement.levels:
        raise NothingToDraw("Categories have no mean. The plot `effects` shows how the groups differ.")
    terms = seen.random[seen.leaders[0].name]
    codes, grouping = seen.group_of_rows(terms[0]), [name for tree in terms[0].factors for name in names_in(tree)]
    sample = seen.sample(g.MOST_POINTS, np.isin(codes, g.thinned(count := codes.max() + 1, _MOST_CURVES)))
    labelling = {name for term in terms for tree in term.factors for name in names_in(tree)}
    columns = [name for name in sample.table.columns if name in grouping or name not in labelling]
    cells = [at for _, at in labelled_rows(sample.table, columns)]
    members: dict[str, list[int]] = {}
    for row in np.lexsort([sample.table.columns[name].values for name in grouping]).tolist():
        members.setdefault(":".join(label_of(cells[row][name] or 0.0) for name in grouping), []).append(row)
    varying = [
        name for name in columns if any(len({cells[row][name] for row in rows}) > 1 for rows in members.values())
    ]
    slopes = [name for term in terms for tree in term.columns.used() for name in names_in(tree)]
    numbers = (name for name in (*slopes, *varying) if name in varying and sample.table.columns[name].kind == "numeric")
    along = next((name for name in numbers if len(np.unique(sample.table.columns[name].values)) > 2), None)
    asked = cells if along is None else _lines(sample, cells, members, along)
    unnamed = [at | dict.fromkeys(grouping) for at in asked]
    means = [row.mean for row in seen.predictions(at={"records": asked + unnamed}, bands=False).predictions]
    fitted = np.array(means, float).reshape(2, -1)
    held = [name for name in varying if name != along] if along else []
    return g.titled(
        _panels(sample, cells, members, along, asked, fitted) if along else _means(sample, members, fitted),
        f"The fit in each group of {terms[0].group}",
        f"A random {len(members)} of {count:,} groups." if count > len(members) else "",
        f"Each curve is at its group's first {listed(held, 4)}. The points have their own." if held else "",
        "" if along else "Each mean is over the group's own rows.",
        sample.note,
    )


def _lines(
    sample: Sample, cells: list[dict[str, Cell]], members: dict[str, list[int]], along: str
) -> list[dict[str, Cell]]:
    values = sample.table.columns[along].values
    steps = np.linspace(values.min(), values.max(), _STEPS)
    # It may be a number of trials.
    steps = steps.round() if np.all(values == values.round()) else steps
    return [cells[rows[0]] | {along: step} for rows in members.values() for step in steps.tolist()]


def _key() -> Spec:
    return g.colours({_OWN: g.BLUE, _AVERAGE: g.RED})


def _panels(
    sample: Sample,
    cells: list[dict[str, Cell]],
    members: dict[str, list[int]],
    along: str,
    asked: list[dict[str, Cell]],
    fitted: Array,
) -> Spec:
    charts = []
    for at, (name, rows) in enumerate(members.items()):
        x = g.number("x", along if at >= len(members) - _ABREAST else None, {"tickCount": 3}, nice=False, padding=6)
        y = g.number(
            "y",
            None if at % _ABREAST else sample.title,
            {"tickCount": 3, "labels": not at % _ABREAST},
            nice=False,
            padding=6,
        )
        lines = [
            {"x": asked[step][along], "y": means[step], "group": kind}
            for kind, means in ((_AVERAGE, fitted[1]), (_OWN, fitted[0]))
            for step in range(at * _STEPS, (at + 1) * _STEPS)
        ]
        points = [{"x": cells[row][along], "y": sample.y[row]} for row in rows]
        layers = [
            g.layer(g.mark("circle", g.GREY, opacity=0.7, size=22), points, x=x, y=y),
            g.layer("line", lines, x=x, y=y, color=_key()),
        ]
        title = {
            "text": name,
            "fontSize": 12,
            "fontWeight": "normal",
            "anchor": "middle",
            "frame": "group",
            "offset": 3,
            "limit": 120,
        }
        charts.append(g.chart(layers, 120, 90) | {"title": title})
    return {"concat": charts, "columns": _ABREAST, "spacing": 12, "resolve": {"scale": {"x": "shared", "y": "shared"}}}


def _means(sample: Sample, members: dict[str, list[int]], fitted: Array) -> Spec:
    weights = sample.weights * sample.trials

    def by_group(values: Array, kind: str) -> list[Spec]:
        totals = ((name, np.sum(values[rows] * weights[rows]) / weights[rows].sum()) for name, rows in members.items())
        return [{"name": name, "x": mean, "group": kind} for name, mean in totals]

    key = g.colours({"The data": g.INK, _OWN: g.BLUE, _AVERAGE: g.RED})
    place = {"x": g.number("x", f"Mean of {sample.title}", padding=10), "y": g.names(members, None), "color": key}
    layers = [
        g.layer(g.mark("tick", thickness=2, opacity=1), by_group(fitted[1], _AVERAGE), **place),
        g.layer(g.mark("point", size=80, opacity=1), by_group(sample.y, "The data"), **place),
        g.layer(g.mark("circle", size=45, opacity=1), by_group(fitted[0], _OWN), **place),
    ]
    return g.chart(layers, 420, 18 * len(members))


def effects(context: ReportContext) -> Spec:
    """A caterpillar plot for each column of the random terms."""
    found, level = context.result.random_effects, context.result.level
    shown, reach = found[: g.MOST_PANELS], special.ndtri(0.5 + level / 2)
    charts = []
    for each in shown:
        values, sds = np.array([each.effects, each.sds], float)
        order = np.argsort(-values, kind="stable")
        order = order[np.unique(np.linspace(0, len(order) - 1, _MOST_EFFECTS).round().astype(int))]
        rows = [
            {
                "name": each.levels[at],
                "x": values[at],
                "low": values[at] - reach * sds[at],
                "high": values[at] + reach * sds[at],
            }
            for at in order
        ]
        named, x, y = (
            len(rows) <= _MOST_NAMED,
            g.number("x", "Effect", padding=8),
            g.names([each.levels[at] for at in order], None),
        )
        y["axis"] |= {"labelFontSize": 10, "labelLimit": 90, "labels": named}
        layers = [
            g.guide("x", x, 0),
            g.layer(
                g.mark("rule", g.BLUE, opacity=0.6 if named else 0.25),
                rows,
                x=x | {"field": "low"},
                x2=g.field("high"),
                y=y,
            ),
            g.layer(g.mark("circle", g.BLUE, size=30 if named else 6, opacity=1), rows, x=x, y=y),
        ]
        charts.append(g.chart(layers, height=max(13 * len(rows), 60) if named else g.HEIGHT))
    body = g.panels(charts, [each.name for each in shown])
    body["concat"] = [panel | {"height": chart["height"]} for panel, chart in zip(body["concat"], charts, strict=True)]
    return g.titled(
        body,
        "Random effects",
        f"With {percent(level)} intervals, on the scale of each parameter's link.",
        f"Of more than {_MOST_EFFECTS} groups, an even sample by rank."
        * any(each.count > _MOST_EFFECTS for each in shown),
        g.first(len(shown), len(found), "terms"),
    )
