"""Satterthwaite's degrees of freedom for the mean of a linear mixed model, as in R's lmerTest.

An estimate's variance v is itself estimated, from the variance components. It is taken to be a multiple of χ²(ν) with
the same mean and variance, so ν = 2v² / Var(v), and Var(v) comes from the delta method (Giesbrecht and Burns, 1985).
"""

from typing import cast

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.inference.fit import Fit
from wilks_engine.linear_algebra import norms, qr_factor
from wilks_engine.model.binding import BoundModel, restated
from wilks_engine.model.mixed.generalised_least_squares import information_along
from wilks_engine.model.mixed.marginal import Marginal
from wilks_schemas.base import Inference

_STEP = 1e-3
"""Of a central difference, in standard errors."""
_SAME_DF = 1e-3
"""In a balanced design, degrees of freedom differ by less than this share, which is the solver's error."""


def restricted_if_linear(model: BoundModel, inference: Inference) -> BoundModel:
    """A linear mixed model by REML, unless it says otherwise. Its t and F are then exact in a balanced design."""
    mean = model.mixed.linear_mean if model.mixed else None
    wanted = inference == "auto" and mean is not None and mean.any() and not model.spec.states_method
    return restated(model, reml=True) if wanted else model


def applies_to(fit: Fit) -> bool:
    """Whether it is a linear mixed model with finite estimates."""
    return fit.status == "optimum" and fit.model.mixed is not None and fit.model.mixed.linear_mean is not None


def degrees_of_freedom(fit: Fit, gradients: Array) -> Array:
    """For each row of `gradients`, a function of the coefficients. It is infinite unless that is of the mean alone.

    A variance on its bound is taken as known.
    """
    likelihood, root = cast(Marginal, fit.model.mixed), fit.covariance_root
    of_mean = cast(Array, likelihood.linear_mean)
    uncertain = ~of_mean & np.isin(fit.states, ("estimated", "on_bound"))
    found = np.full(len(gradients), np.inf)
    if not root[uncertain].any():
        return found
    steps = np.zeros((int(uncertain.sum()), len(fit.theta)))
    steps[:, uncertain] = _STEP * qr_factor([root[uncertain].T])
    errors = gradients @ root
    errors /= (lengths := norms(errors))[:, None]
    # With C the inverse of the information M, a small change in M changes gᵀCg by −(Cg)ᵀ dM (Cg).
    up, down = np.split(information_along(likelihood, fit.theta + np.r_[steps, -steps], errors @ root.T * of_mean), 2)
    wanted = ~gradients[:, ~of_mean].any(axis=1) & (lengths > 0)
    return np.where(wanted, 2 / np.square((up - down) / (2 * _STEP)).sum(axis=0), found)


def joint_degrees_of_freedom(each: Array) -> float:
    """Of an F that is the mean of independent squared t's with `each` (Fai and Cornelius, 1996): it has their mean."""
    if np.allclose(each, each[0], _SAME_DF):
        return float(each.mean())
    return 2.0 if each.min() <= 2 else 2 + len(each) / float(np.sum(1 / (each - 2)))
