"""Grouped data, and its likelihood by methods that share nothing with the engine's: dense matrices and plain grids."""

import numpy as np
from scipy import optimize, special, stats

from analysing import columns

RNG = np.random.default_rng(3)
GROUPS, EACH = 12, 8
G = np.repeat(np.arange(GROUPS), EACH)
ROWS = len(G)
H, W = RNG.integers(6, size=ROWS), RNG.integers(1, 4, ROWS)
X, Z = RNG.normal(size=(2, ROWS))
ETA = 0.5 + 0.5 * X + RNG.normal(0, 0.8, GROUPS)[G] + X * RNG.normal(0, 0.5, GROUPS)[G] + RNG.normal(0, 0.5, 6)[H]
Y, COUNT = RNG.normal(ETA, 0.6), RNG.poisson(np.exp(ETA))
VALUES = {"y": Y, "count": COUNT, "x": X, "z": Z, "g": G, "h": H, "w": W, "block": G // 2}
DATA = columns(**VALUES)
ONE = np.ones(ROWS)
DESIGN = np.c_[ONE, X]
SD = "sd_(Intercept)|g"
GRID = np.linspace(-8, 8, 801)
"""Values of a standard normal effect. The trapezium rule is exact to rounding on a grid this fine."""
LOG_MASS = stats.norm.logpdf(GRID) + np.log(GRID[1] - GRID[0])


def poisson(terms, **more):
    return {"formula": f"count ~ {terms}", "family": "poisson", **more}


def estimates(fit):
    return np.array([row.estimate for row in fit.coefficients])


def shared(codes):
    """Which pairs of rows are in one group."""
    return codes[:, None] == codes


def slopes_covariance(sd0, sd1, correlation):
    """Of the rows, from `(x | g)`."""
    matrix = np.outer([sd0, sd1], [sd0, sd1]) * [[1, correlation], [correlation, 1]]
    return shared(G) * (DESIGN @ matrix @ DESIGN.T)


def generalised_least_squares(covariance, y=Y, design=DESIGN, reml=False):
    """The log-likelihood at the best coefficients, those, and their covariance."""
    weighted = np.linalg.solve(covariance, design)
    vcov = np.linalg.inv(design.T @ weighted)
    beta = vcov @ weighted.T @ y
    residuals = y - design @ beta
    deviance = np.linalg.slogdet(2 * np.pi * covariance)[1] + residuals @ np.linalg.solve(covariance, residuals)
    return -(deviance - reml * np.linalg.slogdet(2 * np.pi * vcov)[1]) / 2, beta, vcov


def by_group(log_densities, groups=G):
    """Each group's log-likelihood, from that of each row at each point of `GRID`."""
    return special.logsumexp(log_densities @ (groups[:, None] == np.unique(groups)) + LOG_MASS[:, None], axis=0)


def poisson_rows(theta):
    """For `count ~ x + (1 | g)`."""
    return stats.poisson.logpmf(COUNT, np.exp(theta[0] + theta[1] * X + theta[2] * GRID[:, None]))


def greatest(function, start):
    """The maximum near `start`."""
    return -optimize.minimize(lambda theta: -function(theta), start, method="BFGS", options={"gtol": 1e-4}).fun
