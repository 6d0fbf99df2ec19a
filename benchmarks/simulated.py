"""Simulated datasets, as CSV files."""

import numpy as np
import polars


def saved(scratch, **columns):
    file = scratch / f"{len(list(scratch.iterdir()))}.csv"
    polars.DataFrame(columns).write_csv(file, float_precision=5)
    return file


def responses(family, eta, rng):
    """With linear predictor `eta`, on the family's usual link."""
    return _generators(eta, rng)[family]()


def _generators(eta, rng):
    mean, chance, kept = np.exp(eta), 1 / (1 + np.exp(-eta)), rng.random(len(eta)) > 0.25
    return {
        "gaussian": lambda: eta + rng.normal(size=len(eta)),
        "student": lambda: eta + rng.standard_t(4, len(eta)),
        "lognormal": lambda: rng.lognormal(eta, 0.5),
        "gamma": lambda: rng.gamma(4, mean / 4),
        "exponential": lambda: rng.exponential(mean) + 1e-4,
        "weibull": lambda: mean * rng.weibull(2, len(eta)) + 1e-4,
        "beta": lambda: rng.beta(10 * chance, 10 * (1 - chance)).clip(1e-4, 1 - 1e-4),
        "poisson": lambda: rng.poisson(mean),
        "negbin": lambda: rng.poisson(rng.gamma(2, mean / 2)),
        "geometric": lambda: rng.poisson(rng.exponential(mean)),
        "zipoisson": lambda: rng.poisson(mean) * kept,
        "zinegbin": lambda: rng.poisson(rng.gamma(2, mean / 2)) * kept,
        "binomial": lambda: rng.binomial(1, chance),
        "betabinomial": lambda: rng.binomial(10, rng.beta(5 * chance, 5 * (1 - chance))),
        "zibinomial": lambda: rng.binomial(10, chance) * kept,
    }


FAMILIES = list(_generators(np.zeros(1), np.random.default_rng(0)))


def regression(scratch, family, rows, columns, *, effects=10, intercept=0.0, size=1.0, folds=False):
    """`y`, any `fold`, and standard normal columns, of which the first few have slopes from `size` to −`size`."""
    rng = np.random.default_rng(1)
    x, effects = rng.normal(size=(columns, rows)), min(effects, columns)
    y = responses(family, intercept + np.linspace(size, -size, effects) @ x[:effects], rng)
    fold = {"fold": np.arange(rows) % 10 + 1} if folds else {}
    return saved(scratch, y=y, **fold, **{f"x{j}": column for j, column in enumerate(x)})


def grouped(scratch, family, rows, levels, intercept=0.5):
    """`y`, `fold`, `x` and a factor `g`. With a low intercept, some levels hold only zeros."""
    rng = np.random.default_rng(1)
    g, x = rng.permutation(np.arange(rows) % levels), rng.normal(size=rows)
    y = responses(family, intercept + 0.3 * x + rng.normal(0, 0.5, levels)[g], rng)
    return saved(scratch, y=y, fold=np.arange(rows) % 10 + 1, x=x, g=[f"g{level:04d}" for level in g])


def trees(scratch, n):
    rng = np.random.default_rng(1)
    dbh = rng.uniform(4, 17, n).round(2)
    return saved(scratch, dbh=dbh, cones=rng.poisson(rng.gamma(1.5, 0.3 * dbh**2.3 / 1.5)))
