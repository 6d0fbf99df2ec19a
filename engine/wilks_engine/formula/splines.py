"""The bases of R's `splines::bs` and `splines::ns`."""

from collections.abc import Callable
from typing import cast

import numpy as np

from wilks_engine.arrays import Array


def b_splines(x: Array, knots: Array, ends: Array, degree: int) -> Array:
    """With the intercept's column. Beyond the `ends`, the outermost polynomials go on."""
    return np.asarray(_splines(knots, ends, degree)(x))


def natural_splines(x: Array, knots: Array, ends: Array, intercept: bool) -> Array:
    """Cubic, and straight from the `ends` outward. A Householder QR of the constraints gives R's columns."""
    splines, inside = _splines(knots, ends, 3), np.clip(x, *ends)
    basis = (splines(inside) + (x - inside)[:, None] * splines(inside, 1))[:, 1 - intercept :]
    return np.asarray(basis @ np.linalg.qr(splines(ends, 2)[:, 1 - intercept :].T, mode="complete").Q[:, 2:])


def _splines(knots: Array, ends: Array, degree: int) -> Callable[..., Array]:
    from scipy.interpolate import BSpline

    padded = np.sort(np.r_[np.repeat(ends, degree + 1), knots])
    return cast(Callable[..., Array], BSpline(padded, np.eye(len(padded) - degree - 1), degree))
