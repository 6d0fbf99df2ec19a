"""The passes over the rows of a penalised GLM, which touch only the columns that are active."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.compiled.kernels import inlined, kernel, subroutine
from wilks_engine.compiled.ufunc_loops import apply_loop, loop_of
from wilks_engine.compiled.vectors import add_multiple, dot
from wilks_engine.design_matrix import DesignMatrix

FAMILIES = ("gaussian", "poisson", "binomial")
GAUSSIAN, POISSON, BINOMIAL = range(3)
_LARGEST_ETA = 700.0
"""Its exponential is still finite."""
_LEAST_WEIGHT = 1e-12
"""A floor on a row's IRLS weight, which keeps the Hessian invertible where fitted means are all but 0 or 1."""


class Family(NamedTuple):
    """One of `FAMILIES`, with its canonical link."""

    code: int
    exp: tuple[int, int]
    log: tuple[int, int]


class Columns(NamedTuple):
    """A `DesignMatrix`, for kernels."""

    values: Array
    codes: Array
    entries: Array
    """Each column's row of `values` if it is dense, and otherwise −1."""


def family_of(name: str) -> Family:
    """By its name."""
    return Family(FAMILIES.index(name), loop_of(np.exp), loop_of(np.log))


def columns_of(design: DesignMatrix) -> Columns:
    """It shares the design's arrays."""
    entries = np.full(design.size, -1)
    entries[design.dense_columns] = range(len(design.dense_columns))
    return Columns(np.ascontiguousarray(design.values), np.ascontiguousarray(design.codes), entries)


@subroutine
def add_product(columns: Columns, active: Array, b: Array, first: int, eta: Array) -> None:
    """Adds Xb to `eta`, in the rows from `first` on. b is 0 outside the `active` columns."""
    for j in active:
        if columns.entries[j] >= 0:
            add_multiple(eta, b[j], columns.values[columns.entries[j], first:])
    for k in range(len(columns.codes)):
        codes, values = columns.codes[k, first:], columns.values[k - len(columns.codes), first:]
        for i in range(len(eta)):
            eta[i] += b[codes[i]] * values[i]


@subroutine
def add_cross(columns: Columns, active: Array, by_row: Array, first: int, total: Array) -> None:
    """Adds Xᵀ by_row to `total`, for the `active` columns and for all that are indexed."""
    for j in active:
        if columns.entries[j] >= 0:
            total[j] += dot(by_row, columns.values[columns.entries[j], first:])
    for k in range(len(columns.codes)):
        codes, values = columns.codes[k, first:], columns.values[k - len(columns.codes), first:]
        for i in range(len(by_row)):
            total[codes[i]] += by_row[i] * values[i]


@subroutine
def losses_and_means(family: Family, eta: Array, y: Array, losses: Array, means: Array, call: Array) -> None:
    """Each row's negative log-likelihood less a constant, and its mean, at the linear predictor η, which may change.

    That is (y − η)² / 2 for a Gaussian, exp(η) − y η for a Poisson, and log(1 + exp(η)) − y η for a binomial.
    """
    rows = range(len(eta))
    if family.code == GAUSSIAN:
        for i in rows:
            losses[i], means[i] = 0.5 * (eta[i] - y[i]) ** 2, eta[i]
        return
    for i in rows:
        eta[i] = _LARGEST_ETA if eta[i] > _LARGEST_ETA else eta[i]
    apply_loop(family.exp, eta, means, call)
    if family.code == POISSON:
        for i in rows:
            losses[i] = means[i] - y[i] * eta[i]
        return
    for i in rows:
        losses[i] = 1 + means[i]
        means[i] /= losses[i]
    apply_loop(family.log, losses[: len(eta)], losses, call)
    for i in rows:
        losses[i] -= y[i] * eta[i]


@inlined
def set_irls_weights(family: Family, weights: Array, means: Array, found: Array) -> None:
    """Each row's weight times the loss's second derivative in η, which is the variance function: 1, μ or μ (1 − μ)."""
    for i in range(len(found)):
        variance = means[i] * (1 - means[i] * (family.code == BINOMIAL))
        found[i] = weights[i] * (1.0 if family.code == GAUSSIAN else max(variance, _LEAST_WEIGHT))


@kernel
def evaluated(family: Family, eta: Array, y: Array) -> tuple[Array, Array]:
    """The `losses_and_means` of each row of `eta`, which may change."""
    losses, means, call = np.empty(eta.shape), np.empty(eta.shape), np.zeros(9, np.intp)
    for at in range(len(eta)):
        losses_and_means(family, eta[at], y, losses[at], means[at], call)
    return losses, means


@kernel
def irls_weights(family: Family, weights: Array, means: Array) -> Array:
    """As `set_irls_weights`."""
    found = np.empty(len(means))
    set_irls_weights(family, weights, means, found)
    return found
