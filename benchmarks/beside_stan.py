"""Wilks beside hand-written Stan programs under cmdstanpy's defaults."""

import csv
import logging
import os
import shutil
import time

import cmdstanpy
import numpy as np
from arviz_stats.base import array_stats

from harness import EXAMPLES, HERE, once, timed
from simulated import regression
from wilks_stan.toolchain import cmdstan_toolchain
from wilks_store.settings import Settings

PLAIN = {
    "name": "no_wave",
    "formula": "cones ~ dnbinom(mu = exp(log_a) * dbh^b, size = k)",
    "priors": {"log_a": "normal(0, 5)", "b": "normal(0, 5)", "k": "exponential(0.1)"},
}
BY_WAVE = PLAIN | {"name": "full", "parameters": {name: {"formula": "~ 0 + wave"} for name in PLAIN["priors"]}}


def compile_peer(name, scratch):
    os.environ.update(cmdstan_toolchain(Settings().cache).environment | {"PRECOMPILED_HEADERS": "false"})
    logging.getLogger("cmdstanpy").disabled = True
    return cmdstanpy.CmdStanModel(stan_file=shutil.copy(HERE / "peers" / f"{name}.stan", scratch))


def glm_sampling(wilks, scratch):
    """Over several seeds, since the least ESS of one run moves by a fifth."""
    wilks.start_stan()
    file = regression(scratch, "poisson", 10_000, 5, effects=4, size=0.3, intercept=0.5)
    priors = dict.fromkeys(["(Intercept)", "slopes"], "normal(0, 5)")
    request = {"data": wilks.upload(file), "model": {"formula": "y ~ .", "family": "poisson", "priors": priors}}
    table, program = np.loadtxt(file, delimiter=",", skiprows=1), compile_peer("poisson_glm", scratch)
    data = {"N": len(table), "K": table.shape[1] - 1, "x": table[:, 1:], "y": table[:, 0].astype(int)}
    ours, theirs = np.zeros((2, 2))
    for _ in range(10):
        seconds, result = once(lambda: wilks.post("posteriors", request))
        ours += seconds, min(row["ess_bulk"] for row in result["coefficients"]) / 1000
        seconds, fit = once(lambda: program.sample(data, show_progress=False, output_dir=scratch))
        draws = fit.draws()[..., -table.shape[1] :]
        theirs += seconds, array_stats.ess(draws.T).min() / 1000
        assert np.allclose([row["mean"] for row in result["coefficients"]], draws.mean(axis=(0, 1)), atol=0.002)
    work = "Poisson GLM, 10,000 rows, for each 1,000 effective samples"
    return [(work, "CmdStan, compiled, with `poisson_log_glm`", np.divide(*ours), np.divide(*theirs))]


def fir_loo(wilks, scratch):
    """An effective sample is counted by the least bulk ESS of each model. The peer is not charged for its LOO."""
    request = {"data": wilks.upload(EXAMPLES / "fir.csv"), "models": [PLAIN, BY_WAVE]}
    seconds, result = timed(lambda: wilks.post("bayesian-comparisons", request), 3)
    ours = sum(min(row["ess_bulk"] for row in model["coefficients"]) for model in result["table"])
    trees = list(csv.DictReader((EXAMPLES / "fir.csv").open()))
    data = {"N": len(trees), "wave": [1 + (tree["wave"] == "w") for tree in trees]}
    data |= {"cones": [int(tree["cones"]) for tree in trees], "dbh": [float(tree["dbh"]) for tree in trees]}
    compiling = sampling = theirs = 0
    for name, model in (("fir_plain", "no_wave"), ("fir_by_wave", "full")):
        start = time.perf_counter()
        program = compile_peer(name, scratch)
        compiled = time.perf_counter()
        draws = (fit := program.sample(data, show_progress=False, output_dir=scratch)).draws()
        compiling, sampling = compiling + compiled - start, sampling + time.perf_counter() - compiled
        own = [
            at for at, column in enumerate(fit.column_names) if not column.startswith("log_lik") and "__" not in column
        ]
        theirs += array_stats.ess(draws[..., own].T).min()
        means = [row["mean"] for found in result["table"] if found["name"] == model for row in found["coefficients"]]
        assert np.allclose(means, draws[..., own].mean(axis=(0, 1)), atol=0.1)
    return [
        ("Two-model LOO, never seen before", "CmdStan, with its compile", seconds, compiling + sampling),
        (
            "The same, for each 1,000 effective samples",
            "CmdStan, compiled",
            1000 * seconds / ours,
            1000 * sampling / theirs,
        ),
    ]
