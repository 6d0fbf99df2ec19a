"""Starting values for the SDs and correlations of random effects."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.linear_algebra import norms
from wilks_engine.model.mixed.integrated import Integrated
from wilks_engine.model.mixed.products import sums

_LEAST = 0.3
"""Of a variance, as a share of a group's sampling variance, so that no start lies on the boundary."""


def _at_zero(objective: Integrated, beta: Array) -> tuple[Array, Array]:
    """With all effects 0, each row's slopes; and for each column, the mean expected information of a group."""
    conditional, design = objective.integrand.conditional, objective.integrand.design
    count, owners = len(conditional.shifted), design.owners
    rows = conditional.run("scoring", conditional.whitened(beta), np.zeros((count, len(beta), objective.rows)))[0]
    information = rows[1 + count + owners * (count + 1)].sum(axis=2).T / design.group_counts
    return rows[1 : 1 + count], np.where((information > 0) & (information < np.inf), information, 1.0)


def by_moments(objective: Integrated, beta: Array, unitless: Array) -> Array:
    """`beta`, and then the Σ at which the groups' scores would vary as much as they do.

    A `unitless` column is on a log or logit scale, where that overstates a large variance as the lognormal's would.
    """
    design, entries = objective.integrand.design, objective.covariances.entries
    slopes, information = _at_zero(objective, beta)
    scores = np.nan_to_num(sums(design.sparsity.pattern, design.values[None], slopes), posinf=0.0, neginf=0.0)
    covariance = np.nan_to_num(design.outer_sums(scores, scores), posinf=0.0, neginf=0.0)
    within, structure = np.ones((len(beta), 1)), objective.integrand.conditional.rows.structure
    if objective.integrand.linear is not None and structure.separable and structure.enters[1].sum() == 1:
        # A normal model's SD starts at the scatter that is left within groups.
        explained = np.sum(covariance.diagonal(axis1=1, axis2=2) / information, axis=1, keepdims=True)
        scatter = structure.enters[1] & objective.space.log_scale[: beta.shape[1]]
        if scatter.any() and objective.n > 2 * design.size:
            within = np.clip((objective.n - explained) / (objective.n - design.size), _LEAST**2, 1)
            beta = np.where(scatter, beta * np.sqrt(within), beta)
    for block in design.blocks:
        sizes, vectors = np.linalg.eigh(covariance[:, block, block] / design.group_counts[block.start])
        sizes = np.maximum(sizes / information[:, block] - within, _LEAST * within) / information[:, block]
        sizes = np.log1p(sizes) if unitless[block.start] else sizes
        factor = np.linalg.solve(entries.whitening[block, block], vectors * np.sqrt(sizes)[:, None])
        covariance[:, block, block] = factor @ factor.swapaxes(1, 2)
    return objective.space.clip(np.c_[beta, entries.standardised(covariance)[:, entries.estimated]])


def scattered(objective: Integrated, beta: Array, typical: Array, unitless: Array, rng: np.random.Generator) -> Array:
    """Each of `beta`, and then uncorrelated SDs of about one row's error at `typical`. The first is not random."""
    design, entries = objective.integrand.design, objective.covariances.entries
    errors = np.sqrt(objective.n / design.group_counts / _at_zero(objective.select(np.zeros(1, int)), typical)[1][0])
    sds = np.where(unitless, np.minimum(errors, 1.0), errors) / norms(entries.whitening, -2) / 2
    values = sds[entries.rows] * np.exp(
        rng.standard_normal((len(beta), len(entries.rows))) * (np.arange(len(beta)) > 0)[:, None]
    )
    return objective.space.clip(np.c_[beta, (values * entries.diagonal)[:, entries.estimated]])
