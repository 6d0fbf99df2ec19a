"""Times Wilks beside its peers: `uv run --group benchmarks benchmarks/speed.py [NAME…]`.

Wilks's time is a whole HTTP round trip. The peer's is inside R, with the data already loaded. Each benchmark also
checks that the two agree on the answer.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from beside_stan import fir_loo
from deadline import deadline
from diagrams import sparse_diagram
from harness import EXAMPLES, HERE, in_r, once, server, timed
from in_process import in_process
from mixed_load import mixed_load

FIR = json.loads((HERE.parent / "examples" / "fir.json").read_text())


def trees(scratch, n):
    rng = np.random.default_rng(1)
    dbh = rng.uniform(4, 17, n).round(2)
    cones = rng.poisson(rng.gamma(1.5, 0.3 * dbh**2.3 / 1.5))
    np.savetxt(scratch / "trees.csv", np.c_[dbh, cones], "%g", ",", header="dbh,cones", comments="")
    return scratch / "trees.csv"


def fir_comparison(wilks, scratch):
    request = FIR | {"data": wilks.upload(EXAMPLES / "fir.csv")}
    seconds, result = timed(lambda: wilks.post("comparisons", request), 100)
    peer = in_r("fir_comparison.R", EXAMPLES / "fir.csv")
    assert abs(next(row["aic"] for row in result["table"] if row["name"] == "full") - peer["value"]) < 0.01
    return [("Five fir models compared", "bbmle", seconds, peer["seconds"])]


def large_fit(wilks, scratch):
    request = {"data": wilks.upload(trees(scratch, 100_000)), "model": "cones ~ dnbinom(mu = a * dbh^b, size = k)"}
    seconds, result = timed(lambda: wilks.post("fits", request), 15)
    peer = in_r("large_fit.R", scratch / "trees.csv")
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


def lasso(wilks, scratch):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(5000, 200))
    y = rng.random(5000) < 1 / (1 + np.exp(-x[:, :10] @ np.linspace(1, -1, 10)))
    header = ",".join(["y", "fold", *(f"x{j}" for j in range(200))])
    np.savetxt(scratch / "wide.csv", np.c_[y, np.arange(5000) % 10 + 1, x], "%.5f", ",", header=header, comments="")
    model = {"formula": "y ~ . - fold", "family": "binomial"}
    request = {"data": wilks.upload(scratch / "wide.csv"), "model": model, "folds": "fold"}
    seconds, result = timed(lambda: wilks.post("regularizations", request), 5)
    peer = in_r("lasso.R", scratch / "wide.csv")
    assert abs(result["lambda_min"] / peer["value"] - 1) < 1e-6
    return [("10-fold logistic lasso, 5,000 × 200", "glmnet", seconds, peer["seconds"])]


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
    rng = np.random.default_rng(1)
    columns = {f"x{j}": column.tolist() for j, column in enumerate(rng.normal(size=(20, 50)))}
    data = {"columns": columns | {"y": rng.poisson(np.exp(1 + 0.5 * np.array(columns["x0"]))).tolist()}}
    seconds, result = once(
        lambda: wilks.post("subsets", {"data": data, "model": {"formula": "y ~ .", "family": "poisson"}})
    )
    assert result["count"] == 2**20
    return [(f"2²⁰ subsets of 50 rows (worker {wilks.peak_worker_megabytes():.0f} MB)", None, seconds, None)]


def large_loo(wilks, scratch):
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
    assert report.count(b"<svg") == 5
    return [("A server's first report, of four models of 100,000 rows", None, seconds, None)]


BENCHMARKS = [
    *(fir_comparison, fir_profiles, large_fit, subsets, lasso, fir_loo, in_process),
    *(growth, million_subsets, large_loo, diagram, large_report, class_deadline, under_load, under_load_without_keys),
]

if __name__ == "__main__":
    print("| Work | Wilks, ms | Peer | Peer, ms | Ratio |\n|---|--:|---|--:|--:|")
    for benchmark in BENCHMARKS:
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with server() as wilks, tempfile.TemporaryDirectory() as scratch:
                for work, peer, ours, theirs in benchmark(wilks, Path(scratch)):
                    beside = f"{peer} | {1000 * theirs:,.1f} | {theirs / ours:.1f}×" if peer else "| |"
                    print(f"| {work} | {1000 * ours:,.1f} | {beside} |", flush=True)
