"""Leave-one-out by Pareto-smoothed importance sampling, and WAIC, from the log-likelihood of each draw and row."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.phrases import counted, listed
from wilks_engine.selection.scores import total_se
from wilks_schemas.base import Notice
from wilks_schemas.bayesian_comparisons import Loo


@dataclass
class Pointwise:
    """By row."""

    elpd: Array
    lppd: Array
    mean: Array
    variance: Array
    pareto_k: Array
    draws: int

    @property
    def threshold(self) -> float:
        return float(min(1 - 1 / np.log10(self.draws), 0.7))

    def summary(self, places: Array, rows: Array, repaired: Iterable[int] = ()) -> Loo:
        """`places` repeats a row for each observation that it stands for. As loo's `loo` and `waic`."""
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
    """Each block is (draws, some rows), so that memory does not grow with the number of rows."""
    parts, done = [], 0
    for block in blocks:
        values = np.ascontiguousarray(block.T)
        weights, shapes = smoothed_weights(-values, r_eff[done : done + len(values)])
        done += len(values)
        elpd, lppd = special.logsumexp(weights + values, axis=1), special.logsumexp(values, axis=1) - np.log(len(block))
        parts.append([elpd, lppd, values.mean(axis=1), values.var(axis=1, ddof=1), shapes])
    elpd, lppd, mean, variance, shapes = np.hstack(parts)
    return Pointwise(elpd, lppd, mean, variance, shapes, len(block))


def smoothed_weights(ratios: Array, r_eff: Array) -> tuple[Array, Array]:
    """Normalised log weights, and Pareto k, for each row of log importance ratios. As loo's `psis`, to its digits."""
    count = ratios.shape[1]
    weights, shapes = ratios - ratios.max(axis=1, keepdims=True), np.zeros(len(ratios))
    lengths = np.maximum(np.ceil(np.minimum(0.2 * count, 3 * np.sqrt(count / r_eff))), 5).astype(int)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)[:, None]
        places = np.argpartition(weights[rows[:, 0]], count - length - 1)[:, count - length - 1 :]
        places = np.take_along_axis(places, np.argsort(weights[rows, places]), axis=1)
        largest = np.exp(weights[rows, places])
        shape, scale = _pareto_fit(largest[:, 1:] - largest[:, :1])
        quantiles = scale * np.expm1(-shape * np.log1p(-(np.arange(length) + 0.5) / length)) / shape
        smoothed = np.minimum(np.log(largest[:, :1] + quantiles), 0.0)
        weights[rows, places[:, 1:]] = np.where(np.isfinite(shape), smoothed, weights[rows, places[:, 1:]])
        # A row on which no parameter bears has no tail, and needs none.
        shapes[rows] = np.where(np.isfinite(shape), shape, np.where(largest[:, :1] > 0.9, 0.0, np.inf))
    return weights - special.logsumexp(weights, axis=1, keepdims=True), shapes


def _pareto_fit(excesses: Array) -> tuple[Array, Array]:
    """The generalised Pareto's shape and scale for each sorted row, by Zhang and Stephens, shrunk towards ½."""
    n = excesses.shape[1]
    grid = 30 + int(np.sqrt(n))
    steps = (1 - np.sqrt(grid / (np.arange(grid) + 0.5))) / 3
    rates = 1 / excesses[:, -1:] + steps / excesses[:, [int(n / 4 + 0.5) - 1]]
    shapes = np.log1p(-rates[:, :, None] * excesses[:, None]).mean(axis=2)
    rate = (special.softmax(n * (np.log(-rates / shapes) - shapes - 1), axis=1) * rates).sum(axis=1, keepdims=True)
    shape = np.log1p(-rate * excesses).mean(axis=1, keepdims=True)
    return (n * shape + 5) / (n + 10), -shape / rate


def pareto_notices(loo: Loo, repaired: list[int], advice: str) -> list[Notice]:
    def rows(numbers: list[int]) -> str:
        return f"Pareto k is above {loo.k_threshold:.2g} in {counted(len(numbers), 'row')} ({listed(numbers, 20)})"

    messages = [f"{rows(repaired)}. Each was repaired by sampling again without it."] * bool(repaired)
    messages += [f"{rows(loo.unreliable_rows)}, so `elpd_loo` is too high, and WAIC no better. {advice}"] * bool(
        loo.unreliable_rows
    )
    return [Notice(code="high_pareto_k", message=message) for message in messages]
