"""Fitted survival curves, beside those that the data give with no model."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.observed import INTERVAL
from wilks_engine.formula.tree import names_in
from wilks_engine.numerics.survivor import survivor_curve
from wilks_engine.row_labels import labelled_rows
from wilks_schemas.predictions import Prediction
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.grammar import Spec
from wilks_service.reports.plots.observations import Observations, Sample, group_name
from wilks_service.reports.plots.rankings import ineligible
from wilks_service.reports.text.sections import percent

_MOST_ROWS, _MOST_GROUPS, _ROWS_AVERAGED, _STEPS = 20_000, 6, 24, 40


def survival(context: ReportContext, seen: Observations) -> Spec:
    """A group's fitted curve is the mean of those of its rows, which is what the data's own curve estimates."""
    sample = seen.sample(_MOST_ROWS)
    labelling = {
        name for terms in seen.random.values() for term in terms for tree in term.factors for name in names_in(tree)
    }
    title, groups = _groups(sample, [name for name in sample.table.columns if name not in labelling])
    ends = np.r_[
        sample.observed.y,
        *(end[np.isfinite(end)] for end in (sample.observed.lower, sample.observed.upper) if end is not None),
    ]
    # Times are closer together at first, where a curve may fall fastest.
    times = np.unique(min(ends.min(), 0) + (ends.max() - min(ends.min(), 0)) * np.linspace(0, 1, _STEPS) ** 2).tolist()
    picked = {name: _typical(sample, rows) for name, rows in groups.items()}
    cells = [at for _, at in labelled_rows(sample.table, list(sample.table.columns))] if sample.table.columns else []
    at = {"at": {"records": [cells[row] for rows in picked.values() for row in rows]}} if cells else {}
    result = seen.predictions(level=context.request.level, above=times, bands=False, **at)
    each = {model.name: model.predictions for model in result.models} or {"": result.predictions}
    shown = {spec.name: each[spec.name] for spec in seen.leaders if spec.name in each} or each
    charts = [_chart(sample, title, groups, picked, times, rows) for rows in shown.values()]
    plain = np.isin(sample.censored, (0, 1)).all()
    return g.titled(
        g.panels(charts, list(shown) if any(shown) else []),
        "Survival",
        f"Steps are the {'Kaplan–Meier' if plain else 'Turnbull'} estimate, and lines the fit.",
        f"Bands are {percent(result.level)} intervals." * any(len(rows) == 1 for rows in picked.values()),
        "A line is the mean of the curves of its group's rows." * any(len(rows) > 1 for rows in picked.values()),
        f"Only {len(groups)} groups are shown." * (sum(map(len, groups.values())) < len(sample.y)),
        ineligible(context),
        sample.note,
    )


def _groups(sample: Sample, names: list[str]) -> tuple[str, dict[str, Array]]:
    """By as many columns of few values as can be told apart; or else by thirds of the first number."""
    columns, factors, count = sample.table.columns, list[str](), 1
    for name in names:
        size = len(np.unique(columns[name].values))
        if count * size <= _MOST_GROUPS or (not factors and columns[name].kind == "text"):
            factors, count = [*factors, name], count * size
    if factors:
        keys = np.array([group_name(at, factors) for _, at in labelled_rows(sample.table, factors)])
        order = np.lexsort([columns[name].values for name in factors[::-1]])
        return ", ".join(factors), {
            key: np.flatnonzero(keys == key) for key in list(dict.fromkeys(keys[order].tolist()))[:_MOST_GROUPS]
        }
    if not names:
        return "", {"": np.arange(len(sample.y))}
    values = columns[names[0]].values
    thirds = np.searchsorted(np.quantile(values, [1 / 3, 2 / 3]), values)
    parts = [np.flatnonzero(thirds == third) for third in np.unique(thirds)]
    return names[0], {f"{values[rows].min():.3g} to {values[rows].max():.3g}": rows for rows in parts}


def _typical(sample: Sample, rows: Array) -> list[int]:
    """Rows at even steps through a group, sorted by its predictors; or just one if all are alike."""
    cells = np.array([column.values[rows] for column in sample.table.columns.values()]).reshape(-1, len(rows))
    if np.all(cells == cells[:, :1]):
        return [int(rows[0])]
    passed = np.cumsum(sample.weights[rows := rows[np.lexsort(cells[::-1])]])
    return list(rows[np.searchsorted(passed, (np.arange(_ROWS_AVERAGED) + 0.5) / _ROWS_AVERAGED * passed[-1])].tolist())


def _chart(
    sample: Sample,
    title: str,
    groups: dict[str, Array],
    picked: dict[str, list[int]],
    times: list[float],
    predictions: list[Prediction],
) -> Spec:
    observed, rest = sample.observed, iter(predictions)
    lower, upper = (observed.y if end is None else end for end in (observed.lower, observed.upper))
    steps, lines, bands = list[Spec](), list[Spec](), list[Spec]()
    for name, rows in groups.items():
        own = [next(rest).probabilities for _ in picked[name]]
        fitted = np.array([[each.probability for each in row] for row in own], float).mean(axis=0)
        lines += [{"x": time, "y": chance, "group": name} for time, chance in zip(times, fitted, strict=False)]
        if len(own) == 1:
            bands += [
                {"x": t, "y": each.lower, "end": each.upper, "group": name}
                for t, each in zip(times, own[0], strict=False)
            ]
        when, surviving = survivor_curve(
            lower[rows], upper[rows], None if sample.entry is None else sample.entry[rows], sample.weights[rows]
        )
        when, surviving = (
            np.r_[times[0], when, max(observed.y[rows].max(), when.max(initial=times[0]))],
            np.r_[1.0, surviving],
        )
        kept = np.unique(np.linspace(0, len(when) - 1, 300).astype(int))
        steps += [{"x": when[at], "y": surviving[min(at, len(surviving) - 1)], "group": name} for at in kept]
    place = {
        "x": g.number("x", sample.title if np.all(sample.censored != INTERVAL) else "Time", nice=False),
        "y": g.number("y", "Share that outlasts it", domain=[0, 1]),
        "color": g.colours(list(groups), title or None),
    }
    return g.chart(
        [
            g.layer(g.mark("area", opacity=0.15), bands, **place, y2=g.field("end")),
            g.layer(g.mark("line", interpolate="step-after", strokeWidth=1.2, opacity=0.75), steps, **place),
            g.layer(g.mark("line", strokeWidth=2.4), lines, **place),
        ]
    )
