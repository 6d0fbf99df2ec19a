"""Reads `dnbinom(mu = …, size = …)` and its kin, with R's arguments, into a distribution and its own arguments."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from wilks_engine.distributions.base import FRACTION, NON_NEGATIVE, POSITIVE, PROBABILITY, Distribution, Domain
from wilks_engine.distributions.counts import NegativeBinomial, Poisson
from wilks_engine.distributions.positive import Exponential, Gamma, InverseGaussian, Weibull
from wilks_engine.distributions.proportions import Beta
from wilks_engine.distributions.real import LogNormal, Normal, StudentT
from wilks_engine.distributions.repeated_visits import NMixture, Occupancy
from wilks_engine.distributions.trials import BetaBinomial, Binomial
from wilks_engine.distributions.tweedie import Tweedie
from wilks_engine.distributions.zeros import ZeroInflated
from wilks_engine.formula.functions import match_arguments
from wilks_engine.formula.tree import Call, Constant, Name, Tree, call
from wilks_engine.phrases import quoted


@dataclass(frozen=True)
class Form:
    """One set of arguments that defines a distribution, and how they give the distribution's own."""

    written: dict[str, Domain]
    convert: Callable[..., tuple[Tree, ...]] = lambda *same: same


@dataclass(frozen=True)
class Notation:
    """A row of the table: how a distribution is written in a formula."""

    distribution: Distribution
    order: tuple[str, ...]
    """R's order, for arguments without names."""
    forms: tuple[Form, ...] = ()
    """Unless given, the distribution's own arguments."""
    defaults: dict[str, float] = field(default_factory=dict)
    synonyms: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Statement:
    """The right side of a model: a distribution, with an expression for each of its own arguments."""

    distribution: Distribution
    arguments: tuple[Tree, ...]
    trials: Tree | None
    written: dict[str, tuple[Tree, Domain]]
    """The arguments as the user gave them, with the range of each."""
    defaults: dict[str, float] = field(default_factory=dict)
    """Those that were left to R's default."""
    limits: tuple[tuple[str, Tree], ...] = ()
    """Those of any truncation, each as `lower` or `upper`. The outermost come first."""
    site: Tree | None = None
    """For repeated visits, what they are visits to."""
    densities: tuple[Tree, ...] = ()
    """Each log density of the user's own, whole, whose form shows where its parameters may lie."""
    levels: tuple[str, ...] = ()
    """Of a response that is a category."""


def _share(a: Tree, b: Tree) -> tuple[Tree, ...]:
    return call("/", a, call("+", a, b)), call("+", a, b)


def _odds_against(p: Tree) -> Tree:
    return call("/", call("-", 1, p), p)


