"""Model averaging, from sums taken block by block so that memory does not grow with the number of subsets."""

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.distributions.families import FAMILIES
from wilks_engine.model.binding import BoundModel
from wilks_engine.selection.subset_fits import SubsetFits
from wilks_schemas.subsets import Average

_NEGLIGIBLE = 1e-9
"""Subsets with less weight than this may lack an estimate without voiding the average."""


def partial_sums(fits: SubsetFits, scores: Array, free: Array, c_hat: float, inflation: Array) -> Array:
    """One block's contribution to `averages`, as (7, coefficients).

    A subset's weight is w = exp(−(score − least) / 2), and each sum is over the subsets that hold the coefficient b.
    The rows are: the block's least score; Σ w; the weighted mean of b; Σ w (ĉ se² + (b − mean)²); Σ w ĉ se² (inflation
    − 1); Σ w where b has no estimate; and Σ w where it has no SE.
    """
    least = np.nanmin(np.r_[scores, np.inf])
    odds = np.nan_to_num(np.exp((least - scores) / 2))
    weights = odds[:, None] * free
    known, measured = np.isfinite(fits.estimates), np.isfinite(fits.variances)
    values, total = np.where(known, fits.estimates, 0.0), (ones := np.ones(len(free))) @ weights
    mean = np.nan_to_num(ones @ (weights * values) / total)
    variances = weights * np.where(measured, c_hat * fits.variances, 0.0)
    sum_of_squares = ones @ (variances + weights * (values - mean) ** 2)
    added = np.where(odds > 0, inflation - 1, 0.0) @ variances
    lacking = [ones @ (weights * ~had) for had in (known, known & measured)]
    return np.array([np.full(len(total), least), total, mean, sum_of_squares, added, *lacking])


def averages(names: list[str], parts: Array, scores: Array) -> tuple[list[Average], list[Average]]:
    """The full and the conditional model averages, from the `partial_sums` of every block. As MuMIn's `model.avg`.

    With Akaike weights w, an average is Σ w b and its variance Σ w (se² + (b − average)²). The full average takes b = 0
    where a subset leaves it out; the conditional one is over the subsets that hold it.
    """
    least, totals, means, sums_of_squares, added, *lacking = parts.swapaxes(0, 1)
    scale = np.nan_to_num(np.exp((least.min() - least) / 2)) / np.nansum(np.exp((least.min() - scores) / 2))
    share = (scale * totals).sum(axis=0)
    mean = (scale * totals * means).sum(axis=0) / share
    variance = (scale * (sums_of_squares + totals * (means - mean) ** 2)).sum(axis=0) / share
    no_estimate, no_se = (np.where((scale * part).sum(axis=0) > _NEGLIGIBLE, np.nan, 1.0) for part in lacking)
    absent = (share == 0) & np.isfinite(least.min())
    full_mean = np.where(absent, 0.0, share * mean)
    full_variance = np.where(absent, 0.0, share * (variance + np.maximum(1 - share, 0.0) * mean**2))

    def rows(estimates: Array, variances: Array, more: Array) -> list[Average]:
        columns = zip(names, estimates * no_estimate, *np.sqrt([variances, variances + more]) * no_se, strict=True)
        return [Average(name=name, estimate=b, se=se, r_adjusted_se=adjusted) for name, b, se, adjusted in columns]

    adjustment = (scale * added).sum(axis=0)
    return rows(full_mean, full_variance, adjustment), rows(mean, variance, adjustment / share)


def mumin_inflation(model: BoundModel, k: Array, *, finite_sample: bool) -> Array:
    """What MuMIn's adjusted SE multiplies each se² by: (t / z)² at 97.5%, and any n / (n − p) that `lm` adds."""
    glm, n = model.spec.glm, model.likelihood.n
    if (
        not glm
        or model.mixed
        or glm.family not in ("gaussian", "poisson", "binomial")
        or glm.link != FAMILIES[glm.family].link
    ):
        return np.full(len(k), np.nan)
    df = n - np.arange(k.max() + 1.0) + (glm.family == "gaussian")
    by_k = t_over_z(df) ** 2 * (n / df if glm.family == "gaussian" and not finite_sample else 1)
    return np.asarray(by_k[k])


def t_over_z(df: Array) -> Array:
    """The 97.5% quantile of Student's t over that of the normal: R's `qt(0.975, df) / qnorm(0.975)`."""
    return np.asarray(special.stdtrit(df, 0.975) / special.ndtri(0.975))
