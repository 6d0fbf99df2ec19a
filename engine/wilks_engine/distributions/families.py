"""The GLM families."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from wilks_engine.distributions.base import REAL, Distribution, Domain
from wilks_engine.distributions.categories import Categorical, Multinomial, Ordinal
from wilks_engine.distributions.counts import NegativeBinomial, Poisson
from wilks_engine.distributions.links import link_for
from wilks_engine.distributions.notation import Statement
from wilks_engine.distributions.positive import Exponential, Gamma, InverseGaussian, Weibull
from wilks_engine.distributions.proportions import Beta
from wilks_engine.distributions.quasi import Quasi
from wilks_engine.distributions.real import LogNormal, Normal, StudentT
from wilks_engine.distributions.statement import truncated, with_zeros
from wilks_engine.distributions.trials import BetaBinomial, Binomial
from wilks_engine.distributions.tweedie import Tweedie
from wilks_engine.distributions.zeros import hurdle, zero_inflated
from wilks_engine.formula.tree import Constant, Name, Tree, call, names_in, spell
from wilks_schemas.models import FamilyName, LinkName

LINEAR_PREDICTOR = "`"
"""The symbol of a GLM's mean. A GLM's symbols begin with a backquote, which no name in a formula can hold."""


class GlmFamily(NamedTuple):
    """A distribution with a parameter for each argument."""

    statement: Statement
    link: LinkName
    """The default, as in R. It applies to the first argument."""

    @property
    def others(self) -> list[str]:
        """The names of the parameters beside the linear predictor."""
        symbols = [name for tree, _ in self.statement.written.values() for name in names_in(tree)]
        return [symbol.removeprefix(LINEAR_PREDICTOR) for symbol in symbols[1:]]


def natural_link(statement: Statement, symbol: str) -> LinkName:
    """The default link of a submodel of a family's own parameter."""
    return link_for(next(domain for tree, domain in statement.written.values() if tree == Name(symbol)))


def inflated(statement: Statement, wrap: Callable[[Distribution], Distribution] = zero_inflated) -> Statement:
    """A family's statement, with the parameter `zprob`."""
    return with_zeros(statement, Name(f"{LINEAR_PREDICTOR}zprob"), wrap)


def with_levels(distribution: Categorical, levels: tuple[str, ...], link: LinkName) -> Statement:
    """The statement of an ordinal or a multinomial model, once the data have shown the levels of its response.

    A multinomial has a linear predictor for each level but the first, whose symbol begins with two backquotes.
    """
    names: list[Tree]
    if isinstance(distribution, Multinomial):
        arguments = names = [Name(2 * LINEAR_PREDICTOR + level) for level in levels[1:]]
    else:
        names = [Name(LINEAR_PREDICTOR + name) for name in ("", *map("|".join, pairwise(levels)))]
        arguments = [call("-", *names[:2]), *(call("-", high, low) for low, high in pairwise(names[1:]))]
    sized = Multinomial(len(levels)) if isinstance(distribution, Multinomial) else Ordinal(len(levels), link)
    return Statement(sized, tuple(arguments), None, {spell(name): (name, REAL) for name in names}, levels=levels)


def _family(distribution: Distribution, *others: str | float) -> Statement:
    trees = tuple(Name(LINEAR_PREDICTOR + each) if isinstance(each, str) else Constant(each) for each in ("", *others))
    written: dict[str, tuple[Tree, Domain]] = {
        name: (tree, domain) for tree, (name, domain) in zip(trees, distribution.arguments.items(), strict=True)
    }
    return Statement(distribution, trees, None, written)


_POISSON, _NEGBIN, _BINOMIAL = _family(Poisson()), _family(NegativeBinomial(), "theta"), _family(Binomial())
_GAMMA, _LOGNORMAL, _BY_PHI = (
    _family(Gamma(), "shape"),
    _family(LogNormal(), "sdlog"),
    _family(NegativeBinomial(), "phi"),
)
FAMILIES: dict[FamilyName, GlmFamily] = {
    "gaussian": GlmFamily(_family(Normal(), "sigma"), "identity"),
    "student": GlmFamily(_family(StudentT(), "sigma", "df"), "identity"),
    "lognormal": GlmFamily(_LOGNORMAL, "identity"),
    "gamma": GlmFamily(_GAMMA, "inverse"),
    "exponential": GlmFamily(_family(Exponential()), "log"),
    "weibull": GlmFamily(_family(Weibull(), "shape"), "log"),
    "inverse_gaussian": GlmFamily(_family(InverseGaussian(), "shape"), "1/mu^2"),
    "tweedie": GlmFamily(_family(Tweedie(), "phi", "power"), "log"),
    "beta": GlmFamily(_family(Beta(), "phi"), "logit"),
    "poisson": GlmFamily(_POISSON, "log"),
    "negbin": GlmFamily(_NEGBIN, "log"),
    "nbinom1": GlmFamily(replace(_BY_PHI, arguments=(_BY_PHI.arguments[0], call("/", *_BY_PHI.arguments))), "log"),
    "geometric": GlmFamily(_family(NegativeBinomial(), 1.0), "log"),
    "binomial": GlmFamily(_BINOMIAL, "logit"),
    "quasipoisson": GlmFamily(_family(Quasi(Poisson()), 1.0), "log"),
    "quasibinomial": GlmFamily(_family(Quasi(Binomial()), 1.0), "logit"),
    "betabinomial": GlmFamily(_family(BetaBinomial(), "theta"), "logit"),
    "zipoisson": GlmFamily(inflated(_POISSON), "log"),
    "zinegbin": GlmFamily(inflated(_NEGBIN), "log"),
    "zibinomial": GlmFamily(inflated(_BINOMIAL), "logit"),
    "truncated_poisson": GlmFamily(truncated(_POISSON, Constant(1.0)), "log"),
    "truncated_negbin": GlmFamily(truncated(_NEGBIN, Constant(1.0)), "log"),
    "hurdle_poisson": GlmFamily(inflated(_POISSON, hurdle), "log"),
    "hurdle_negbin": GlmFamily(inflated(_NEGBIN, hurdle), "log"),
    "hurdle_gamma": GlmFamily(inflated(_GAMMA, hurdle), "log"),
    "hurdle_lognormal": GlmFamily(inflated(_LOGNORMAL, hurdle), "identity"),
    # These two stand for any number of levels, until `with_levels`.
    "ordinal": GlmFamily(_family(Ordinal(2, "logit")), "logit"),
    "multinomial": GlmFamily(_family(Multinomial(2)), "logit"),
}
