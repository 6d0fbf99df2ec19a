"""F tests of the terms of a linear mixed model, as from lmerTest's `anova(type = 2)`."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import scipy.linalg

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.comparison.warm_starts import recoded
from wilks_engine.inference.reference import Reference
from wilks_engine.inference.satterthwaite import joint_degrees_of_freedom
from wilks_engine.linear_algebra import column_norms, qr_factor
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.likelihood import row_wise


def wald_tests(reference: Reference, pairs: Sequence[tuple[BoundModel, BoundModel]]) -> list[tuple[float, float]]:
    """F and its second degrees of freedom for each reduced and full model, which differ in the mean's terms."""
    fit, model, turned = reference.fit, reference.fit.model.pooled, []
    of_mean, factor = np.flatnonzero(model.structure.enters[0]), _design_factor(model)
    for pair in pairs:
        contrasts = _contrasts(factor, *(factor @ _columns(model, own.pooled)[:, of_mean].T for own in pair))
        hypothesis = np.zeros((len(contrasts), len(fit.theta)))
        hypothesis[:, of_mean] = contrasts
        # Along these axes the estimates are independent, each with an SE of 1.
        axes, errors, _ = np.linalg.svd(hypothesis @ reference.covariance_root, full_matrices=False)
        turned.append((axes / errors).T @ hypothesis)
    each = np.split(reference.df_of(np.vstack(turned)), np.cumsum([len(own) for own in turned[:-1]], dtype=int))
    statistics = (float(np.mean(np.square(own @ fit.theta))) for own in turned)
    return list(zip(statistics, map(joint_degrees_of_freedom, each), strict=True))


def _design_factor(model: BoundModel) -> Array:
    """R with RᵀR = XᵀX, for the design X of the mean."""
    likelihood, theta = row_wise(model.likelihood, "An F test"), np.ones((1, len(model.names)))
    frequencies, of_mean = likelihood.units.frequencies, model.structure.enters[0]

    def rows(block: slice) -> Array:
        design = likelihood.take(block).jacobians(theta)[1][0][0, of_mean]
        return cast(Array, (design if frequencies is None else design * np.sqrt(frequencies[block])).T)

    return qr_factor(map(rows, blocks_of(likelihood.rows, theta.size, theta.size)))


def _columns(whole: BoundModel, part: BoundModel) -> Array:
    """Each column of a smaller model's mean, as coefficients of the whole."""
    return np.nan_to_num(recoded(whole, part, np.eye(len(part.names))[part.structure.enters[0]]))


def _contrasts(factor: Array, reduced: Array, full: Array) -> Array:
    """What the full model's further columns gain once the reduced one's are fitted, as functions of the coefficients.

    Each has 1 for its own column, and 0 for those before it. The degrees of freedom depend a little on that choice.
    """
    known, count = np.linalg.qr(reduced)[0], full.shape[1] - reduced.shape[1]
    rest = (full - known @ (known.T @ full)) / column_norms(full)
    further = np.sort(scipy.linalg.qr(rest, mode="r", pivoting=True)[1][:count])
    axes, triangle = np.linalg.qr(np.c_[reduced, full[:, further]])
    return np.asarray((axes / triangle.diagonal())[:, -count:].T @ factor)
