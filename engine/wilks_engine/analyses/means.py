"""The analysis behind `/v1/means`."""

from collections.abc import Callable

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.links import LINKS
from wilks_engine.formula.conversions import as_factor
from wilks_engine.inference.fit import Fit, require_maximum
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.means.contrasts import adjusted, pairs_within
from wilks_engine.inference.means.estimates import Estimates, estimates_of, marginal_functions, marginal_slopes
from wilks_engine.inference.means.levels import level_named
from wilks_engine.inference.means.notices import constant_notices, grid_notices, missing_notices
from wilks_engine.inference.means.question import Asked, read_question
from wilks_engine.inference.means.reference_grid import ReferenceGrid, reference_grid
from wilks_engine.inference.means.scale import Scale, scales_of
from wilks_engine.inference.notices import fit_notices
from wilks_engine.inference.overdispersion import dispersion, overdispersion_notices
from wilks_engine.inference.prediction.forecast import at_edge
from wilks_engine.inference.reference import Reference, inference_used, t_p_values, t_quantile, wald_reference
from wilks_engine.inference.satterthwaite import restricted_if_linear
from wilks_engine.inference.small_samples import narrow_interval_notices
from wilks_engine.model.binding import bind_request, integration_of
from wilks_engine.model.new_rows import blamed_on
from wilks_engine.progress import Progress
from wilks_engine.row_labels import labelled_rows
from wilks_engine.table import Table, Tables
from wilks_schemas.base import Inference
from wilks_schemas.means import Adjustment, Contrast, Mean, MeansRequest, MeansResult
from wilks_schemas.problems import Refusal, within


def run_means(
    request: MeansRequest,
    tables: Tables,
    progress: Progress,
    reference_of: Callable[[Fit, Inference], Reference] = wald_reference,
) -> MeansResult:
    """Marginal means or slopes, and their contrasts. As `emmeans`, `emtrends` and `contrast` of R's emmeans."""
    (model,), notices = bind_request(request, tables["data"])
    model = restricted_if_linear(model, request.inference)
    with within("parameter"):
        scales = scales_of(model, request.parameter)
    asked = read_question(request, first := scales[0])
    grid = _grid(first, asked)
    labels, groups = _labels(grid.cells, asked.of), _labels(grid.cells, asked.by)
    families = np.cumsum([a != b for a, b in zip(groups, [groups[0], *groups], strict=False)])
    adjustment, pairs = _pairs(request, asked, labels, families)
    fit = require_maximum(maximise(model))
    progress(0.8)
    reference, means, contrasts, aliased = reference_of(fit, request.inference), [], [], False
    for scale in scales:
        category = [scale.predictand.name] * (len(scales) > 1)
        within_groups = [f" | {name}" if (name := " ".join([*filter(None, [g]), *category])) else "" for g in groups]
        with blamed_on("at"):
            functions = (
                marginal_slopes(fit, scale, grid, asked.slope) if asked.slope else marginal_functions(fit, scale, grid)
            )
        names = [(label or "overall") + group for label, group in zip(labels, within_groups, strict=True)]
        means += _means(found := estimates_of(reference, functions), names, grid.cells, scale, request)
        aliased |= bool(found.aliased.any())
        if adjustment:
            found = estimates_of(reference, functions.differences(*pairs))
            names = [f"{labels[a]} - {labels[b]}{within_groups[a]}" for a, b in zip(*pairs, strict=True)]
            p_values, reach = adjusted(found, pairs, families, adjustment, request.level)
            contrasts += _contrasts(found, names, p_values, reach, ratios=bool(scale.ratios and not asked.slope))
    notices += fit_notices(fit) + narrow_interval_notices(reference) + overdispersion_notices(fit, dispersion(fit))
    notices += grid_notices(first, asked, grid)
    held = {name: own for name, own in asked.others.items() if len(own.values) == 1}
    return MeansResult(
        name=model.name,
        n=model.likelihood.n,
        quantity=first.predictand.name if len(scales) == 1 else "the probability of each category",
        link=first.link,
        of=asked.of,
        by=asked.by,
        slope=asked.slope,
        averaged_over=[name for name in asked.others if name not in held],
        held=labelled_rows(Table(held, 1), list(held))[0][1],
        typical_group=bool(model.random),
        reml=model.spec.reml,
        level=request.level,
        inference=inference_used([reference]),
        integration=integration_of(model),
        adjustment=adjustment,
        ratios_of=first.ratios if adjustment and not asked.slope else None,
        means=means,
        contrasts=contrasts,
        warnings=notices + missing_notices([*means, *contrasts], aliased=aliased) + constant_notices(contrasts),
    )


