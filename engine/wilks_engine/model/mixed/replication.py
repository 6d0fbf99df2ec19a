"""Which fixed effects are learnt by comparing groups, so that the groups are their replicates and not the rows."""

from collections.abc import Iterator

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.mixed.curvature import natural_factor
from wilks_engine.model.mixed.integral import profiled
from wilks_engine.model.mixed.marginal import Marginal

_WIDENINGS = np.array([4.0, 16.0])
_GROWTH = 2.0
"""From one widening to the next, a variance grows by nearly 4 if it comes from the groups, and hardly if from rows."""


def compared_among_groups(likelihood: Marginal, theta: Array) -> Iterator[Array]:
    """For each random term, the fixed coefficients whose variance grows with that of its effects.

    This follows from the design. It holds where an SD is estimated as 0, which is when a test misleads most.
    """
    integrand, (beta, modes) = likelihood.integrand, likelihood.modes(theta[None])
    design, whitening, beta = integrand.design, integrand.conditional.whitening, beta.repeat(2, axis=0)
    factor, natural = modes.scaling.factor, natural_factor(design, modes)
    own, near = np.eye(beta.shape[1]) if whitening is None else np.linalg.inv(whitening), design.turned(factor, modes.u)
    for block in design.blocks:
        wider = factor @ factor.mT + _WIDENINGS[:, None, None] * (natural[..., block] @ natural[..., block].mT)
        there = integrand.modes(beta, wider, near.repeat(2, axis=0))
        curvature = np.nan_to_num(profiled(integrand, beta, there, observed=False).curvature)
        scale = np.sqrt(np.abs(curvature[0].diagonal()))
        scale[scale == 0] = 1.0
        inverse = np.linalg.pinv(curvature / np.outer(scale, scale), hermitian=True)
        narrow, wide = np.vecdot(own / scale @ inverse, own / scale)
        yield wide > _GROWTH * narrow
