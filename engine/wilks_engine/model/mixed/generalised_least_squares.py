"""A linear mixed model's information about its mean, XᵀV⁻¹X, as the variances in V change."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.mixed.integral import profiled
from wilks_engine.model.mixed.marginal import Marginal


def information_along(likelihood: Marginal, theta: Array, directions: Array) -> Array:
    """dᵀ XᵀV⁻¹X d for each member of `theta` and each row d of `directions`: (members, directions).

    A covariance matrix may be a rounding error short of valid, as it is beside a singular fit.
    """
    integrand, covariances, found = likelihood.integrand, likelihood.covariances, []
    turned = integrand.conditional.whitened(directions)
    for _, own in likelihood.parts(theta):
        beta, entries = integrand.conditional.whitened(own), covariances.at(covariances.entries.values(own))
        modes = integrand.modes(beta, covariances.entries.matrix(entries), beta)
        found.append(np.vecdot(turned @ profiled(integrand, beta, modes, observed=False).curvature, turned))
    return np.concatenate(found)