_SHAPES = Form({"shape1": POSITIVE, "shape2": POSITIVE}, _share)
NOTATIONS = {
    "dnorm": Notation(Normal(), ("mean", "sd"), defaults={"mean": 0, "sd": 1}),
    "dlnorm": Notation(
        LogNormal(),
        ("meanlog", "sdlog"),
        defaults={"meanlog": 0, "sdlog": 1},
    ),
    "dt": Notation(
        StudentT(),
        ("df", "location", "scale"),
        defaults={"location": 0, "scale": 1},
        synonyms={"mean": "location", "mu": "location", "sd": "scale", "sigma": "scale"},
    ),
    "dexp": Notation(
        Exponential(),
        ("rate",),
        (Form({"rate": POSITIVE}, lambda rate: (call("/", 1, rate),)),),
        {"rate": 1},
    ),
    "dgamma": Notation(
        Gamma(),
        ("shape", "rate", "scale"),
        (
            Form({"shape": POSITIVE, "rate": POSITIVE}, lambda shape, rate: (call("/", shape, rate), shape)),
            Form({"shape": POSITIVE, "scale": POSITIVE}, lambda shape, scale: (call("*", shape, scale), shape)),
        ),
        {"rate": 1},
    ),
    "dweibull": Notation(Weibull(), ("shape", "scale"), defaults={"scale": 1}),
    "dinvgauss": Notation(InverseGaussian(), ("mean", "shape"), defaults={"mean": 1, "shape": 1}),
    "dtweedie": Notation(Tweedie(), ("mu", "phi", "power"), synonyms={"xi": "power"}),
    "dbeta": Notation(Beta(), ("shape1", "shape2"), (_SHAPES,)),
    "dpois": Notation(Poisson(), ("lambda",)),
    "dnbinom": Notation(
        NegativeBinomial(),
        ("size", "prob", "mu"),
        (
            Form({"mu": NON_NEGATIVE, "size": POSITIVE}),
            Form({"prob": FRACTION, "size": POSITIVE}, lambda p, size: (call("*", size, _odds_against(p)), size)),
        ),
    ),
    "dgeom": Notation(
        NegativeBinomial(),
        ("prob",),
        (Form({"prob": PROBABILITY}, lambda p: (_odds_against(p), Constant(1.0))),),
    ),
    "dbinom": Notation(Binomial(), ("size", "prob")),
    "dbetabinom": Notation(
        BetaBinomial(),
        ("prob", "size", "theta", "shape1", "shape2"),
        (Form({"prob": FRACTION, "theta": POSITIVE}), _SHAPES),
    ),
    "dzipois": Notation(ZeroInflated(Poisson()), ("lambda", "zprob")),
    "dzinbinom": Notation(ZeroInflated(NegativeBinomial()), ("mu", "size", "zprob")),
    "dzibinom": Notation(ZeroInflated(Binomial()), ("prob", "size", "zprob")),
    "doccu": Notation(Occupancy(), ("psi", "p", "site")),
    "dnmix": Notation(NMixture(), ("lambda", "p", "site")),
}
"""Every distribution that has a name of its own, which is R's where R has one."""


def read_notation(tree: Call) -> Statement:
    """Matches a call's arguments as R does, fills in R's defaults, and converts them to the distribution's own."""
    notation = NOTATIONS[tree.function]
    distribution = notation.distribution
    if tree.function == "dt" and tree.keywords.count(None) > 1:
        detail = "In R the second argument of `dt` is the non-centrality, which Wilks does not fit."
        raise tree.span.refusal("invalid_model", detail, "Name them: `dt(df = nu, location = m, scale = s)`.")
    keywords = tuple(notation.synonyms.get(keyword or "", keyword) for keyword in tree.keywords)
    given = match_arguments(replace(tree, keywords=keywords), notation.order)
    _check_positions(tree, notation, given)
    also = ["size"] if distribution.has_trials else ["site"] if "site" in notation.order else []
    forms = notation.forms or (Form(distribution.arguments),)
    for form in forms:
        needed = {*form.written, *also}
        if given.keys() <= needed <= given.keys() | notation.defaults.keys():
            defaults = {name: notation.defaults[name] for name in form.written if name not in given}
            given |= {name: Constant(float(value)) for name, value in defaults.items()}
            written = {name: (given[name], domain) for name, domain in form.written.items()}
            arguments = form.convert(*(given[name] for name in form.written))
            return Statement(
                distribution,
                arguments,
                given.get("size") if distribution.has_trials else None,
                written,
                defaults,
                site=given.get("site"),
            )
    wanted = ", or ".join(quoted([*also, *form.written]) for form in forms)
    detail = f"`{tree.function}` got {quoted(given) or 'no arguments'}."
    raise tree.span.refusal("invalid_model", detail, f"It needs {wanted}.")


def _check_positions(tree: Call, notation: Notation, given: dict[str, Tree]) -> None:
    """Refuses a bare name that is one argument's, but stands unlabelled in the place of another."""
    labelled = [argument for keyword, argument in zip(tree.keywords, tree.arguments, strict=False) if keyword]
    for place, argument in given.items():
        if isinstance(argument, Name) and not any(argument is other for other in labelled):
            meant = notation.synonyms.get(argument.name.lower(), argument.name.lower())
            if meant != place and meant in notation.order:
                raise argument.span.refusal(
                    "ambiguous_argument",
                    f"`{argument.name}` stands where R's `{tree.function}` takes `{place}`.",
                    f"Name the arguments: `{meant} = {argument.name}`, or `{place} = {argument.name}` if meant.",
                    [meant, place],
                )
