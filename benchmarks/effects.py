"""Tests of terms and marginal means, beside car, lmerTest and emmeans. Each side's time includes the fit."""

from itertools import product

import numpy as np

from harness import in_r, timed
from simulated import saved

MODELS = {
    "normal": ("normal", "y ~ a * b + x"),
    "poisson": ("Poisson", "glm(count ~ a * b + x, poisson)"),
    "negbin": ("negative binomial", "glm.nb(count ~ a * b + x)"),
    "mixed": ("linear mixed", "y ~ a * b + x + (1 | site)"),
}


def factorial(scratch, rows):
    """Factors of five and three levels, a number, and sites of ten rows."""
    rng, site = np.random.default_rng(1), np.arange(rows) // 10
    a, b, x = rng.integers(5, size=rows), rng.integers(3, size=rows), rng.normal(size=rows)
    eta = 1 + 0.2 * a - 0.3 * b + 0.2 * x + rng.normal(0, 0.5, rows)[site]
    labels = {name: [f"{name}{at}" for at in codes] for name, codes in (("a", a), ("b", b), ("site", site))}
    return saved(scratch, y=rng.normal(eta), count=rng.poisson(np.exp(eta)), x=x, **labels)


def terms_and_means(wilks, scratch):
    files = {rows: factorial(scratch, rows) for rows in (200, 50_000)}
    for route, (kind, (name, model)), (rows, file) in product(("terms", "means"), MODELS.items(), files.items()):
        request = {"data": wilks.upload(file), "model": model} | ({"of": "a", "by": "b"} if route == "means" else {})
        seconds, result = timed(
            lambda route=route, request=request: wilks.post(route, request), 40 if rows < 1000 else 7
        )
        peer = in_r("effects.R", f"{route} {kind}", file)
        figure = result["terms"][3]["statistic"] if route == "terms" else result["contrasts"][-1]["estimate"]
        # car holds a negative binomial's theta, and Wilks fits it again.
        assert abs(figure / peer["value"]["figure"] - 1) < (0.1 if (route, kind) == ("terms", "negbin") else 1e-3)
        work = f"{'Tests of terms' if route == 'terms' else '15 means and 30 contrasts'}, {name}, 200 rows"
        package = "emmeans" if route == "means" else "lmerTest" if kind == "mixed" else "car"
        yield (
            work if rows < 1000 else "The same, 50,000 rows",
            package,
            seconds,
            peer["seconds"] / peer["value"]["times"],
        )
