"""Whether one model's random effects are a special case of another's."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.linear_algebra import column_norms
from wilks_engine.model.mixed.curvature import covariance_products
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.tolerances import INVOLVED, TINY

_PROBES = 3
"""Two covariance matrices that do the same to so many random vectors are equal."""
_SAME = 1e-7
"""A relative difference below this is rounding, or the error of the match between the fixed parts."""


def matching_covariances(
    large: Marginal, beta: Array, small: Marginal | None, theta: Array
) -> tuple[Array, int] | None:
    """The coefficients of `large` that give the rows the covariance which `small` does at `theta`, if there are any.

    `beta` is where their fixed parts match. Also gives the number of dimensions that the covariance matrices lack.
    """
    design, entries = large.integrand.design, large.covariances.entries
    values = np.zeros(len(entries.rows))
    if small is not None:
        probes = np.random.default_rng(0).standard_normal(
            (len(large.integrand.conditional.shifted), _PROBES, large.rows)
        )
        if (targets := _targets(large, beta, small, theta, probes)) is None:
            return None
        own = design.owners[entries.rows, None] == range(len(probes))
        columns = covariance_products(design, entries, probes)[:, None] * own[..., None, None]
        columns, wanted = columns.reshape(len(values), -1).T, targets.ravel()
        # Each parameter has its own units.
        sizes = np.repeat(np.abs(targets).max(axis=(1, 2)), targets[0].size)
        sizes[sizes == 0] = 1.0
        lengths = column_norms(columns := columns / sizes[:, None])
        values = np.linalg.lstsq(columns / lengths, wanted / sizes, INVOLVED)[0]
        values *= (np.abs(values) > _SAME * np.abs(values).max()) / lengths
        if np.abs(columns @ values - wanted / sizes).max() > 10 * _SAME:
            return None
    covariance, lost = entries.matrix(values[None])[0], 0
    for at, block in enumerate(design.blocks):
        sizes, vectors = np.linalg.eigh(covariance[block, block])
        if sizes[0] < -_SAME * sizes[-1]:
            return None
        own, kept = entries.blocks == at, sizes > _SAME * sizes[-1]
        absent = np.count_nonzero(own & entries.diagonal & (entries.places < 0) & (entries.fixed == 0))
        lost += int(np.count_nonzero(~kept) - absent) * bool(entries.moving[own].any())
        factor = np.linalg.solve(entries.whitening[block, block], vectors[:, kept] * np.sqrt(sizes[kept]))
        covariance[block, block] = factor @ factor.T
    found = np.r_[beta, entries.standardised(covariance[None])[0, entries.estimated]]
    found[len(beta) :] = large.space.clip(found)[len(beta) :]
    # Whatever is fixed or bounded must allow it.
    scale = np.abs(values * entries.diagonal) @ entries.same_block
    reached = np.abs(large.point(found[None])[1][0] - values) <= np.sqrt(_SAME) * scale + TINY**0.1
    return (found, lost) if reached.all() else None


def _targets(large: Marginal, beta: Array, small: Marginal, theta: Array, probes: Array) -> Array | None:
    """ZΣZᵀ × probes under `small`, for each shifted parameter of `large`. None if `large` shifts no such parameter."""
    design, entries = small.integrand.design, small.covariances.entries
    values, owners = small.point(theta[None])[1][0], design.owners[entries.rows]
    own_probes = np.zeros((len(small.integrand.conditional.shifted), *probes.shape[1:]))
    partners = {}
    for owner in np.unique(owners[values * entries.diagonal > TINY**0.1]).tolist():
        shift = np.sqrt(values[entries.diagonal & (owners == owner)].sum()) / 10
        args = _shifted(small, theta, owner, shift)[: len(small.distribution.arguments)]
        wanted = next(iter(large.distribution.special_cases(small.distribution, args)), None)
        alike = (at for at in range(len(probes)) if wanted and _agree(_shifted(large, beta, at, shift), wanted))
        if (partner := next(alike, None)) is None:
            return None
        partners[owner], own_probes[owner] = partner, probes[partner]
    found, variates = np.zeros(probes.shape), covariance_products(design, entries, own_probes)
    for owner, partner in partners.items():
        found[partner] += np.tensordot(values * (owners == owner), variates, 1)
    return found


def _shifted(likelihood: Marginal, theta: Array, owner: int, shift: float) -> list[Array]:
    """The arguments with one parameter's linear predictor moved."""
    conditional = likelihood.integrand.conditional
    shifts = shift * (np.arange(len(conditional.shifted)) == owner)[:, None, None] * np.ones((1, likelihood.rows))
    return [values[0] for values in conditional.given(shifts).arguments(conditional.whitened(theta[None]))]


def _agree(args: list[Array], wanted: list[Array | None]) -> bool:
    pairs = ((own, other) for own, other in zip(args, wanted, strict=False) if other is not None)
    return all(np.abs(own - other).max() <= np.sqrt(_SAME) / 10 * np.abs(other).max() for own, other in pairs)
