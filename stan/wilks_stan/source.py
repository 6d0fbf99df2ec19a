"""The text of Wilks's one Stan program: programs/model.stan, with its dispatch written from the engine's tables.

Nothing of a request reaches it, so it is the same for every model and is compiled once.
"""

from collections.abc import Iterable
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from wilks_engine.bayes.prior_families import FAMILIES
from wilks_engine.bayes.transform import MOST_STEPS, SOLVED
from wilks_engine.distributions.notation import NOTATIONS
from wilks_engine.distributions.repeated_visits import RepeatedVisits
from wilks_engine.formula.operations import OPERATIONS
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
    **{"log_pnorm": "log_pnorm(a)", "lambertW": "lambert_w0(a)", "log_pbeta": "log_pbeta(a, b, c)"},
    **{"log_pgamma": "log(fmax(gamma_p(a, b), 1e-300))", "log_pgamma_above": "log(fmax(gamma_q(a, b), 1e-300))"},
    **{"positive_part": "fmax(a, 1e-150)", "log_step": "a < 0 ? negative_infinity() : 0"},
}
"""The others, as expressions of one row's a, b and c."""


ROW_OPERATIONS = {name: text.replace(".", "") for name, text in VECTOR_OPERATIONS.items()} | {
    "logaddexp": "log_sum_exp(a, b)",
    "copysign": "b < 0 ? -abs(a) : abs(a)",
    "_zeta": "trigamma(b)",
}
"""What else the steps of `row_steps.py` compute."""
ROW_CONTROLS = ("column", "argument", "unless", "jump", "copy", "add", "density", "above", "up_to")
ROW_OPCODES = {name: code for code, name in enumerate((*ROW_CONTROLS, *ROW_OPERATIONS), len(OPCODES) + 1)} | {
    name: OPCODES[name] for name in SCALAR_OPERATIONS
}
RECORDED = ("log_pbeta", "log_pgamma", "log_pgamma_above", "lambert_w", "logaddexp", "expit", "negative")
"""What Stan has for itself, so that a trace need not spell it out."""
TRACED_AS: dict[Any, str] = {operation.compute: name for name, operation in OPERATIONS.items()} | {
    np.less: "<",
    np.less_equal: "<=",
    np.equal: "==",
    "lambert_w": "lambertW",
}

_DISTRIBUTIONS = {type(row.distribution): row.distribution for row in NOTATIONS.values()}
DISTRIBUTION_CODES = {kind: code for code, kind in enumerate(_DISTRIBUTIONS, 1)}
PRIOR_CODES = {name: code for code, name in enumerate(FAMILIES, 1)}


def own_source() -> str:
    """The whole program."""
    functions, densities, rows, tails, sites = [], [], [], [], []
    for kind, distribution in _DISTRIBUTIONS.items():
        name, code, places = kind.__name__, DISTRIBUTION_CODES[kind], range(1, len(distribution.arguments) + 1)
        vectors, reals = (", ".join(f"{form} {key}" for key in distribution.arguments) for form in ("vector", "real"))
        of_run, of_row = ", ".join(f"rowwise[at[{k}], i : j]" for k in places), ", ".join("abc"[: len(places)])
        if kind.stan_density:
            known = "data vector y, data vector n, data array[] int counts, data array[] int trials, int second_varies"
            functions.append(f"real density_{name}({known}, {vectors}) {{ {kind.stan_density} }}")
            densities.append((code, f"density_{name}(y, n, counts, trials, second_varies, {of_run})"))
        if kind.stan_row:
            functions.append(f"real row_{name}(real y, real n, {reals}) {{ {kind.stan_row} }}")
            rows.append((code, f"row_{name}(y, n, {of_row})"))
        if kind.stan_tail:
            functions.append(f"real tail_{name}(real y, real n, int above, {reals}) {{ {kind.stan_tail} }}")
            tails.append((code, f"tail_{name}(y, n, above, {of_row})"))
        if issubclass(kind, RepeatedVisits):
            functions.append(
                f"real site_{name}(data vector y, data vector logs, real state, vector p) {{ {kind.stan_site} }}"
            )
            sites.append((code, f"site_{name}(y, logs, state, p)"))
    priors = (
        (
            PRIOR_CODES[name],
            family.in_stan.format_map({key: f"given[{k}]" for k, key in enumerate(family.arguments, 1)}),
        )
        for name, family in FAMILIES.items()
    )
    glms = {DISTRIBUTION_CODES[kind]: kind.stan_glm for kind in _DISTRIBUTIONS if kind.stan_glm}
    return Template((files("wilks_stan") / "programs" / "model.stan").read_text()).substitute(
        {name: OPCODES[name] for name in LOADS} | {f"row_{name}": ROW_OPCODES[name] for name in ROW_CONTROLS},
        distributions="\n".join(functions),
        densities=_dispatch(densities),
        rows=_dispatch(rows),
        tails=_dispatch(tails),
        sites=_dispatch(sites),
        glms="\n".join(f"if (code == {code}) {{ {glm.statement} }}" for code, glm in glms.items()),
        glm_constants=_dispatch((code, glm.constant) for code, glm in glms.items()),
        priors=_dispatch(priors),
        vector_operations=_dispatch((OPCODES[name], text) for name, text in VECTOR_OPERATIONS.items()),
        scalar_operations=_dispatch(
            (ROW_OPCODES[name], text) for name, text in (ROW_OPERATIONS | SCALAR_OPERATIONS).items()
        ),
        most_steps=MOST_STEPS,
        solved=SOLVED,
        shrinkage=SHRINKAGE,
    )


def _dispatch(cases: Iterable[tuple[int, str]]) -> str:
    return "\n".join(f"if (code == {code}) return {expression};" for code, expression in cases)
