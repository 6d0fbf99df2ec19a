"""Leave-one-out by Pareto-smoothed importance sampling, and WAIC, from each draw's log-likelihood of each unit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.phrases import counted, listed
from wilks_engine.selection.scores import total_se
from wilks_engine.tolerances import TINY
from wilks_schemas.base import Notice
from wilks_schemas.bayesian_comparisons import Loo

_NEARLY_EQUAL = 0.9
"""A tail of weights that are all this near the largest needs no smoothing, and has a k of 0."""


@dataclass
class Pointwise:
    """For each independent unit i, summaries of its log-likelihood over the draws.

    `elpd` estimates log p(yᵢ | y₋ᵢ), `lppd` is log E[p(yᵢ | θ)], and `mean` and `variance` are of log p(yᵢ | θ).
    """

    elpd: Array
    lppd: Array
    mean: Array
    variance: Array
    pareto_k: Array
    draws: int

    @property
    def threshold(self) -> float:
        """The Pareto k above which an estimate from S draws is unreliable: min(1 − 1 / log₁₀ S, 0.7), as in loo."""
        return float(min(1 - 1 / np.log10(self.draws), 0.7))

    def summary(self, places: Array, rows: Array, repaired: Iterable[int] = ()) -> Loo:
        """The totals and standard errors of `loo::loo` and `loo::waic`.

        `places` repeats a unit for each observation that it stands for, and `rows` holds the units' labels.
        """
        elpd, lppd, variance = self.elpd[places], self.lppd[places], self.variance[places]
        unreliable = np.setdiff1d(np.flatnonzero(self.pareto_k > self.threshold), list(repaired))
        return Loo(
            elpd_loo=elpd.sum(),
            se_elpd_loo=total_se(elpd),
            p_loo=(lppd - elpd).sum(),
            se_p_loo=total_se(lppd - elpd),
            looic=-2 * elpd.sum(),
            waic=-2 * (lppd - variance).sum(),
            se_waic=2 * total_se(lppd - variance),
            p_waic=variance.sum(),
            pareto_k=self.pareto_k[places].tolist(),
            k_threshold=self.threshold,
            unreliable_rows=rows[unreliable].tolist(),
        )


def pointwise_loo(blocks: Iterable[Array], r_eff: Array) -> Pointwise:
    """PSIS-LOO (Vehtari, Gelman and Gabry, 2017): elpdᵢ = log Σ w p(yᵢ | θ), with w smoothed from 1 / p(yᵢ | θ).

    Each block of log-likelihoods is (draws, some units), so that memory does not grow with the number of units.
    """
    parts, done = [], 0
    for block in blocks:
        values = np.ascontiguousarray(block.T)
        efficiencies, done = r_eff[done : done + len(values)], done + len(values)
        least = values.min(axis=1)
        ratios = np.exp(least[:, None] - values)
        elpd, shapes = np.empty((2, len(values)))
        for rows, raw, smoothed, shapes[rows] in _smoothed_tails(ratios, efficiencies):
            # Outside the tail, each weight times its likelihood is the same.
            top = len(block) - raw.shape[1] + (smoothed / raw).sum(axis=1)
            elpd[rows] = least[rows] + np.log(top / (ratios[rows].sum(axis=1) + (smoothed - raw).sum(axis=1)))
        lppd = _log_sum_exp(values) - np.log(len(block))
        parts.append([elpd, lppd, values.mean(axis=1), values.var(axis=1, ddof=1), shapes])
    elpd, lppd, mean, variance, shapes = np.hstack(parts)
    return Pointwise(elpd, lppd, mean, variance, shapes, len(block))


def smoothed_weights(log_ratios: Array) -> tuple[Array, float]:
    """Normalised weights in rising order, and Pareto k, for a vector of log importance ratios of independent draws."""
    weights = np.sort(np.exp(log_ratios - log_ratios.max()))
    ((_, _, (smoothed,), (shape,)),) = _smoothed_tails(weights[None], np.ones(1))
    weights[-len(smoothed) :] = smoothed
    return weights / weights.sum(), float(shape)


def _smoothed_tails(ratios: Array, r_eff: Array) -> Iterator[tuple[Array, Array, Array, Array]]:
    """For groups of rows of importance ratios, each at most 1: the rows, their tails before and after, and Pareto k.

    The largest min(S / 5, 3 √(S / r_eff)) of a row's S ratios are replaced by the quantiles of a generalised Pareto
    distribution, of shape k, that is fitted to them. As `loo::psis`, to its digits.
    """
    count = ratios.shape[1]
    lengths = np.maximum(np.ceil(np.minimum(0.2 * count, 3 * np.sqrt(count / r_eff))), 5).astype(int)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        largest = np.sort(np.partition(ratios[rows], count - length - 1)[:, count - length - 1 :])
        cutoff, tails = largest[:, :1], np.maximum(largest[:, 1:], TINY)
        # No Pareto fits a tail whose first quarter is tied with the cutoff, as in a row on which no parameter bears.
        tied = largest[:, int(length / 4 + 0.5)] - largest[:, 0] < TINY
        shapes, scales = _fit_pareto(tails - cutoff)
        survivals = 1 - (np.arange(length) + 0.5) / length
        smoothed = np.minimum(cutoff + scales[:, None] * special.boxcox(1 / survivals, shapes[:, None]), 1.0)
        shapes = np.where(tied, np.where(cutoff[:, 0] > _NEARLY_EQUAL, 0.0, np.inf), shapes)
        yield rows, tails, np.where(tied[:, None], tails, smoothed), shapes


def _fit_pareto(excesses: Array) -> tuple[Array, Array]:
    """The shape and the scale for each sorted row, by Zhang and Stephens (2009), with loo's weak prior on the shape.

    ArviZ has this for one row at a time, which would be most of the time of a large LOO.
    """
    n = excesses.shape[1]
    places = np.arange(0.5, points := 30 + int(np.sqrt(n)))
    quartile = excesses[:, [int(n / 4 + 0.5) - 1]]
    grid = 1 / excesses[:, -1:] + (1 - np.sqrt(points / places)) / (3 * quartile)
    shapes = np.array([np.log1p(-rate[:, None] * excesses).mean(axis=1) for rate in grid.T]).T
    rate = np.vecdot(grid, special.softmax(n * (np.log(-grid / shapes) - shapes - 1), axis=1))
    shape = np.log1p(-rate[:, None] * excesses).mean(axis=1)
    return (n * shape + 10 * 0.5) / (n + 10), -shape / rate


def _log_sum_exp(values: Array) -> Array:
    """Of each row. SciPy's, with its care for signs and ties, takes most of the time of a large LOO."""
    shifted = values - (top := values.max(axis=1))[:, None]
    return np.asarray(top + np.log(np.exp(shifted, out=shifted).sum(axis=1)))


def pareto_notices(loo: Loo, repaired: list[int], advice: str) -> list[Notice]:
    """Warnings that name the rows of high Pareto k: those that were repaired, and those that were not."""

    def rows(numbers: list[int]) -> str:
        return f"Pareto k is above {loo.k_threshold:.2g} in {counted(len(numbers), 'row')} ({listed(numbers, 20)})"

    messages = [f"{rows(repaired)}. Each was repaired by sampling again without it."] * bool(repaired)
    messages += [f"{rows(loo.unreliable_rows)}, so `elpd_loo` is too high, and WAIC no better. {advice}"] * bool(
        loo.unreliable_rows
    )
    return [Notice(code="high_pareto_k", message=message) for message in messages]
