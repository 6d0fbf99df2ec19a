"""Mixed models beside the faster of lme4 and glmmTMB, on those packages' own data."""

import numpy as np

from harness import in_r, once, timed
from simulated import saved

SLOPES = "Reaction ~ Days + (Days | Subject)"
COUNTS = {"formula": "y ~ x + (1 | g)", "family": "poisson"}
FITS = [
    ("sleep", "sleepstudy, correlated slopes", ["lme4"], SLOPES, 100),
    ("uneven", "The same without every seventh row", ["lme4"], SLOPES, 100),
    (
        "salamanders",
        "Salamanders, zero-inflated negative binomial",
        ["glmmTMB"],
        {
            "formula": "count ~ spp * mined + (1 | site)",
            "family": "zinegbin",
            "parameters": {"zprob": {"formula": "~ mined"}},
        },
        30,
    ),
    (
        "verbal",
        "VerbAgg, crossed binary, 7,584 rows",
        ["glmmTMB", "lme4"],
        {"formula": "r2 ~ Anger + Gender + btype + situ + (1 | id) + (1 | item)", "family": "binomial"},
        20,
    ),
    (
        "ratings",
        "InstEval, three crossed groups, 73,421 rows",
        ["lme4"],
        "y ~ service + (1 | s) + (1 | d) + (1 | dept)",
        5,
    ),
    ("counts", "Poisson, 100,000 rows in 10,000 groups", ["glmmTMB", "lme4"], COUNTS, 10),
]
TIMED_AT_ONCE = {"sleep": 20, "uneven": 20}


def counts_in_groups(scratch, groups):
    rng, g = np.random.default_rng(1), np.repeat(np.arange(groups), 10)
    x = rng.normal(size=len(g))
    return saved(scratch, y=rng.poisson(np.exp(0.5 + 0.3 * x + rng.normal(0, 0.6, groups)[g])), x=x, g=g)


def mixed_fits(wilks, scratch):
    for name, work, packages, model, repeats in FITS:
        file = counts_in_groups(scratch, 10_000) if name == "counts" else scratch / f"{name}.csv"
        peers = {package: in_r("mixed.R", name, file, package) for package in packages}
        request = {"data": wilks.upload(file), "model": model, "integration": "laplace"}
        seconds, result = timed(lambda request=request: wilks.post("fits", request), repeats)
        assert abs(result["loglik"] - peers[packages[0]]["value"]) < 1e-3
        fastest = min(peers, key=lambda package: peers[package]["seconds"])
        yield work, fastest, seconds, peers[fastest]["seconds"] / TIMED_AT_ONCE.get(name, 1)


def mixed_profiles(wilks, scratch):
    peer = in_r("mixed.R", "profiles", scratch / "sleep.csv", "lme4")
    request = {"data": wilks.upload(scratch / "sleep.csv"), "model": SLOPES}
    seconds, result = timed(lambda: wilks.post("profiles", request), 20)
    assert abs(result["intervals"][1]["upper"] - peer["value"]) < 1e-3
    return [("sleepstudy's six profile intervals", "lme4", seconds, peer["seconds"])]


def million_in_groups(wilks, scratch):
    request = {"data": wilks.upload(counts_in_groups(scratch, 100_000)), "model": COUNTS}
    for integration in ("laplace", "auto"):
        wilks.peak_worker_megabytes(afresh=True)
        seconds, result = once(lambda way=integration: wilks.post("fits", request | {"integration": way}))
        assert result["converged"]
        megabytes = wilks.peak_worker_megabytes()
        yield (
            f"Poisson, 10⁶ rows in 10⁵ groups, by {result['integration']} (worker {megabytes:.0f} MB)",
            None,
            seconds,
            None,
        )
