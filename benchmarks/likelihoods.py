"""Two-part, ordinal, survival and occupancy models beside their R packages, and a density of the user's own."""

import numpy as np
from scipy.special import expit

from harness import in_r, timed
from simulated import saved

TERMS = "x1 + x2 + x3 + g"
FITS = [
    ("pscl", "Zero-inflated negative binomial", 3_000, f"zeroinfl(count ~ {TERMS} | x1, d, dist = 'negbin')", None),
    ("pscl", "Hurdle negative binomial", 5_000, f"hurdle(count ~ {TERMS} | x1, d, dist = 'negbin')", None),
    ("ordinal", "Ordinal, five levels", 30_000, f"clm(factor(rating) ~ {TERMS}, data = d)", None),
    ("survival", "Weibull, right-censored", 50_000, f"survreg(Surv(time, died) ~ {TERMS}, d)", None),
    (
        "survival",
        "Lognormal, interval-censored",
        30_000,
        f"survreg(Surv(lo, hi, type = 'interval2') ~ {TERMS}, d, dist = 'lognormal')",
        None,
    ),
    (
        "unmarked",
        "Occupancy, four visits",
        10_000,
        "occu(~ visit ~ s1 + s2, sites(unmarkedFrameOccu, d$seen))",
        "seen ~ doccu(psi, p, site); logit(psi) ~ s1 + s2; logit(p) ~ visit",
    ),
    (
        "unmarked",
        "N-mixture, four visits",
        400,
        "pcount(~ visit ~ s1 + s2, sites(unmarkedFramePCount, d$birds), K = 100)",
        "birds ~ dnmix(lambda, p, site); log(lambda) ~ s1 + s2; logit(p) ~ visit",
    ),
]
"""The package, the work, rows that take the package about 100 ms, its call, and the model if that call is not one."""
NORMALS = (
    "y ~ dnorm(a + b * x1, s)",
    "y ~ custom(-log(s) - ((y - a - b * x1) / s)^2 / 2 - log(2 * pi) / 2, 'real')",
)


def study(rows):
    rng, site = np.random.default_rng(rows), np.arange(rows) // 4
    (x1, x2, x3, visit), (s1, s2), g = (
        rng.normal(size=(4, rows)),
        rng.normal(size=(2, rows // 4)),
        rng.integers(3, size=rows),
    )
    eta = 0.5 * x1 - 0.3 * x2 + 0.2 * g
    life, end = np.exp(1 + eta) * rng.weibull(1.5, rows), rng.uniform(1, 9, rows)
    return {
        **{"x1": x1, "x2": x2, "x3": x3, "g": np.array(list("abc"))[g], "y": rng.normal(eta, 2)},
        **{"site": site, "s1": s1[site], "s2": s2[site], "visit": visit},
        "count": rng.negative_binomial(2, 2 / (2 + np.exp(1 + eta))) * (rng.random(rows) > expit(x1 - 1)),
        "rating": np.digitize(eta + rng.logistic(size=rows), [-1.5, -0.3, 0.6, 2]),
        **{"time": np.minimum(life, end), "died": (life < end) * 1},
        **{
            "lo": np.where(life < 1, np.nan, np.minimum(np.floor(life), 9)),
            "hi": np.where(life < 9, np.ceil(life), np.nan),
        },
        "seen": rng.binomial((rng.random(rows // 4) < expit(0.3 + s1 - 0.5 * s2))[site] * 1, expit(visit - 0.3)),
        "birds": rng.binomial(rng.poisson(np.exp(1.2 + 0.5 * s1 - 0.3 * s2))[site], expit(0.6 * visit)),
    }


def other_likelihoods(wilks, scratch):
    for package, work, least, call, model in FITS:
        for rows in (least, 10 * least):
            peer = in_r("likelihoods.R", package, file := saved(scratch, **study(rows)), call)
            request = {"data": wilks.upload(file), "model": model or call}
            seconds, result = timed(lambda request=request: wilks.post("fits", request), 9)
            assert -1e-5 < result["loglik"] - peer["value"] < 1e-2
            yield f"{work}, {rows:,} rows", package, seconds, peer["seconds"]


def own_density(wilks, scratch):
    """The peer is Wilks's own `dnorm`."""
    for rows in (200, 10_000, 500_000):
        data = wilks.upload(saved(scratch, **{name: study(rows)[name] for name in ("y", "x1")}))
        (named, theirs), (own, ours) = (
            timed(lambda model=model, data=data: wilks.post("fits", {"data": data, "model": model}), 15)
            for model in NORMALS
        )
        assert abs(ours["loglik"] - theirs["loglik"]) < 1e-5
        yield f"A `custom` normal, {rows:,} rows", "`dnorm`", own, named
