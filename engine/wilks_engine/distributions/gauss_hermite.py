"""Gauss–Hermite rules, for means over independent standard normal variables."""

from functools import cache

import numpy as np
from scipy import special

from wilks_engine.arrays import Array


@cache
def product_rule(*orders: int) -> tuple[Array, Array]:
    """With so many nodes for each variable: the points, (nodes, variables), and the logs of their weights."""
    rules = [(nodes, np.log(weights / weights.sum())) for nodes, weights in map(special.roots_hermitenorm, orders)]
    points, logs = (np.reshape(np.meshgrid(*each), (len(orders), -1)) for each in zip(*rules, strict=True))
    return points.T, logs.sum(axis=0)
