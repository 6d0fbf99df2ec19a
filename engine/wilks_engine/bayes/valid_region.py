"""Chooses the transform that maps the whole space onto the region in which a model is valid."""

from dataclasses import replace

import numpy as np
from scipy import linalg, optimize

from wilks_engine.arrays import Array
from wilks_engine.bayes.posterior import Posterior
from wilks_engine.bayes.transform import Polytope, Transform
from wilks_engine.linear_algebra import column_norms, norms, null_space, qr_factor
from wilks_engine.model.likelihood import programmable

_ROUNDING = 1e-10
"""A component or a residual below this, in a row of length 1, is 0."""
_MOST_PRUNED = 4_000_000
"""Faces² × coefficients, with which the time to find the redundant faces grows. This is about a second."""
_MOST_FACES, _MOST_COUPLED = 500, 100_000
"""Of a polytope: its faces, and faces × coordinates². The time of each of Stan's gradients grows with both."""


def within_constraints(posterior: Posterior, modes: Array) -> Posterior:
    """The same posterior, in coordinates that cannot break its model's linear constraints.

    For `k ~ g` with `k` positive, those are the logs of `k` in each group. Priors stay on the coefficients as written,
    and the density gains the Jacobian. `modes` are values of the coefficients that must stay within reach, best first.
    """
    if posterior.likelihood.structure.latent:
        return posterior
    faces = programmable(posterior.likelihood, "Stan").linear_constraints(modes[0])
    # A coefficient with an estimated scale is a product of parameters, in which no constraint is linear.
    scaled = faces[:, :-1][:, posterior.scales[:, 0] >= 0].any(axis=1)
    faces = faces[~scaled & np.all(faces[:, :-1] @ modes.T + faces[:, -1:] > 0, axis=1)]
    if not len(mixed := np.flatnonzero(faces[:, :-1].any(axis=0))):
        return posterior
    identity, lower, upper = np.eye(len(mixed)), posterior.lower.copy(), posterior.upper.copy()
    bounds = np.r_[np.c_[identity, -lower[mixed]], np.c_[-identity, upper[mixed]]]
    bounds = bounds[np.isfinite(bounds[:, -1])]
    is_bound, faces = np.arange(len(faces) + len(bounds)) >= len(faces), np.r_[faces[:, [*mixed, -1]], bounds]
    needed = _needed(faces)
    if is_bound[needed].all():
        return posterior
    is_bound, faces = is_bound[needed], faces[needed]
    to_y = _coordinates(faces[:, :-1])
    normals = faces[:, :-1] @ (basis := np.linalg.inv(to_y))
    sizes = np.abs(normals).max(axis=1)
    normals, offsets = normals / sizes[:, None], faces[:, -1] / sizes
    normals[np.abs(normals) < _ROUNDING] = 0.0
    oblique = np.count_nonzero(normals, axis=1) > 1
    coupled = normals[oblique].any(axis=0)
    if oblique.sum() > _MOST_FACES or len(normals) * coupled.sum() ** 2 > _MOST_COUPLED:
        # The likelihood still enforces the faces that are left out, but nothing else would enforce a bound.
        if is_bound[oblique].any():
            return posterior
        normals, offsets, coupled = normals[~oblique], offsets[~oblique], coupled & False
    lower[mixed] = np.where((normals > 0) & ~coupled, -offsets[:, None], -np.inf).max(axis=0)
    upper[mixed] = np.where((normals < 0) & ~coupled, offsets[:, None], np.inf).min(axis=0)
    own = normals[:, coupled].any(axis=1)
    polytope = Polytope(normals[own][:, coupled], offsets[own])
    polytope = replace(polytope, anchor=np.log(polytope.gaps((to_y @ modes[0, mixed])[coupled])))
    return replace(posterior, transform=Transform(lower, upper, mixed, basis, mixed[coupled], polytope))


def _needed(faces: Array) -> Array:
    """Which inequalities the others do not imply. Of two that are the same, the later is kept.

    By Farkas's lemma one is implied if it is a non-negative combination of the others and of 1 > 0.
    """
    needed = np.ones(len(faces) + 1, bool)
    if len(faces) ** 2 * faces.shape[1] <= _MOST_PRUNED:
        rows = np.r_[faces, np.eye(faces.shape[1])[-1:]]
        rows = rows @ null_space(qr_factor([rows]), len(rows)).inverse_root
        rows /= norms(rows)[:, None]
        for at in range(len(faces)):
            needed[at] = False
            needed[at] = optimize.nnls(rows[needed].T, rows[at], maxiter=100 * len(rows))[1] > _ROUNDING
    return needed[:-1]


def _coordinates(normals: Array) -> Array:
    """An invertible matrix: as many independent `normals` as there are, then the directions that they leave free."""
    spaces = null_space(qr_factor([normals]), len(normals))
    chosen = linalg.qr((normals / column_norms(normals)).T, mode="r", pivoting=True)[1][: int(spaces.rank)]
    return np.asarray(np.r_[normals[np.sort(chosen)], spaces.null[:, spaces.null.any(axis=0)].T * spaces.scale])
