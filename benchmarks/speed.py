"""Times Wilks beside its peers: `uv run --group benchmarks benchmarks/speed.py [NAME…]`.

Wilks's time is a whole HTTP round trip. The peer's is inside R, with the data already loaded. Each benchmark also
checks that the two agree on the answer.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from beside_stan import fir_loo, glm_sampling
from deadline import deadline
from diagrams import sparse_diagram
from effects import terms_and_means
from harness import EXAMPLES, HERE, command, in_r, once, server, timed
from in_process import in_process
from large_class import large_class
from likelihoods import other_likelihoods, own_density
from mixed_load import mixed_load
from mixed_models import million_in_groups, mixed_fits, mixed_profiles
from simulated import grouped, regression, trees
from through_clients import through_clients

FIR = json.loads((HERE.parent / "examples" / "fir.json").read_text())
BY_GROUP = {"formula": "y ~ x + g", "family": "poisson"}


def fir_comparison(wilks, scratch):
    request = FIR | {"data": wilks.upload(EXAMPLES / "fir.csv")}
    seconds, result = timed(lambda: wilks.post("comparisons", request), 100)
    peer = in_r("fir_comparison.R", EXAMPLES / "fir.csv")
    assert abs(next(row["aic"] for row in result["table"] if row["name"] == "full") - peer["value"]) < 0.01
    return [("Five fir models compared", "bbmle", seconds, peer["seconds"])]


def large_fit(wilks, scratch):
    file = trees(scratch, 100_000)
    request = {"data": wilks.upload(file), "model": "cones ~ dnbinom(mu = a * dbh^b, size = k)"}
    seconds, result = timed(lambda: wilks.post("fits", request), 15)
    peer = in_r("large_fit.R", file)
    assert -1 < result["aic"] - peer["value"] < 1e-6
    return [("Negative binomial, 100,000 rows", "bbmle", seconds, peer["seconds"])]


def fir_profiles(wilks, scratch):
    request = {"data": wilks.upload(EXAMPLES / "fir.csv"), "model": FIR["models"][0]}
    seconds, result = timed(lambda: wilks.post("profiles", request), 50)
    peer = in_r("fir_profiles.R", EXAMPLES / "fir.csv")
    assert abs(result["intervals"][4]["upper"] - peer["value"]) < 0.01
    return [("Six profile intervals", "bbmle", seconds, peer["seconds"])]


def subsets(wilks, scratch):
    request = {
        "data": wilks.upload(EXAMPLES / "creepers.csv"),
        "model": {"formula": "creepers ~ .", "family": "poisson"},
    }
    seconds, result = timed(lambda: wilks.post("subsets", request), 50)
    peer = in_r("subsets.R", EXAMPLES / "creepers.csv")
    assert abs(result["table"][0]["aic"] - peer["value"]) < 1e-6
    return [("1,024 subsets", "MuMIn", seconds, peer["seconds"])]


def lasso(wilks, work, file, family, terms=". - fold", *, same_lambda=False):
    request = {"data": wilks.upload(file), "model": {"formula": f"y ~ {terms}", "family": family}, "folds": "fold"}
    seconds, result = timed(lambda: wilks.post("regularizations", request), 7)
    peer = in_r("lasso.R", file, family)
    # glmnet stops sooner, and interpolates each fold's path.
    assert abs(min(step["cv_mean"] for step in result["path"]) / peer["value"]["deviance"] - 1) < 0.01
    assert not same_lambda or abs(result["lambda_min"] / peer["value"]["lambda"] - 1) < 1e-6
    return (work, "glmnet", seconds, peer["seconds"])


def lassos(wilks, scratch):
    wide = {family: regression(scratch, family, 100, 1500, folds=True) for family in ("gaussian", "binomial")}
    tall, levels = regression(scratch, "binomial", 5000, 200, folds=True), grouped(scratch, "poisson", 5000, 1000)
    return [
        lasso(wilks, "10-fold normal lasso, 100 × 1,500", wide["gaussian"], "gaussian"),
        lasso(wilks, "10-fold logistic lasso, 100 × 1,500", wide["binomial"], "binomial"),
        lasso(wilks, "10-fold logistic lasso, 5,000 × 200", tall, "binomial", same_lambda=True),
        lasso(wilks, "10-fold Poisson lasso, 5,000 rows and 1,000 levels", levels, "poisson", "x + g"),
    ]


def factor_fit(wilks, scratch):
    request = {"data": wilks.upload(file := grouped(scratch, "poisson", 5000, 1000)), "model": BY_GROUP}
    seconds, result = timed(lambda: wilks.post("fits", request), 7)
    peer = in_r("factor_fit.R", file)
    assert abs(result["aic"] - peer["value"]) < 1e-3
    work = f"Poisson fit, 5,000 rows and 1,000 levels (worker {wilks.peak_worker_megabytes():.0f} MB)"
    return [(work, "glm", seconds, peer["seconds"])]


def checks_of_fit(wilks, scratch):
    file = regression(scratch, "negbin", 1000, 3, intercept=1.5, size=0.4)
    request = {"data": wilks.upload(file), "model": {"formula": "y ~ .", "family": "negbin"}}
    seconds, result = timed(lambda: wilks.post("diagnostics", request), 5)
    peer = in_r("refits.R", file)
    assert result["replicates"] == 999
    assert abs(np.mean([row["fitted"] for row in result["residuals"]]) - peer["value"]) < 1e-6
    return [("Checks of fit, negative binomial, 1,000 rows", "999 refits by glm.nb", seconds, peer["seconds"])]


def factor_resampling(wilks, scratch):
    """Leave-one-out has no score where a level's only nonzero count is left out, so its counts are higher."""
    low, high = (wilks.upload(grouped(scratch, "poisson", 1000, 200, intercept)) for intercept in (0.5, 2.0))
    requests = {
        "Bootstrap": ("bootstraps", {"data": low, "model": BY_GROUP}),
        "Leave-one-out": ("cross-validations", {"data": high, "models": [BY_GROUP], "folds": "loo"}),
        "Simulation": ("simulations", {"data": low, "truth": BY_GROUP, "models": [BY_GROUP]}),
        "Joint region": ("regions", {"data": low, "model": BY_GROUP, "parameters": ["x", "gg0003"]}),
    }
    return [by_cpu(wilks, f"{work}, 1,000 rows and 200 levels", *request) for work, request in requests.items()]


