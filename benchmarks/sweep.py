"""Times every analysis with up to fifteen families, as the data grow: `uv run benchmarks/sweep.py [NAME…]`.

Names of analyses, of families, `plain` or `mixed`, and `http` or `cli` narrow it.
A number among them is the seed of the data.
Each row gives the time at the usual size, then how many times as long each larger size takes, and the most memory.
"""

import json
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np

from harness import command, once, server
from simulated import FAMILIES, responses, saved
from wilks_schemas.analyses import ANALYSES

SIZES = {"usual": (800, 3, 0), "rows": (8000, 3, 0), "columns": (800, 39, 0), "levels": (800, 3, 37)}
"""Rows, numeric predictors, and the levels of a factor. The last two have ten times the usual four coefficients."""
TRIALS = ("betabinomial", "zibinomial")
SEVERAL_OPTIMA = ("student", "zipoisson", "zinegbin", "zibinomial")


def requests(family, columns, levels, mixed):
    """For each analysis that takes the family, a request with no `data`. A new analysis must be listed here."""
    terms = [*(f"x{j}" for j in range(columns)), *["g"] * bool(levels)]
    response = "cbind(y, 10 - y)" if family in TRIALS else "y"
    kind = {"family": family} | ({"link": "log"} if family == "gamma" else {})
    random = " + (1 | site)" * mixed
    model, smaller = ({"formula": f"{response} ~ {' + '.join(some)}{random}", **kind} for some in (terms, terms[1:]))
    few, slab = {"parameters": ["x0", "x1"]}, model | {"priors": {"slopes": "normal(0, 1)"}}
    canonical = family in ("gaussian", "binomial", "poisson")
    return {
        "fits": {"model": model},
        "comparisons": {"models": [model, smaller]},
        "profiles": {"model": model},
        "regions": {"model": model, **few},
        "predictions": {"model": model},
        "bootstraps": {"model": model, "replicates": 499, "seed": 1},
        "diagnostics": {"model": model, "replicates": 199, "seed": 1},
        "subsets": {"model": model, "keep": terms[3:]},
        "regularizations": canonical and not mixed and {"model": model, "seed": 1},
        "cross-validations": {"models": [model, smaller], "seed": 1},
        "simulations": {"truth": model, "models": [model, smaller], "replicates": 200, "seed": 1},
        "terms": {"model": model, "seed": 1},
        "means": {"model": model} | ({"of": "g"} if levels else {"of": "x0", "at": {"x0": [-1, 0, 1]}}),
        "posteriors": {"model": model, "seed": 1},
        "bayesian-comparisons": {"models": [model], "seed": 1},
        "model-probabilities": family not in SEVERAL_OPTIMA and {"model": slab, "keep": terms[3:], "seed": 1},
        "dags": not mixed
        and family in ("gaussian", "binomial")
        and {"dag": "; ".join(f"{term} -> y" for term in terms)},
        # Its data are log-likelihoods, with a row for each draw. Any numbers will do.
        "loo": family == "gaussian" and not (levels or mixed) and {},
    }


def dataset(scratch, family, size, seed, mixed):
    """A mixed one has twenty rows in each site."""
    (rows, columns, levels), rng = size, np.random.default_rng(seed)
    x, g = rng.normal(size=(columns, rows)), rng.integers(levels or 1, size=rows)
    eta = 0.5 + [0.5, -0.3] @ x[:2] + rng.normal(0, 0.3, levels or 1)[g] * bool(levels)
    factor = {"g": [f"g{level:02d}" for level in g]} if levels else {}
    if mixed:
        factor["site"] = np.arange(rows) // 20
        eta += rng.normal(0, 0.5, rows)[factor["site"]]
    return saved(scratch, y=responses(family, eta, rng), **{f"x{j}": column for j, column in enumerate(x)}, **factor)


def by_http(wilks, scratch, analysis, request, file):
    request = request | {"data": wilks.upload(file)}
    wilks.peak_worker_megabytes(afresh=True)
    seconds = [once(lambda: wilks.post(analysis, request))[0]]
    while sum(seconds) < 0.2 and len(seconds) < 5:
        seconds.append(once(lambda: wilks.post(analysis, request))[0])
    return min(seconds), wilks.peak_worker_megabytes()


def by_command_line(wilks, scratch, analysis, request, file):
    (scratch / "request.json").write_text(json.dumps(request | {"data": file.name}))
    used = command(scratch, "run", scratch / "request.json", "--analysis", analysis)
    return used.seconds, used.megabytes


def chosen(options):
    return [name for name in options if name in sys.argv[1:]] or list(options)


if __name__ == "__main__":
    interfaces, seed = {"http": by_http, "cli": by_command_line}, int(next(filter(str.isdigit, sys.argv[1:]), 1))
    print("| Analysis | Family | By | Usual, ms | Rows × 10 | Columns × 10 | Levels × 10 | Most MB |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    with server() as wilks, tempfile.TemporaryDirectory() as folder:
        wilks.start_stan()
        for kind, family in product(chosen(("plain", "mixed")), chosen(FAMILIES)):
            mixed = kind == "mixed"
            files = [dataset(Path(folder), family, size, seed, mixed) for size in SIZES.values()]
            for analysis in chosen(ANALYSES):
                asked = [requests(family, *size[1:], mixed)[analysis] for size in SIZES.values()]
                for name in chosen(interfaces) if asked[0] is not False else ():
                    cells = [
                        (np.nan, 0)
                        if request is False
                        else interfaces[name](wilks, Path(folder), analysis, request, file)
                        for request, file in zip(asked, files, strict=True)
                    ]
                    (usual, *larger), megabytes = zip(*cells, strict=True)
                    growth = " | ".join(f"{seconds / usual:.1f}×".replace("nan×", "") for seconds in larger)
                    print(
                        f"| {analysis} | {family}{', mixed' * mixed} | {name} | {1000 * usual:,.0f} |",
                        f"{growth} | {max(megabytes):.0f} |",
                        flush=True,
                    )
