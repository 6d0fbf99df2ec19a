"""Loads every compiled kernel and slow import before the pool forks, so that no job waits for one."""

import sys
from importlib import import_module

import numpy as np

from wilks_engine.analyses.running import COMPUTE, COMPUTE_BY_SAMPLING, function_of, run_analysis
from wilks_engine.multiplicity import holm
from wilks_engine.table import Column, Reading, Table
from wilks_schemas.analyses import ANALYSES

_REQUESTS: list[tuple[str, dict[str, object]]] = [
    ("comparisons", {"models": ["y ~ dnbinom(mu = a * x^b, size = k)", "y ~ dpois(a * x^b)"]}),
    ("profiles", {"model": "y ~ dnorm(V * x / (K + x), s)", "derived": {"r": "V / K"}}),
    ("subsets", {"model": "y ~ x + log(x)"}),
    ("regularizations", {"model": "y ~ x + log(x)"}),
    ("regularizations", {"model": {"formula": "y ~ x + log(x)", "family": "poisson"}, "lambdas": [1]}),
    ("fits", {"model": {"formula": "y ~ factor(x %% 14) + log(x) + log(2 * x)", "family": "poisson"}}),
    ("fits", {"model": "y ~ dpois(a * b * x)"}),
    ("fits", {"model": {"formula": "y ~ x + (1 | I(x %% 5))", "family": "poisson"}}),
    ("fits", {"model": "y ~ dnmix(lambda, p, site = x %% 5)"}),
    ("fits", {"model": "Surv(y / 30, x > 2) ~ dbeta(a, b)", "subset": "y < 30"}),
    ("terms", {"model": "y ~ x + (1 | I(x %% 5))"}),
    ("means", {"model": "y ~ x", "of": "x", "at": {"x": [1, 2, 3]}}),
    ("dags", {"dag": "x -> y"}),
]
_SLOW_IMPORTS = (
    "arviz_stats.base",
    "cmdstanpy",
    "scipy.integrate",
    "scipy.interpolate",
    "scipy.optimize",
    "scipy.sparse.csgraph",
    "scipy.stats",
)


def warm_up() -> None:
    _import_libraries()
    for name in COMPUTE | COMPUTE_BY_SAMPLING:
        function_of(name)
    # The table is not read from a file, since Polars hangs in a process that was forked after its threads started.
    x = np.arange(1.0, 21)
    table = Table({"x": Column("numeric", x), "y": Column("numeric", np.rint(np.sqrt(x) * (3 + x % 4 * 3)))}, len(x))
    for name, fields in _REQUESTS:
        request = ANALYSES[name].request.model_validate({"data": "", **fields})
        run_analysis(name, request, lambda _: Reading(table, []))


def _import_libraries() -> None:
    """Hides Polars meanwhile. statsmodels imports it if it can, and that starts threads which a fork would lose."""
    sys.modules.setdefault("polars", None)  # type: ignore[arg-type]
    holm([1.0])
    for name in _SLOW_IMPORTS:
        import_module(name)
    if sys.modules["polars"] is None:
        del sys.modules["polars"]
