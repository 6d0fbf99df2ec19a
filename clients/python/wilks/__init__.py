"""Fits statistical models by likelihood, and compares them.

    wilks.fit("cones ~ dnbinom(mu = a * dbh^b, size = k)", wilks.example("fir")).aic

Analyses run on the server at `WILKS_URL`, with `WILKS_KEY`; or in this process, if that is not set.
"""

from wilks.analyses import (
    all_subsets,
    bootstrap,
    causal_diagram,
    compare,
    compare_posteriors,
    cross_validate,
    diagnose,
    fit,
    joint_region,
    marginal_means,
    model_probabilities,
    posterior,
    predictions,
    profile_intervals,
    psis_loo,
    regularize,
    simulate_study,
    term_tests,
)
from wilks.courses import assignment_data, assignments, submit
from wilks.frames import example
from wilks.messages import WilksError, WilksWarning

__all__ = [
    "WilksError",
    "WilksWarning",
    "all_subsets",
    "assignment_data",
    "assignments",
    "bootstrap",
    "causal_diagram",
    "compare",
    "compare_posteriors",
    "cross_validate",
    "diagnose",
    "example",
    "fit",
    "joint_region",
    "marginal_means",
    "model_probabilities",
    "posterior",
    "predictions",
    "profile_intervals",
    "psis_loo",
    "regularize",
    "simulate_study",
    "submit",
    "term_tests",
]
