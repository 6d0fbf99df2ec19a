"""Weakly informative priors, scaled to the data."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.bayes.priors import Prior
from wilks_engine.distributions.families import LINEAR_PREDICTOR
from wilks_engine.inference.fit import Fit
from wilks_engine.linear_algebra import norms
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.mixed.binding import UNITLESS_LINKS
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.optimise.information import information_subspaces

_WIDTH = 2.5
"""That of rstanarm's default priors."""
_WIDEST = 1e6
"""Times its size, for a coefficient on which the data have next to no information."""


def default_priors(model: BoundModel, mle: Fit | None, typical: Array, guess: Array) -> list[Prior]:
    """A prior for each coefficient: normal in a linear predictor, uniform between two bounds, and otherwise t₃.

    Each scale is at least 2.5 times the distance from its centre to the estimate, so that no prior conflicts with the
    data. `typical` holds finite estimates, and `guess` the starting values.
    """
    likelihood, space = model.likelihood, model.likelihood.space
    regular = mle.regular if mle else np.zeros(len(typical), bool)
    # One observation's worth of error; or, where coefficients are correlated, several standard errors.
    errors = np.sqrt(likelihood.n) / information_subspaces(likelihood, typical[None]).scale[0]
    errors = np.where(space.log_scale, 0.0, np.minimum(errors, _WIDEST * (1 + np.abs(typical))))
    errors = np.maximum(errors, np.where(regular, 2 * mle.se if mle else 0.0, float(model.distribution.discrete)))
    centres = np.clip(0.0, space.lower, space.upper)
    scales, linear = _WIDTH * np.maximum(np.abs(typical - centres), errors), np.zeros(len(typical), bool)
    layouts = [(symbol, layout) for symbol, layout in model.layouts.items() if layout.estimated]
    for (symbol, layout), (columns, design) in zip(layouts, likelihood.structure.blocks, strict=True):
        if design is None:
            continue
        means, spreads = design.moments()
        unit, linear[columns] = np.sqrt(np.mean((typical[columns] @ design) ** 2)), True
        if layout.unknown.of_formula:
            centres[columns] = guess[columns]
        if layout.unknown.link in UNITLESS_LINKS or model.spec.statement.levels:
            unit = 1.0
        elif symbol == LINEAR_PREDICTOR and layout.unknown.link == "identity":
            unit = model.distribution.rough_location(likelihood.observed).std() or 1.0
        # A slope may move its predictor by 2.5 units for each SD of its column, as in rstanarm, and an intercept lies
        # as far out as the slopes can carry it from the middle of the data.
        reach = np.sqrt(1 + np.sum((means[spreads > 0] / spreads[spreads > 0]) ** 2))
        usual = _WIDTH * unit * np.where(spreads > 0, 1 / spreads, reach)
        if layout.unknown.of_formula or layout.unknown.link in UNITLESS_LINKS:
            scales[columns] = _WIDTH * np.abs(typical - centres)[columns]
        scales[columns] = np.maximum(scales[columns], usual)
    if model.mixed:
        scales[len(model.pooled.names) :] = _sd_scales(model, model.mixed, typical)
    return [
        Prior("uniform", (low, high))
        if high - low < np.inf
        else Prior("normal", (rounded(centre, scale), rounded(scale)))
        if is_linear
        else Prior("student_t", (3.0, centre, rounded(scale)))
        for low, high, centre, scale, is_linear in zip(
            space.lower.tolist(), space.upper.tolist(), centres.tolist(), scales, linear, strict=True
        )
    ]


def _sd_scales(model: BoundModel, likelihood: Marginal, typical: Array) -> Array:
    """As in brms: 2.5 units of the linear predictor, which for a slope is 2.5 for each SD of its column."""
    entries, conditional, units = likelihood.covariances.entries, likelihood.integrand.conditional, []
    sizes = np.sqrt(np.mean(conditional.shifted_predictors(conditional.whitened(typical[None])) ** 2, axis=(1, 2)))
    for each, block in zip(model.random, likelihood.integrand.design.blocks, strict=True):
        link, unit = model.layouts[each.symbol].unknown.link, sizes[likelihood.integrand.design.owners[block.start]]
        if each.symbol == LINEAR_PREDICTOR and link == "identity":
            unit = model.distribution.rough_location(likelihood.observed).std()
        units += [1.0 if link in UNITLESS_LINKS or model.spec.statement.levels else unit] * len(each.columns)
    usual = (np.array(units) * norms(np.linalg.inv(entries.whitening)))[entries.rows[entries.estimated]]
    return np.asarray(_WIDTH * np.maximum(usual, np.abs(typical[len(model.pooled.names) :])))


def rounded(value: float, scale: float | None = None) -> float:
    """To two significant digits of `scale`, which is the value itself unless given; a size of 0 becomes 1."""
    size = (value if scale is None else scale) or 1.0
    return round(float(size if scale is None else value), 1 - int(np.floor(np.log10(size)))) + 0.0
