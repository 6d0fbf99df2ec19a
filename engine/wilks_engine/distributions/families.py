"""GLM families and links, as tables."""

from dataclasses import dataclass

from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.notation import NOTATIONS
from wilks_engine.formula.parser import parse_expression
from wilks_engine.formula.tree import Tree
from wilks_schemas.models import FamilyName, LinkName


@dataclass(frozen=True)
class Family:
    notation: str
    link: LinkName
    """The default, as in R. It applies to the distribution's first argument."""
    others: tuple[str | float, ...] = ()
    """For each further argument, the name of its parameter, or its constant value."""

    @property
    def distribution(self) -> Distribution:
        return NOTATIONS[self.notation].distribution


FAMILIES: dict[FamilyName, Family] = {
    "gaussian": Family("dnorm", "identity", ("sigma",)),
    "poisson": Family("dpois", "log"),
    "binomial": Family("dbinom", "logit"),
    "negbin": Family("dnbinom", "log", ("theta",)),
    "gamma": Family("dgamma", "inverse", ("shape",)),
    "lognormal": Family("dlnorm", "identity", ("sdlog",)),
    "exponential": Family("dexp", "log"),
    "weibull": Family("dweibull", "log", ("shape",)),
    "beta": Family("dbeta", "logit", ("phi",)),
    "student": Family("dt", "identity", ("sigma", "df")),
    "betabinomial": Family("dbetabinom", "logit", ("theta",)),
    "geometric": Family("dgeom", "log", (1.0,)),
    "zipoisson": Family("dzipois", "log", ("zprob",)),
    "zinegbin": Family("dzinbinom", "log", ("theta", "zprob")),
    "zibinomial": Family("dzibinom", "logit", ("zprob",)),
}

NATURAL_LINKS: dict[str, LinkName] = {"zprob": "logit"}
"""The link of a submodel of a family's own parameter. Those that are not listed are positive, and take the log."""

_INVERSE_LINKS: dict[LinkName, str] = {
    "identity": "x",
    "log": "exp(x)",
    "logit": "plogis(x)",
    "probit": "pnorm(x)",
    "cloglog": "-expm1(-exp(x))",
    "cauchit": "0.5 + atan(x) / 3.141592653589793",
    "inverse": "1 / x",
    "sqrt": "x^2",
}
INVERSE_LINKS: dict[LinkName, Tree] = {name: parse_expression(text) for name, text in _INVERSE_LINKS.items()}
"""Each link's inverse, as an expression of the linear predictor `x`."""
