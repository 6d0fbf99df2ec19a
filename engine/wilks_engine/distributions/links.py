"""The links, which join a linear predictor to a parameter."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import POSITIVE, PROBABILITY, REAL, Domain
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.parser import parse_expression
from wilks_engine.formula.tree import Tree
from wilks_engine.table import Column, Table
from wilks_schemas.models import LinkName


class Link(NamedTuple):
    """As R's `make.link`."""

    forward: Callable[[Array], Array]
    inverse: Tree
    """An expression of the linear predictor `x`."""
    slope: Callable[[Array], Array]
    """That of the inverse, at the linear predictor."""
    range: Domain
    """Of the inverse."""
    latent_variance: float = np.nan
    """For a probability, the variance of the distribution whose CDF the inverse is."""

    def invert(self, linear: Array) -> Array:
        """The parameter at these values of the linear predictor."""
        table = Table({"x": Column("numeric", linear.ravel())}, linear.size)
        return Evaluator(table).numbers(self.inverse).reshape(linear.shape)

    def limits(self, linear: Array, reach: Array) -> tuple[Array, Array]:
        """The interval of the parameter. That of a power's link stops at 0, where its inverse has a pole or turns."""
        ends = np.array([linear - reach, linear + reach])
        if not self.slope(np.array(-1.0)) > 0:
            ends = np.where(ends * linear > 0, ends, np.copysign(0 * reach, linear))
        first, second = self.invert(ends)
        return np.minimum(first, second), np.maximum(first, second)


LINKS: dict[LinkName, Link] = {
    "identity": Link(np.positive, parse_expression("x"), np.ones_like, REAL),
    "log": Link(np.log, parse_expression("exp(x)"), np.exp, POSITIVE),
    "logit": Link(
        special.logit, parse_expression("plogis(x)"), lambda x: 0.25 / np.cosh(x / 2) ** 2, PROBABILITY, np.pi**2 / 3
    ),
    "probit": Link(
        special.ndtri, parse_expression("pnorm(x)"), lambda x: np.exp(-x * x / 2) / np.sqrt(2 * np.pi), PROBABILITY, 1.0
    ),
    "cloglog": Link(
        lambda p: np.log(-np.log1p(-p)),
        parse_expression("-expm1(-exp(x))"),
        lambda x: np.exp(x - np.exp(x)),
        PROBABILITY,
        np.pi**2 / 6,
    ),
    "cauchit": Link(
        lambda p: np.tan(np.pi * (p - 0.5)),
        parse_expression(f"0.5 + atan(x) / {np.pi}"),
        lambda x: 1 / (np.pi * (1 + x * x)),
        PROBABILITY,
    ),
    "inverse": Link(np.reciprocal, parse_expression("1 / x"), lambda x: -1 / (x * x), REAL),
    # Unlike x^2 this is undefined below 0, as in R. Otherwise each group could take either sign.
    "sqrt": Link(np.sqrt, parse_expression("sqrt(x)^4"), lambda x: 2 * x, POSITIVE),
    "1/mu^2": Link(lambda m: m**-2.0, parse_expression("1 / sqrt(x)"), lambda x: -0.5 * x**-1.5, POSITIVE),
}


def link_for(domain: Domain) -> LinkName:
    """The link that maps a range onto the whole line."""
    return "identity" if domain.lower else "logit" if domain.upper == 1 else "log"
