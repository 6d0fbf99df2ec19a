"""Fits simulated mixed models, many of them nearly singular, and checks each maximum against lme4's and glmmTMB's.

uv run python benchmarks/mixed_maxima.py [DESIGNS]
"""

import json
import sys
import tempfile
from collections import Counter

import numpy as np

from harness import in_r
from wilks_engine.analyses.running import run_analysis
from wilks_readers.sources import read_inline
from wilks_schemas.fits import FitRequest

TERMS = ["(1 | g)", "(x | g)", "(x || g)", "(x + z | g)", "(1 | g) + (1 | h)", "(x | g) + (1 | h)", "(1 | g/h)"]
FAMILIES = ["gaussian", "gaussian", "gaussian", "poisson", "binomial", "negbin"]
SDS, CORRELATIONS = [0, 0, 0.03, 0.15, 0.5, 1, 2], [0, 0.5, -0.9, 0.99, 1, -1]
BELOW = 1e-4


def design(seed):
    """Groups are few or many, and even or very uneven. A quarter of the slopes are on a column far from 0."""
    rng = np.random.default_rng(seed)
    terms, family, groups = rng.choice(TERMS), str(rng.choice(FAMILIES)), rng.choice([4, 6, 10, 20, 40])
    sizes = rng.choice([4, 6, 12, 25]) + rng.integers(2) * rng.geometric(0.15, groups) * (rng.random(groups) < 0.4)
    g = np.repeat(np.arange(groups), sizes)
    h, (x, z) = rng.integers(rng.choice([3, 8]), size=len(g)), rng.standard_normal((2, len(g)))
    u, rho = rng.standard_normal((3, groups)), rng.choice(CORRELATIONS)
    u[1] = rho * u[0] + np.sqrt(1 - rho**2) * u[1]
    sds = rng.choice(SDS, 4) * (1 if family == "gaussian" else 0.6)
    eta = (
        0.4 + 0.5 * x + sds[0] * u[0, g] + sds[1] * u[1, g] * x * ("x" in terms) + sds[2] * u[2, g] * z * ("z" in terms)
    )
    eta += sds[3] * rng.standard_normal(8 * groups)[h + 8 * g * ("/" in terms)] * ("h" in terms)
    y = {
        "gaussian": lambda: eta + rng.standard_normal(len(g)),
        "poisson": lambda: rng.poisson(np.exp(eta)),
        "binomial": lambda: (rng.logistic(size=len(g)) < eta) * 1,
        "negbin": lambda: rng.negative_binomial(2, 2 / (2 + np.exp(eta))),
    }[family]()
    columns = {"y": y, "x": x + 20 * (rng.random() < 0.25), "z": z, "g": g, "h": h}
    return {
        "formula": f"y ~ x + {terms}",
        "family": family,
        "reml": bool(family == "gaussian" and rng.random() < 0.3),
        "columns": {name: values.tolist() for name, values in columns.items()},
    }


def peers_of(designs):
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(designs, file)
        file.flush()
        return in_r("mixed_maxima.R", file.name)


def fitted(study):
    model = {key: study[key] for key in ("formula", "family", "reml")}
    request = FitRequest(data={"columns": study["columns"]}, model=model, integration="laplace")
    return run_analysis("fits", request, read_inline)


def main(count):
    designs, counts = list(map(design, range(count))), Counter()
    for seed, (study, peers) in enumerate(zip(designs, peers_of(designs), strict=True)):
        fit = fitted(study)
        counts["singular"] += any(row.status == "on_bound" for row in fit.coefficients)
        counts["no AIC"] += fit.aic is None
        for name, peer in peers.items():
            gap = np.inf if peer["loglik"] is None else fit.loglik - peer["loglik"]
            counts[f"{name} warned"] += peer["warned"]
            counts[f"above {name} by 0.01"] += 0.01 < gap < np.inf
            counts[f"below {name}"] += gap < -BELOW
            if gap < -BELOW:
                print(f"Design {seed}, {study['family']} {study['formula']}: {-gap:.4g} below {name}")
    print(f"Of {count} designs:", ", ".join(f"{name} {times}" for name, times in sorted(counts.items())))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 600)
