"""The table of a fit's coefficients."""

import math

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.reference import Reference, t_p_values, t_quantile
from wilks_engine.model.binding import BoundModel
from wilks_schemas.fits import Coefficient

_FIGURES = ("estimate", "se", "statistic", "p_value", "wald_lower", "wald_upper")


def coefficient_table(reference: Reference, level: float, r_glm_se: Array | None = None) -> list[Coefficient]:
    """As R's `summary`: estimate / SE against t or z, and the Wald interval estimate ± quantile × SE."""
    fit, se = reference.fit, reference.se
    df = reference.df_of(np.eye(len(se))) if reference.satterthwaite else np.array(reference.df)
    values, reach = fit.estimates, t_quantile(level, df) * se
    limits = np.array([values - reach, values + reach]).T
    statistics = np.where(_zero_is_a_hypothesis(fit.model, fit.theta), values / se, np.nan)
    if sd := reference.sd:
        space = fit.model.likelihood.space
        exact = np.sort(sd.coefficient_at(sd.limit_ratios(level)))
        limits[sd.index], statistics[sd.index] = np.clip(exact, space.lower[sd.index], space.upper[sd.index]), np.nan
    figures = np.array([values, se, statistics, t_p_values(statistics, df), *limits.T]).T.tolist()
    dfs = np.broadcast_to(df, len(se)).tolist()
    return [
        Coefficient(
            name=slot.name, status="aliased" if slot.options.fixed is None else "fixed", estimate=slot.options.fixed
        )
        if (j := slot.index) is None
        else Coefficient(
            name=slot.name,
            status=fit.states[j],
            df=dfs[j] if math.isfinite(statistics[j] + dfs[j]) else None,
            **dict(zip(_FIGURES, figures[j], strict=True)),
            r_laplace_estimate=fit.laplace.estimates[j] if fit.laplace and fit.laplace.reached_supremum else None,
            r_glm_se=None if r_glm_se is None else r_glm_se[j],
        )
        for slot in fit.model.slots
    ]


def _zero_is_a_hypothesis(model: BoundModel, theta: Array) -> Array:
    """False where a coefficient's range leaves 0 out, or where 0 would take an SD, a shape or the like to its edge."""
    space = model.likelihood.space
    given = np.array([slot.options.lower == 0 for slot in model.slots if slot.index is not None], bool)
    possible = ((space.lower < 0) | given) & (space.upper >= 0)
    for j, domain in list(enumerate(model.distribution.arguments.values()))[model.distribution.has_location :]:
        for (at,) in (range(len(theta))[block.columns] for block in model.structure.blocks if block.size == 1):
            if possible[at] and model.structure.enters[j, at]:
                zeroed = np.where(np.arange(len(theta)) == at, 0.0, theta)[None]
                values = model.pooled.likelihood.arguments(zeroed[:, : len(model.pooled.names)])[j]
                possible[at] = np.any((values > domain.lower) & (values < domain.upper)) or bool(
                    model.spec.statement.levels
                )
    return np.asarray(possible)
