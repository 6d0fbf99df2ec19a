"""The text of Wilks's one Stan program: programs/model.stan, with its dispatch written from the engine's tables.

Nothing of a request reaches it, so it is the same for every model and is compiled once.
"""

from collections.abc import Iterable
from importlib.resources import files
from string import Template

from wilks_engine.bayes.prior_families import FAMILIES
from wilks_engine.bayes.transform import MOST_STEPS, SOLVED
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.notation import NOTATIONS
from wilks_engine.distributions.zero_inflated import ZeroInflated
from wilks_engine.model.mixed.joint import SHRINKAGE
from wilks_engine.model.program import LOADS, OPCODES

VECTOR_OPERATIONS = {
    **{"+": "a + b", "-": "a - b", "*": "a .* b", "/": "a ./ b", "negate": "-a", "plogis": "inv_logit(a)"},
    **{name: f"{name}(a)" for name in ("exp", "expm1", "log", "log1p", "sqrt")},
    "softplus": "log1p_exp(a)",
}
"""The commonest operations as Stan expressions of the vectors a, b and c."""
SCALAR_OPERATIONS = {
    "^": "pow(a, b)",
    **{name + h: f"{name}{h}(a)" for name in ("sin", "cos", "tan", "asin", "acos", "atan") for h in ("", "h")},
    **{name: f"{name}(a)" for name in ("lgamma", "digamma", "trigamma", "abs", "floor", "trunc")},
    **{"qlogis": "logit(a)", "pnorm": "0.5 * erfc(-a / sqrt2())", "qnorm": "inv_Phi(a)", "gamma": "tgamma(a)"},
    **{"sign": "(a > 0) - (a < 0)", "ceiling": "ceil(a)", "%%": "a - b * floor(a / b)"},
    # R rounds a half to the even neighbour.
    "round": "abs(a - trunc(a)) == 0.5 ? 2 * round(a / 2) : round(a)",
    **{"pmin": "fmin(a, b)", "pmax": "fmax(a, b)", "ifelse": "a != 0 ? b : c"},
    **{name: f"a {name} b" for name in ("<", "<=", ">", ">=", "==", "!=")},
    **{"&": "a != 0 && b != 0", "|": "a != 0 || b != 0"},
}
"""The others, as expressions of one row's a, b and c."""


def uninflated(distribution: Distribution) -> Distribution:
    """The distribution without any extra zeros, which model.stan mixes in itself."""
    return distribution.base if isinstance(distribution, ZeroInflated) else distribution


_DISTRIBUTIONS = {type(base): base for base in (uninflated(row.distribution) for row in NOTATIONS.values())}
DISTRIBUTION_CODES = {kind: code for code, kind in enumerate(_DISTRIBUTIONS, 1)}
PRIOR_CODES = {name: code for code, name in enumerate(FAMILIES, 1)}


def own_source() -> str:
    """The whole program."""
    functions, densities, tails = [], [], []
    for kind, distribution in _DISTRIBUTIONS.items():
        name, code, places = kind.__name__, DISTRIBUTION_CODES[kind], range(1, len(distribution.arguments) + 1)
        vectors, reals = (", ".join(f"{form} {key}" for key in distribution.arguments) for form in ("vector", "real"))
        functions += [
            f"real density_{name}(data vector y, data vector n, data array[] int counts, data array[] int trials, "
            f"int second_varies, {vectors}) {{ {kind.stan_density} }}",
            f"real tail_{name}(data real y, data real n, int above, {reals}) {{ {kind.stan_tail} }}",
        ]
        of_run, of_row = (", ".join(f"rowwise[at[{k}], {rows}]" for k in places) for rows in ("i : j", "i"))
        densities.append((code, f"density_{name}(y, n, counts, trials, second_varies, {of_run})"))
        tails.append((code, f"tail_{name}(y, n, above, {of_row})"))
    priors = (
        (
            PRIOR_CODES[name],
            family.in_stan.format_map({key: f"given[{k}]" for k, key in enumerate(family.arguments, 1)}),
        )
        for name, family in FAMILIES.items()
    )
    glms = {DISTRIBUTION_CODES[kind]: kind.stan_glm for kind in _DISTRIBUTIONS if kind.stan_glm}
    return Template((files("wilks_stan") / "programs" / "model.stan").read_text()).substitute(
        {name: OPCODES[name] for name in LOADS},
        distributions="\n".join(functions),
        densities=_dispatch(densities),
        tails=_dispatch(tails),
        glms="\n".join(f"if (code == {code}) {{ {glm.statement} }}" for code, glm in glms.items()),
        glm_constants=_dispatch((code, glm.constant) for code, glm in glms.items()),
        priors=_dispatch(priors),
        vector_operations=_dispatch((OPCODES[name], text) for name, text in VECTOR_OPERATIONS.items()),
        scalar_operations=_dispatch((OPCODES[name], text) for name, text in SCALAR_OPERATIONS.items()),
        most_steps=MOST_STEPS,
        solved=SOLVED,
        shrinkage=SHRINKAGE,
    )


def _dispatch(cases: Iterable[tuple[int, str]]) -> str:
    return "\n".join(f"if (code == {code}) return {expression};" for code, expression in cases)