def bayesian_glms(wilks, scratch):
    wilks.start_stan()
    few, many = (regression(scratch, "poisson", 1000, p, effects=4, size=0.3, intercept=0.5) for p in (5, 50))
    models = [{"formula": "y ~ .", "family": "poisson"}, {"formula": "y ~ x0 + x1", "family": "negbin"}]
    slab = {"data": wilks.upload(many), "model": models[0] | {"priors": {"slopes": "normal(0, 0.5)"}}}
    return [
        by_cpu(
            wilks, "LOO of two GLMs, 1,000 rows", "bayesian-comparisons", {"data": wilks.upload(few), "models": models}
        ),
        by_cpu(wilks, "Spike and slab, 1,000 rows and 50 predictors", "model-probabilities", slab),
    ]


def by_cpu(wilks, work, route, request, **expected):
    """The CPU time of all the server's processes, since a long job is spread over them."""
    before = wilks.cpu_seconds()
    assert wilks.post(route, request).items() >= expected.items()
    return (f"{work} (CPU time)", None, wilks.cpu_seconds() - before, None)


def command_line(wilks, scratch):
    models = ["cones ~ dnbinom(mu = a * dbh^b, size = k)", "cones ~ dpois(a * dbh^b)"]
    commands = {"compare": ["compare", EXAMPLES / "fir.csv", *models], "keys list": ["keys", "list"]}
    return [
        (f"`wilks {name}` (CPU time)", None, min(command(scratch, *arguments).cpu for _ in range(5)), None)
        for name, arguments in commands.items()
    ]


