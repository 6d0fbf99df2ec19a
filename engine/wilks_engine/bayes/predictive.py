"""Prior and posterior predictive checks."""

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.inference.resampling import unrolled
from wilks_engine.model.binding import BoundModel
from wilks_schemas import limits
from wilks_schemas.posteriors import PredictiveCheck

_CELLS = 4_000_000


def datasets_wanted(model: BoundModel) -> int:
    """How many datasets to simulate: up to 1,000, and fewer for large data."""
    return int(np.clip(_CELLS // model.likelihood.n, 20, 1000)) if model.likelihood.n <= limits.ROWS else 0


def predictive_checks(model: BoundModel, theta: Array, level: float, rng: np.random.Generator) -> list[PredictiveCheck]:
    """The response's mean, SD, extremes and zeros against those of simulated data, as `bayesplot::ppc_stat`.

    One dataset is simulated from each row of `theta`, and censored as the real one was. A p-value is the share of
    datasets with a larger statistic, counting ties as half.
    """
    if not len(theta):
        return []
    likelihood, distribution, found = unrolled(model.likelihood), model.distribution, []
    observed = likelihood.observed
    for block in blocks_of(len(theta), likelihood.n):
        found.append(_statistics(likelihood.simulate(theta[block], rng).y))
    simulated, actual = np.hstack(found), _statistics(observed.y[None])
    middle, lower, upper = np.nanquantile(simulated, [0.5, (1 - level) / 2, (1 + level) / 2], axis=1, method="nearest")
    chances = np.mean(simulated > actual, axis=1) + 0.5 * np.mean(simulated == actual, axis=1)
    columns = {"observed": actual[:, 0], "median": middle, "lower": lower, "upper": upper, "p_value": chances}
    return [
        PredictiveCheck.model_validate({"name": name} | {key: column[at] for key, column in columns.items()})
        for at, name in enumerate(
            ["mean", "sd", "min", "max", *["zeros"] * bool(distribution.is_mass(0.0) and distribution.lowest <= 0)]
        )
    ]


def _statistics(y: Array) -> Array:
    return np.array(
        [y.mean(axis=1), y.std(axis=1, ddof=int(y.shape[1] > 1)), y.min(axis=1), y.max(axis=1), (y == 0).sum(axis=1)]
    )
