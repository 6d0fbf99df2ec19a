"""The effect of each fitted group, and how far the effects move each row."""

from collections.abc import Sequence

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.mixed.layout import RandomLayout
from wilks_engine.model.mixed.marginal import Marginal
from wilks_schemas.fits import GroupEffects


def group_effects(likelihood: Marginal, random: Sequence[RandomLayout], theta: Array) -> list[GroupEffects]:
    """The conditional modes and their SDs, as lme4's `ranef(condVar = TRUE)`."""
    modes, design = likelihood.modes(theta[None])[1], likelihood.integrand.design
    pattern, inverse, found = design.sparsity.pattern, modes.precision.inverse()[0], []
    factors = np.linalg.solve(likelihood.covariances.entries.whitening, modes.scaling.factor[0])
    entries, values = likelihood.covariances.entries, likelihood.covariances.entries.values(theta[None])[0]
    for each, block in zip(random, design.blocks, strict=False):
        rows = np.empty(each.grouping.count, np.intp)
        rows[each.grouping.codes] = np.arange(likelihood.rows)
        columns = np.arange(block.start, block.stop)
        high, low = np.maximum.outer(columns, columns), np.minimum.outer(columns, columns)
        spherical = inverse[pattern.positions[(high * (high + 1) // 2 + low)[..., None], rows]]
        factor = factors[block, block] * (values[entries.diagonal][block, None] > 0)
        effects = factor @ modes.u[0, pattern.effects[block, rows]] + 0.0
        sds = np.sqrt(np.einsum("ej,ek,jkg->eg", factor, factor, spherical))
        found += listed_effects(each, effects, sds)
    return found


def arguments_with_effects(likelihood: Marginal, theta: Array, size: float) -> list[Array]:
    """Each row's arguments with no effects, and then with each random term's at `size` SDs: (1 + terms, rows)."""
    (beta, entries), design = likelihood.point(theta[None]), likelihood.integrand.design
    conditional, (covariance,) = likelihood.integrand.conditional, likelihood.covariances.entries.matrix(entries)
    shifts = np.zeros((len(conditional.shifted), 1 + len(design.blocks), likelihood.rows))
    for at, block in enumerate(design.blocks, 1):
        variances = np.sum((z := design.values[block]) * (covariance[block, block] @ z), axis=0)
        shifts[design.owners[block.start], at] = size * np.sqrt(np.maximum(variances, 0.0))
    return conditional.given(shifts).arguments(beta.repeat(shifts.shape[1], axis=0))


def listed_effects(layout: RandomLayout, effects: Array, sds: Array) -> list[GroupEffects]:
    """From arrays of (columns, groups)."""
    group, levels = layout.grouping.name, layout.grouping.levels
    return [
        GroupEffects(
            name=f"{layout.prefix}{name}|{group}",
            group=group,
            count=len(levels),
            levels=levels,
            effects=own.tolist(),
            sds=spread.tolist(),
        )
        for name, own, spread in zip(layout.names, effects, sds, strict=True)
    ]
