"""The directions that the expected information determines, and quadratic models that are formed along them."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import kernel
from wilks_engine.linear_algebra import Subspaces, null_space
from wilks_engine.optimise.conjugate import diagonal_run
from wilks_engine.optimise.objective import Objective
from wilks_engine.optimise.quadratic import Quadratic, expanded_model, given_model
from wilks_engine.tolerances import TINY


def information_subspaces(objective: Objective, theta: Array, free: Array | bool = True) -> Subspaces:
    """The `null_space` of the objective's `information_factor` in the `free` coefficients.

    That factor is found only if the matrix itself has lost digits, and then not for a diagonal block of it.
    """
    free = np.broadcast_to(free, theta.shape)
    expansion = objective.derivatives(theta, np.zeros(len(theta), bool))
    plain = given_model(expansion, free)
    scale = np.where(free & (plain.root_diagonal > 0), plain.root_diagonal, 1.0)
    if np.all(plain.is_accurate(free) & (plain.value < np.inf)):
        return Subspaces(plain.covariance_root(), np.zeros((*free.shape, 0)), scale, free.sum(axis=1))
    lead = np.zeros(theta.shape[1], bool)
    lead[slice(*_diagonal_run(np.array(expansion.curvature.any(axis=0), float)))] = True
    lead &= np.all(plain.root_diagonal**2 > TINY, axis=0)
    if lead.all() or not lead.any():
        return null_space(objective.information_factor(theta) * free[:, None, :], objective.rows)
    # Each other coefficient is moved with the leading ones so as to be orthogonal to them, as by centring in groups.
    basis = np.zeros((*theta.shape, np.count_nonzero(~lead)))
    basis[:, ~lead] = np.eye(basis.shape[2])
    basis[:, lead] = -expansion.curvature[:, lead][:, :, ~lead] / scale[:, lead, None] ** 2
    basis *= free[:, :, None] & free[:, None, ~lead]
    rest = null_space(objective.information_factor(theta, basis), objective.rows, scale[:, ~lead])
    null = scale[..., None] * (basis @ (rest.null / rest.scale[..., None]))
    root = np.concatenate([np.eye(len(lead))[:, lead] * (free / scale)[..., None], basis @ rest.inverse_root], axis=2)
    return Subspaces(root, null @ null_space(null, 1).inverse_root, scale, rest.rank + free[:, lead].sum(axis=1))


def whitened_model(
    objective: Objective, theta: Array, free: Array, exact: Array, spectral: Array | None = None
) -> Quadratic:
    """With H formed in a basis where the expected information is the identity, which loses half as many digits."""
    space = objective.space
    if space.bounded:
        free = free & ~space.active_bounds(theta, objective.derivatives(theta, exact & False).gradient)
    basis = information_subspaces(objective, theta, free).inverse_root
    return expanded_model(objective, theta, free, exact, exact & False if spectral is None else spectral, basis)


@kernel
def _diagonal_run(matrix: Array) -> tuple[int, int]:
    return diagonal_run(matrix)
