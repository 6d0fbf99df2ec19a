"""Marginal means over the data, and their contrasts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wilks_engine.phrases import listed
from wilks_engine.row_labels import labelled_rows, settings
from wilks_schemas.means import Estimate, MeansResult
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.exposures import at_held_offset
from wilks_service.reports.plots.grammar import NothingToDraw, Spec
from wilks_service.reports.plots.marks import censoring_note, column_axis, dodged, group_axes, jitter, points
from wilks_service.reports.plots.observations import Observations, Sample, group_name
from wilks_service.reports.text.effect_sections import adjustment_name, heading, on_scale
from wilks_service.reports.text.sections import percent

_MOST_INTERVALS = 50
_OTHER = "(other)"


def means(context: ReportContext) -> Spec:
    result: MeansResult = context.result
    notes = [
        f"With {percent(result.level)} intervals{', for a typical group' * result.typical_group}.",
        f"Averaged over {listed(result.averaged_over, 4)}." * bool(result.averaged_over),
        f"At {listed(settings(result.held), 4)}." * bool(result.held),
    ]
    # Each category of a multinomial response has a mean in every cell.
    if result.slope or len({tuple(row.at.values()) for row in result.means}) < len(result.means):
        axis, line = ("Slope", 0) if result.slope else ("Probability", None)
        return _intervals(result.means, g.number("x", axis, padding=10), line, heading(result), *notes)
    sample, allowed_for = _sample(context)
    if along := next((name for name in (*result.of, *result.by) if _is_a_scale(result, sample, name)), None):
        across, coloured = [along], [name for name in (*result.of, *result.by) if name != along]
    else:
        # Means that are compared stand side by side.
        across, coloured = (result.by or result.of[:-1], result.of if result.by else result.of[-1:])
        across, coloured = (across, coloured) if across else (coloured, [])
    body, cut = _over_the_data(result, sample, across, coloured, joined=bool(along))
    differing = [name for name in (*result.averaged_over, *result.held) if name not in allowed_for]
    own_values = f"The points have their own {listed(differing, 4)}." * bool(len(sample.y) and differing)
    return g.titled(body, heading(result), *notes, own_values, censoring_note(sample), sample.note, *cut)


def contrasts(context: ReportContext) -> Spec:
    result: MeansResult = context.result
    note = f"The {percent(result.level)} intervals hold together, by {adjustment_name(result)}"
    note += f", within each {listed(result.by, 3)}." if result.by else "."
    if not result.ratios_of:
        x = g.number("x", f"Difference{on_scale(result)}", padding=10)
        return _intervals(result.contrasts, x, 0, f"Contrasts of {'slopes' if result.slope else 'means'}", note)
    ratios = [
        row.model_copy(
            update={"estimate": row.ratio or None, "lower": row.ratio_lower or None, "upper": row.ratio_upper}
        )
        for row in result.contrasts
    ]
    x = g.number("x", "Ratio, of the first to the second", {"format": "~g"}, type="log", padding=10, nice=False)
    return _intervals(ratios, x, 1, f"Ratios of {result.ratios_of}", note)


def _sample(context: ReportContext) -> tuple[Sample, set[str]]:
    """The rows on the footing of the means, and the held columns that this allows for.

    A parameter and a latent scale were not observed, so they have no points.
    """
    seen, result = Observations(context), context.result
    sample = seen.sample(g.MOST_POINTS)
    if context.request.parameter or seen.leaders[0].statement.levels:
        return sample.without_points(result.quantity), set()
    sample, offsets = (sample.as_proportions(), set()) if seen.sized else at_held_offset(seen, sample, result.held)
    levels = {name: value for name, value in result.held.items() if not isinstance(value, float)}
    wanted = np.array([at == levels for _, at in labelled_rows(sample.table, list(levels))])
    return replace(sample, y=np.where(wanted, sample.y, np.nan)), {*offsets, *levels}


def _is_a_scale(result: MeansResult, sample: Sample, name: str) -> bool:
    """Whether the means are at several values of a number, and the rows at others too."""
    chosen = {row.at[name] for row in result.means}
    seen = {at[name] for _, at in labelled_rows(sample.table, [name])}
    return sample.table.columns[name].kind in ("numeric", "date") and len(chosen) > 1 and not seen <= chosen


def _over_the_data(
    result: MeansResult, sample: Sample, across: list[str], coloured: list[str], *, joined: bool
) -> tuple[Spec, list[str]]:
    """The chart, and notes of what it leaves out."""
    every_place, every_group = (
        list(dict.fromkeys(group_name(row.at, names) for row in result.means)) for names in (across, coloured)
    )
    places, groups = every_place if joined else every_place[: g.MOST_ROWS], every_group[: len(g.PALETTE)]
    shifts, cells = dodged(groups), [at for _, at in labelled_rows(sample.table, [*across, *coloured])]

    def located(at: Spec, spread: float = 0.0) -> Spec:
        name, group = group_name(at, across), group_name(at, coloured)
        shift = shifts.get(group, 0.0) + spread * 0.7 / len(groups)
        where = {"x": at[across[0]]} if joined else {"name": name if name in places else None, "shift": shift}
        return where | {"group": group if group in shifts else _OTHER}

    dots = [located(at, spread) for at, spread in zip(cells, jitter(len(cells)), strict=True)]
    rows = [(at, row) for row in result.means if (at := located(row.at))["group"] != _OTHER]
    colours = dict(zip(groups, g.PALETTE, strict=False)) | {
        dot["group"]: g.GREY for dot in dots if dot["group"] == _OTHER
    }
    place = {"x": column_axis(sample, across[0])} if joined else group_axes(places, ", ".join(across))
    place["y"] = _height(result, sample)
    key = place | {"color": g.colours(colours, ", ".join(coloured) or None)}
    centres = [at | {"y": row.estimate} for at, row in rows]
    bars = [at | {"y": row.lower, "end": row.upper} for at, row in rows]
    layers = [
        points(sample, dots, key if coloured else place, 0.3),
        g.layer(g.mark("line", strokeWidth=1.5), centres * joined, **key),
        g.layer(g.mark("rule", strokeWidth=3.5), bars, **key, y2=g.field("end")),
        g.layer(g.mark("point", fill="white", opacity=1, size=55), centres, **key),
    ]
    cut = [g.first(len(places), len(every_place), "groups"), g.first(len(groups), len(every_group), "levels")]
    return g.chart(layers), [*cut, _missing(result.means)]


def _height(result: MeansResult, sample: Sample) -> Spec:
    """A few large counts would otherwise press all the means to the floor."""
    highest = max((row.upper or 0.0 for row in result.means), default=0.0)
    if result.link == "log" and len(sample.y) and np.nanmin(sample.y) >= 0 and np.nanmax(sample.y) > 4 * highest:
        return g.number("y", f"{sample.title} (square-root scale)", type="sqrt", nice=False, padding=8)
    return g.number("y", sample.title, nice=False, padding=8)


def _intervals(rows: Sequence[Estimate], x: Spec, line: float | None, title: str, *notes: str) -> Spec:
    known = [row for row in rows if row.estimate is not None]
    if not (shown := known[:_MOST_INTERVALS]):
        raise NothingToDraw("There is no finite estimate.")
    place = {"x": x, "y": g.names((row.name for row in shown), None)}
    bars = [{"name": row.name, "x": row.lower, "end": row.upper} for row in shown]
    centres = [{"name": row.name, "x": row.estimate} for row in shown]
    layers = [
        g.guide("x", x, line),
        g.layer(g.mark("rule", g.BLUE, strokeWidth=2.5), bars, **place, x2=g.field("end")),
        g.layer(g.mark("circle", g.BLUE, size=70, opacity=1), centres, **place),
    ]
    body = g.chart(layers, 420, len(shown) * (28 if len(shown) <= 12 else 18))
    return g.titled(body, title, *notes, _missing(rows), g.first(len(shown), len(known), "intervals"))


def _missing(rows: Sequence[Estimate]) -> str:
    absent = [row.name for row in rows if row.estimate is None]
    return f"No finite estimate: {listed(absent, 3)}." * bool(absent)
