"""Marginal means on the link's scale, as functions of the coefficients that can be combined into contrasts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.distributions.links import LINKS
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.means.reference_grid import ReferenceGrid
from wilks_engine.inference.means.scale import Scale
from wilks_engine.inference.prediction.forecast import diverges, identified, mean_with_gradient, unit_of, valid_rows
from wilks_engine.inference.prediction.grid import completed
from wilks_engine.inference.reference import Reference
from wilks_engine.linear_algebra import norms
from wilks_engine.model.aliasing import Departures
from wilks_engine.model.new_rows import bind_new_rows, columns_read, new_evaluator
from wilks_engine.table import Table

_ROUNDING = 1e-13
"""A sum that is this small a share of its parts is 0."""
_SMOOTH = 1e-3
"""Slopes from two sizes of step agree to this share, unless they straddle a jump."""


class Functions(NamedTuple):
    """Of the coefficients, with a row for each. A value is NaN where the model leaves its range."""

    values: Array
    gradients: Array
    departures: Departures
    units: Array
    """Of each one's scale, as `diverges` takes them."""
    noise: Array
    """The rounding error of each value, and then of each entry of its gradient."""

    def differences(self, first: Array, second: Array) -> "Functions":
        """Between the functions at these places."""
        (apart, sizes), units = self.departures, self.units
        departures = Departures(apart[first] - apart[second], sizes[first] + sizes[second])
        values, gradients = (part[first] - part[second] for part in (self.values, self.gradients))
        noise = self.noise[first] + self.noise[second]
        return Functions(values, gradients, departures, np.maximum(units[first], units[second]), noise)

    def without_noise(self) -> tuple[Array, Array]:
        """The values and gradients. Otherwise two slopes that the model makes equal would differ significantly."""
        both = np.c_[self.values, self.gradients]
        both[np.abs(both) < self.noise] = 0.0
        return both[:, 0], both[:, 1:]


@dataclass(frozen=True)
class Estimates:
    """Of some `Functions`. A value is NaN where the data do not determine it."""

    values: Array
    se: Array
    df: Array
    errors: Array
    """S, with SSᵀ their covariance."""
    aliased: Array
    """Which need a column that the fit left out."""
    infinite: Array
    """Which follow an infinite estimate. Their values are only where the search stopped."""


def marginal_functions(fit: Fit, scale: Scale, grid: ReferenceGrid) -> Functions:
    """The weighted sum of each cell's rows."""
    from scipy import sparse

    model, size = scale.predictand.model, len(fit.theta)
    rows, totals = completed([model], grid.rows, columns_read([model])), list[Any]([0.0] * 5)
    shares = sparse.csc_array((grid.weights, grid.cell_of_row, np.arange(rows.rows + 1)), (grid.cells.rows, rows.rows))
    for block in blocks_of(rows.rows, size * len(scale.predictand.distribution.arguments)):
        own, (values, gradients, (apart, sizes)) = shares[:, block], _of_rows(fit, scale, rows.take(block))
        parts = (
            own @ values,
            own @ gradients,
            abs(own) @ np.abs(np.c_[values, gradients]),
            own @ apart,
            abs(own) @ sizes,
        )
        totals = [total + part for total, part in zip(totals, parts, strict=True)]
    values, gradients, magnitudes, *departures = totals
    values[~grid.complete] = np.nan
    units = unit_of(values) if scale.link == "identity" and not scale.ratios else np.ones(len(values))
    padding = [(0, 0), (0, size - gradients.shape[1])]
    noise = np.pad(_ROUNDING * np.nan_to_num(magnitudes, posinf=0.0), padding)
    return Functions(values, np.pad(gradients, padding), Departures(*departures), units, noise)


def marginal_slopes(fit: Fit, scale: Scale, grid: ReferenceGrid, column: str) -> Functions:
    """Those of the marginal means along a column. At a jump there is none."""
    fitted = fit.model.data.table.columns[column].values[fit.model.rows]
    found, wider = (marginal_functions(fit, scale, grid.along(column, fitted, steps)) for steps in (1, 2))
    size = np.abs(found.values) + np.abs(found.gradients) @ np.abs(fit.theta)
    found.values[~(np.abs(found.values - wider.values) <= _SMOOTH * size + found.noise[:, 0])] = np.nan
    return found


def _of_rows(fit: Fit, scale: Scale, table: Table) -> tuple[Array, Array, Departures]:
    """With any random effects at 0. Only in a sum of terms can the departures of rows cancel."""
    model, distribution, link = scale.predictand.model, scale.predictand.distribution, LINKS[scale.link]
    new = bind_new_rows(model, new_evaluator(model, table), np.arange(table.rows))
    args, _, values, gradients = mean_with_gradient(distribution, new, fit.theta[: len(fit.model.pooled.names)])
    if scale.linear:
        return values, gradients, new.departures
    trials = 1.0 if new.trials is None else new.trials
    values = np.where(valid_rows(fit, new, distribution, args), link.forward(values / trials), np.nan)
    gradients = np.nan_to_num(gradients / (trials * link.slope(values))[:, None], posinf=0.0, neginf=0.0)
    return values, gradients, Departures(*(part[:, :0] for part in new.departures))


def estimates_of(reference: Reference, functions: Functions) -> Estimates:
    """By the delta method."""
    fit, (values, gradients) = reference.fit, functions.without_noise()
    errors, aliased = gradients @ reference.covariance_root, ~functions.departures.estimable
    values, se = np.where(~aliased & identified(fit, gradients), values, np.nan), norms(errors)
    infinite = diverges(fit, gradients, se, functions.units) | np.isinf(values)
    se[np.isnan(values) | infinite | ((se == 0) & gradients.any(axis=1))] = np.nan
    return Estimates(values, se, np.where(se > 0, reference.df_of(gradients), np.nan), errors, aliased, infinite)