def growth(wilks, scratch):
    rows = []
    for n in (10_000, 100_000, 1_000_000):
        request = {"data": wilks.upload(trees(scratch, n)), "model": "cones ~ dnbinom(mu = a * dbh^b, size = k)"}
        seconds = timed(lambda request=request: wilks.post("fits", request), 3)[0]
        rows.append(
            (f"Negative binomial, {n:,} rows (worker {wilks.peak_worker_megabytes():.0f} MB)", None, seconds, None)
        )
    return rows


def million_subsets(wilks, scratch):
    files = {
        (family, n): regression(scratch, family, n, 20, effects=1, size=0.5, intercept=1.0)
        for family, n in (("gaussian", 1000), ("poisson", 50))
    }
    return [
        by_cpu(
            wilks,
            f"2²⁰ {family} subsets, {n:,} rows",
            "subsets",
            {"data": wilks.upload(file), "model": {"formula": "y ~ .", "family": family}},
            count=2**20,
        )
        for (family, n), file in files.items()
    ]


def large_loo(wilks, scratch):
    wilks.start_stan()
    request = {"data": wilks.upload(trees(scratch, 50_000)), "models": ["cones ~ dbh"], "seed": 1}
    seconds, result = once(lambda: wilks.post("bayesian-comparisons", request))
    assert result["n"] == 50_000
    return [
        (f"LOO of a linear model, 50,000 rows (worker {wilks.peak_worker_megabytes():.0f} MB)", None, seconds, None)
    ]


def diagram(wilks, scratch):
    return [("A sparse diagram of 100 nodes", None, sparse_diagram(wilks, scratch), None)]


def class_deadline(wilks, scratch):
    return [("300 comparisons in 10 s beside a Stan job, p95", None, deadline(wilks, scratch), None)]


def under_load(wilks, scratch, kind="with keys"):
    waits = zip(("fir comparison", "submission"), mixed_load(wilks, kind == "with keys"), strict=True)
    return [(f"A {work} beside ten callers' long jobs, {kind}, p95", None, seconds, None) for work, seconds in waits]


def under_load_without_keys(wilks, scratch):
    return under_load(wilks, scratch, "without keys")


def large_report(wilks, scratch):
    models = ["cones ~ dnbinom(mu = a * dbh^b, size = k)", "cones ~ dpois(a * dbh^b)"]
    models += [{"formula": "cones ~ dbh", "family": family} for family in ("negbin", "zinegbin")]
    job = wilks.call("POST", "comparisons", {"data": wilks.upload(trees(scratch, 100_000)), "models": models})
    seconds, report = once(lambda: wilks.call("GET", f"jobs/{job['id']}?format=html"))
    assert report.count(b"<svg") == 6
    return [("A server's first report, of four models of 100,000 rows", None, seconds, None)]


BENCHMARKS = [
    *(fir_comparison, fir_profiles, large_fit, subsets, lassos, factor_fit, checks_of_fit, fir_loo, glm_sampling),
    *(mixed_fits, mixed_profiles, million_in_groups),
    *(other_likelihoods, own_density, terms_and_means, through_clients),
    *(in_process, factor_resampling, bayesian_glms, command_line),
    *(growth, million_subsets, large_loo, diagram, large_report, class_deadline, under_load, under_load_without_keys),
    large_class,
]

if __name__ == "__main__":
    print("| Work | Wilks, ms | Peer | Peer, ms | Ratio |\n|---|--:|---|--:|--:|")
    for benchmark in BENCHMARKS:
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with server() as wilks, tempfile.TemporaryDirectory() as scratch:
                for work, peer, ours, theirs in benchmark(wilks, Path(scratch)):
                    beside = f"{peer} | {1000 * theirs:,.1f} | {theirs / ours:.1f}×" if peer else "| |"
                    print(f"| {work} | {1000 * ours:,.1f} | {beside} |", flush=True)
