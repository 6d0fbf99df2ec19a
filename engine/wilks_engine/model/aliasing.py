"""Columns of a design that are linear combinations of earlier ones."""

from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.linear_algebra import column_norms, qr_factor
from wilks_engine.optimise.restricted import restricted_minima
from wilks_engine.tolerances import ALIASED

_LEAST_LOADING = 1e-7
"""An aliased column is said to depend on another if its coefficient on that one, both of length 1, is above this."""


def aliased_columns(matrix: DesignMatrix) -> dict[int, list[int]]:
    """Each aliased column, with those that it depends on.

    Columns are taken in order, and not by `null_space`, so that R's `glm` drops the same ones.
    """
    everything = np.ones((1, matrix.size), bool)
    if not matrix.size or restricted_minima(np.zeros(everything.shape), matrix.gram(), everything).accurate[0]:
        return {}
    factor = qr_factor(matrix.row_blocks())
    # From `row` down, `rest` holds what the kept columns leave unexplained of those still to come.
    rest, row, kept, aliased = factor / column_norms(factor), 0, list[int](), list[int]()
    for index in range(matrix.size):
        column = rest[row : index + 1, index]
        if (length := np.linalg.norm(column)) <= ALIASED:
            aliased.append(index)
            continue
        if len(column) > 1:
            # Each aliased column has left a row over, and a Householder reflection folds those into the first.
            normal = column.copy()
            normal[0] += np.copysign(length, normal[0])
            rest[row : index + 1, index:] -= np.outer(
                normal, 2 * normal @ rest[row : index + 1, index:] / (normal @ normal)
            )
        kept.append(index)
        row += 1
    loadings = np.linalg.solve(rest[:row, kept], rest[:row, aliased]) if kept else np.empty((0, len(aliased)))
    return {
        index: [kept[at] for at in np.flatnonzero(np.abs(loading) > _LEAST_LOADING)]
        for index, loading in zip(aliased, loadings.T, strict=True)
    }


class Departures(NamedTuple):
    """How far new rows' aliased columns are from the combinations of the others that they are in the fitted rows.

    A function of the coefficients can be estimated only if its own departures are 0.
    """

    values: Array
    """(rows, aliased columns)."""
    sizes: Array
    """The same shape, with the size of what each is a difference of."""

    @property
    def estimable(self) -> Array:
        """For each row."""
        return np.asarray(np.all(np.abs(self.values) <= _LEAST_LOADING * self.sizes, axis=1))


def departures(fitted: DesignMatrix, new: DesignMatrix, kept: list[int], aliased: list[int]) -> Departures:
    """Those of the `new` rows of one design."""
    factor = qr_factor(fitted.row_blocks())
    lengths, relations = column_norms(factor), np.zeros((len(aliased), fitted.size))
    factor, new = factor / lengths, new.divided(lengths)
    relations[:, kept] = np.linalg.lstsq(factor[:, kept], factor[:, aliased])[0].T
    relations[range(len(aliased)), aliased] = -1.0
    values = np.asarray(relations @ new).T
    return Departures(values, np.broadcast_to(np.abs(new.values).max(axis=0)[:, None], values.shape))