def _grid(scale: Scale, asked: Asked) -> ReferenceGrid:
    grid = reference_grid(scale, asked.levels, [*asked.by[::-1], *asked.of[::-1]])
    if not grid.cells.rows:
        raise Refusal("no_rows", "None of the chosen levels occur together.", "Choose others.", field="at")
    return grid


def _labels(cells: Table, names: list[str]) -> list[str]:
    factors = [as_factor(cells.columns[name]) for name in names]
    return [" ".join(own.levels[int(own.values[row])] for own in factors) for row in range(cells.rows)]


def _pairs(
    request: MeansRequest, asked: Asked, labels: list[str], families: Array
) -> tuple[Adjustment | None, tuple[Array, Array]]:
    kind, controls = request.contrasts or ("pairwise" if request.control is None else "control"), None
    if kind == "none":
        return None, (families[:0], families[:0])
    if kind == "control":
        with within("control"):
            known = list(dict.fromkeys(labels))
            control = known[0] if request.control is None else level_named(request.control, known, " ".join(asked.of))
        controls = np.array([label == control for label in labels])
    pairs = pairs_within(families, controls)
    return None if not len(pairs[0]) else "dunnett" if kind == "control" else "tukey", pairs


def _means(found: Estimates, names: list[str], cells: Table, scale: Scale, request: MeansRequest) -> list[Mean]:
    link, linear, se = LINKS["identity" if request.slope else scale.link], found.values, found.se
    estimates, reach = link.invert(linear), np.where(se > 0, t_quantile(request.level, found.df) * se, se)
    lower, upper = link.limits(linear, reach)
    # Only at the edge of its range does a mean that follows an infinite estimate have a value.
    estimates[found.infinite & ~at_edge(estimates, link.range)] = np.nan
    statistics = linear / se if request.slope else np.full(len(se), np.nan)
    columns = {
        "estimate": estimates,
        "se": se * np.abs(link.slope(linear)),
        "df": found.df,
        "lower": lower,
        "upper": upper,
        "statistic": statistics,
        "p_value": t_p_values(statistics, found.df),
        "link_estimate": np.where(found.infinite, np.nan, linear),
        "link_se": se,
    }
    places = labelled_rows(cells, list(cells.columns)[::-1])
    return [Mean(name=name, at=at, **row) for name, (_, at), row in zip(names, places, _rows(columns), strict=True)]


def _contrasts(found: Estimates, names: list[str], p_values: Array, reach: Array, *, ratios: bool) -> list[Contrast]:
    values = np.where(found.infinite, np.nan, found.values)
    columns = {"estimate": values, "lower": values - reach, "upper": values + reach}
    if ratios:
        columns |= dict(zip(("ratio", "ratio_lower", "ratio_upper"), map(np.exp, [*columns.values()]), strict=True))
    columns |= {"se": found.se, "df": found.df, "statistic": values / found.se, "p_value": p_values}
    return [Contrast(name=name, **row) for name, row in zip(names, _rows(columns), strict=True)]


def _rows(columns: dict[str, Array]) -> list[dict[str, float]]:
    return [dict(zip(columns, row, strict=True)) for row in np.array(list(columns.values())).T.tolist()]
