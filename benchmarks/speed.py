"""Times Wilks beside its peers: `uv run benchmarks/speed.py [NAME…]`.

Wilks's time is a whole HTTP round trip. The peer's is inside R, with the data already loaded. Each benchmark also
checks that the two agree on the answer.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from harness import EXAMPLES, HERE, in_r, server, timed

FIR = json.loads((HERE.parent / "examples" / "fir.json").read_text())


def fir_comparison(wilks, scratch):
    request = FIR | {"data": wilks.upload(EXAMPLES / "fir.csv")}
    seconds, result = timed(lambda: wilks.post("comparisons", request), 100)
    peer = in_r("fir_comparison.R", EXAMPLES / "fir.csv")
    assert abs(next(row["aic"] for row in result["table"] if row["name"] == "full") - peer["value"]) < 0.01
    return "Five fir models compared", "bbmle", seconds, peer["seconds"]


def large_fit(wilks, scratch):
    rng = np.random.default_rng(1)
    dbh = rng.uniform(4, 17, 100_000).round(2)
    cones = rng.poisson(rng.gamma(1.5, 0.3 * dbh**2.3 / 1.5))
    np.savetxt(scratch / "trees.csv", np.c_[dbh, cones], "%g", ",", header="dbh,cones", comments="")
    request = {"data": wilks.upload(scratch / "trees.csv"), "model": "cones ~ dnbinom(mu = a * dbh^b, size = k)"}
    seconds, result = timed(lambda: wilks.post("fits", request), 15)
    peer = in_r("large_fit.R", scratch / "trees.csv")
    assert -1 < result["aic"] - peer["value"] < 1e-6
    return "Negative binomial, 100,000 rows", "bbmle", seconds, peer["seconds"]


def fir_profiles(wilks, scratch):
    request = {"data": wilks.upload(EXAMPLES / "fir.csv"), "model": FIR["models"][0]}
    seconds, result = timed(lambda: wilks.post("profiles", request), 50)
    peer = in_r("fir_profiles.R", EXAMPLES / "fir.csv")
    assert abs(result["intervals"][4]["upper"] - peer["value"]) < 0.01
    return "Six profile intervals", "bbmle", seconds, peer["seconds"]


BENCHMARKS = [fir_comparison, fir_profiles, large_fit]

if __name__ == "__main__":
    print("| Work | Wilks | Peer | Ratio | Worker's peak |\n|---|--:|--:|--:|--:|")
    for benchmark in BENCHMARKS:
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with server() as wilks, tempfile.TemporaryDirectory() as scratch:
                work, peer, ours, theirs = benchmark(wilks, Path(scratch))
                times = f"{1000 * ours:,.1f} ms | {peer} {1000 * theirs:,.0f} ms | {theirs / ours:.1f}×"
                print(f"| {work} | {times} | {wilks.peak_worker_megabytes():.0f} MB |", flush=True)
