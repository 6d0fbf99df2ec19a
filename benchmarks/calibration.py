"""How often intervals cover the truth, and how often tests reject a true model: `uv run benchmarks/calibration.py`.

Every study is simulated here with NumPy, from a fixed seed, and analysed through a server. A number among the
arguments is how many studies to make, and names of functions choose among them.
"""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from harness import server

STUDIES = int(next(filter(str.isdigit, sys.argv[1:]), 4000))
NAMED = [name for name in sys.argv[1:] if not name.isdigit()]
TREES = "cones ~ dnbinom(mu = a * dbh^b, size = k)"
TADPOLES = "killed ~ dbinom(size = offered, prob = a / (1 + a * h * offered))"


def data(**columns):
    return {"columns": {name: values.tolist() for name, values in columns.items()}}


def trees(rng, n=100, size=1.5):
    dbh = rng.uniform(4, 17, n)
    mean = 0.3 * dbh**2.3
    cones = rng.poisson(rng.gamma(size, mean / size) if size else mean)
    return data(dbh=dbh, cones=cones, wave=np.tile(["n", "w"], n // 2))


def tadpoles(rng):
    offered = np.repeat([5, 10, 15, 20, 30, 50, 75, 100], 2)
    return data(offered=offered, killed=rng.binomial(offered, 0.5 / (1 + 0.5 * 0.016 * offered)))


def covers(result, truth):
    return {
        row["name"]: (row["lower"] or -np.inf) <= truth[row["name"]] <= (row["upper"] or np.inf)
        for row in result["intervals"]
    }


def profile_of_trees(wilks, rng):
    """Profile intervals cover, negative binomial, n = 100"""
    return covers(wilks.post("profiles", {"data": trees(rng), "model": TREES}), {"a": 0.3, "b": 2.3, "k": 1.5})


def profile_of_tadpoles(wilks, rng):
    """Profile intervals cover, functional response, n = 16"""
    result = wilks.post("profiles", {"data": tadpoles(rng), "model": TADPOLES, "derived": {"a * h": "a * h"}})
    return covers(result, {"a": 0.5, "h": 0.016, "a * h": 0.008})


def bootstrap_of_tadpoles(wilks, rng):
    """Bootstrap intervals cover, the same"""
    request = {"data": tadpoles(rng), "model": TADPOLES, "replicates": 999, "seed": int(rng.integers(2**31))}
    return covers(wilks.post("bootstraps", request), {"a": 0.5, "h": 0.016})


def prediction_of_a_tree(wilks, rng):
    """Prediction intervals cover, negative binomial, n = 40"""
    request = {"data": trees(rng, 40), "model": TREES, "at": {"columns": {"dbh": [15]}}}
    (row,), mean = wilks.post("predictions", request)["predictions"], 0.3 * 15**2.3
    new = rng.poisson(rng.gamma(1.5, mean / 1.5))
    return {
        "mean": row["lower"] <= mean <= row["upper"],
        "new": row["prediction_lower"] <= new <= row["prediction_upper"],
    }


def rejects(wilks, dataset, models, **more):
    (test,) = wilks.post("comparisons", {"data": dataset, "models": models, **more})["tests"]
    return {test["method"]: test["p_value"] <= 0.05}


def interior_test(wilks, rng):
    """A test rejects no effect of waves, n = 100"""
    return rejects(wilks, trees(rng), [TREES, {"formula": TREES, "parameters": {"a": {"formula": "~ wave"}}}])


def boundary_test(wilks, rng):
    """A test rejects a true Poisson for a negative binomial, n = 400"""
    return rejects(wilks, trees(rng, 400, None), [TREES, "cones ~ dpois(a * dbh^b)"])


def small_sample_test(wilks, rng):
    """A test rejects no slope, normal, n = 6"""
    dataset, models = data(x=np.arange(6), y=rng.normal(size=6)), ["y ~ 1", "y ~ x"]
    bootstrap = {"test_method": "bootstrap", "replicates": 199, "seed": int(rng.integers(2**31))}
    ways = ({}, bootstrap, {"inference": "asymptotic"})
    return {method: rejected for way in ways for method, rejected in rejects(wilks, dataset, models, **way).items()}


def six_on_a_line(rng):
    return {"data": data(x=np.arange(6), y=rng.normal(1 + 0.5 * np.arange(6), 2)), "model": "y ~ x"}


LINE = {"(Intercept)": 1, "x": 0.5, "sigma": 2}


def small_sample_fit(wilks, rng):
    """Intervals of a fit cover, a line, n = 6"""
    rows = wilks.post("fits", six_on_a_line(rng))["coefficients"]
    return {row["name"]: row["wald_lower"] <= LINE[row["name"]] <= row["wald_upper"] for row in rows}


def small_sample_profile(wilks, rng):
    """Profile intervals cover, the same"""
    return covers(wilks.post("profiles", six_on_a_line(rng)), LINE)


def small_sample_bootstrap(wilks, rng):
    """Bootstrap intervals cover, the same"""
    request = six_on_a_line(rng) | {"replicates": 399, "seed": int(rng.integers(2**31))}
    return covers(wilks.post("bootstraps", request), LINE)


def small_sample_region(wilks, rng):
    """Joint regions cover, the same"""
    points = [{name: LINE[name] for name in pair} for pair in (("(Intercept)", "x"), ("x", "sigma"))]
    found = wilks.post("regions", six_on_a_line(rng) | {"points": points})["points"]
    return {" with ".join(point): row["inside"] for point, row in zip(points, found, strict=True)}


def small_sample_prediction(wilks, rng):
    """Prediction intervals cover, the same"""
    (row,) = wilks.post("predictions", six_on_a_line(rng) | {"at": {"columns": {"x": [4]}}})["predictions"]
    new = rng.normal(3, 2)
    return {"mean": row["lower"] <= 3 <= row["upper"], "new": row["prediction_lower"] <= new <= row["prediction_upper"]}


def small_sample_curve(wilks, rng):
    """Profile intervals cover, a power curve with normal errors, n = 6"""
    x = np.arange(1, 7)
    request = {"data": data(x=x, y=rng.normal(2 * x**0.7, 0.4)), "model": "y ~ dnorm(a * x^b, s)"}
    return covers(wilks.post("profiles", request), {"a": 2, "b": 0.7, "s": 0.4})


def small_sample_gamma(wilks, rng):
    """A test rejects no slope, gamma, n = 6"""
    models = [{"formula": formula, "family": "gamma", "link": "log"} for formula in ("y ~ 1", "y ~ x")]
    return rejects(wilks, data(x=np.arange(6), y=rng.gamma(4, size=6)), models)


def checks_of_fit(wilks, rng):
    """The checks of fit reject a true negative binomial, n = 60"""
    request = {"data": trees(rng, 60), "model": TREES, "replicates": 199, "seed": int(rng.integers(2**31))}
    return {"any check": not wilks.post("diagnostics", request)["passed"]}


def plots_in_sites(rng, sites, sd=1.0):
    """Eight plots in each site. `treated` differs between sites, and `x` within them. Neither has an effect."""
    site = np.repeat(np.arange(sites), 8)
    eta = 0.5 + rng.normal(0, sd, sites)[site]
    columns = {"y": rng.normal(eta), "count": rng.poisson(np.exp(eta)), "x": rng.normal(size=len(site))}
    return data(site=site, treated=site % 2, **columns)


SITES = "y ~ treated + x + (1 | site)"
IN_SITES = {"(Intercept)": 0.5, "treated": 0, "x": 0, "sigma": 1, "sd_(Intercept)|site": 1}


def mixed_profile(wilks, rng):
    """Profile intervals cover, Poisson in 30 sites"""
    model = {"formula": SITES.replace("y", "count"), "family": "poisson"}
    return covers(wilks.post("profiles", {"data": plots_in_sites(rng, 30), "model": model}), IN_SITES)


def mixed_prediction(wilks, rng):
    """Prediction intervals cover in a new site, the same"""
    model, at = {"formula": "count ~ x + (1 | site)", "family": "poisson"}, {"columns": {"x": [0]}}
    (row,) = wilks.post("predictions", {"data": plots_in_sites(rng, 30), "model": model, "at": at})["predictions"]
    mean = np.exp(rng.normal(0.5))
    return {
        "average": row["lower"] <= np.exp(1) <= row["upper"],
        "site": row["group_lower"] <= mean <= row["group_upper"],
        "new": row["prediction_lower"] <= rng.poisson(mean) <= row["prediction_upper"],
    }


def variance_test(wilks, rng):
    """A test rejects no variance among 30 sites"""
    return rejects(wilks, plots_in_sites(rng, 30, sd=0), ["y ~ x", "y ~ x + (1 | site)"])


def few_groups_profile(wilks, rng):
    """Profile intervals cover, normal in 6 sites"""
    return covers(wilks.post("profiles", {"data": plots_in_sites(rng, 6), "model": SITES}), IN_SITES)


def few_groups_test(wilks, rng):
    """A test rejects no effect of a treatment of whole sites, the same"""
    dataset, models = plots_in_sites(rng, 6), [SITES, "y ~ x + (1 | site)"]
    bootstrap = {"test_method": "bootstrap", "replicates": 99, "seed": int(rng.integers(2**31))}
    return rejects(wilks, dataset, models) | rejects(wilks, dataset, models, **bootstrap)


def terms_rejected(wilks, dataset, model, **more):
    found = wilks.post("terms", {"data": dataset, "model": model, **more})["terms"]
    return {row["name"]: row["p_value"] <= 0.05 for row in found}


def all_covered(wilks, dataset, model, of, **more):
    """Whether every contrast's interval holds 0, which is the truth."""
    found = wilks.post("means", {"data": dataset, "model": model, "of": of, **more})["contrasts"]
    return all(row["lower"] <= 0 <= row["upper"] for row in found)


def both_contrasts(wilks, dataset, model, of):
    return {kind: all_covered(wilks, dataset, model, of, contrasts=kind) for kind in ("pairwise", "control")}


def factorial(rng, copies=1):
    """Four levels of `a` by two of `b`, with two to four rows in a cell. Only `x` has an effect."""
    cell = np.repeat(np.arange(8), copies * np.array([2, 3, 4, 2, 4, 3, 2, 4]))
    x = rng.normal(size=len(cell))
    count = rng.poisson(rng.gamma(3, np.exp(2 + 0.3 * x) / 3))
    return data(a=np.array(list("pqrs"))[cell % 4], b=cell < 4, x=x, y=rng.normal(x), count=count)


def without_x(rates):
    return {name: rate for name, rate in rates.items() if name != "x"}


def normal_terms(wilks, rng):
    """Terms with no effect are rejected, normal, 4 × 2 cells of unequal size, n = 24"""
    return without_x(terms_rejected(wilks, factorial(rng), "y ~ a * b + x"))


def normal_contrasts(wilks, rng):
    """All contrasts of four means cover, the same"""
    return both_contrasts(wilks, factorial(rng), "y ~ a * b + x", "a")


def count_terms(wilks, rng):
    """Terms with no effect are rejected, negative binomial, n = 120"""
    return without_x(terms_rejected(wilks, factorial(rng, 5), "glm.nb(count ~ a * b + x)"))


def count_contrasts(wilks, rng):
    """All contrasts of four means cover, the same"""
    return both_contrasts(wilks, factorial(rng, 5), "glm.nb(count ~ a * b + x)", "a")


def quasi_terms(wilks, rng):
    """Terms with no effect are rejected, the same counts as quasi-Poisson"""
    return without_x(terms_rejected(wilks, factorial(rng, 5), "glm(count ~ a * b + x, quasipoisson)"))


def quasi_contrasts(wilks, rng):
    """All contrasts of four means cover, the same"""
    return both_contrasts(wilks, factorial(rng, 5), "glm(count ~ a * b + x, quasipoisson)", "a")


def curve_terms(wilks, rng):
    """A submodel's terms with no effect are rejected, `a` and `b` by wave, n = 100"""
    return terms_rejected(wilks, trees(rng), f"{TREES}; log(a) ~ wave; b ~ wave")


SPLIT_PLOT = "y ~ whole * sub + (1 | plot)"


def split_plot(rng, lost=0):
    """Three treatments on three plots each. Each plot is split among three further treatments."""
    plot, sub = np.divmod(np.sort(rng.permutation(27)[lost:]), 3)
    labels = np.array(list("pqr"))
    return data(plot=plot, whole=labels[plot % 3], sub=labels[sub], y=rng.normal(rng.normal(size=9)[plot]))


def split_plot_terms(wilks, rng, lost=0):
    """Terms with no effect are rejected, a split plot of 9 plots and 27 rows"""
    rates = terms_rejected(wilks, split_plot(rng, lost), SPLIT_PLOT)
    return {name: rate for name, rate in rates.items() if "|" not in name}


def split_plot_contrasts(wilks, rng, lost=0):
    """All pairwise contrasts cover, the same"""
    dataset = split_plot(rng, lost)
    return {of: all_covered(wilks, dataset, SPLIT_PLOT, of) for of in ("whole", "sub")}


def uneven_split_plot_terms(wilks, rng):
    """Terms with no effect are rejected, the same with two rows lost"""
    return split_plot_terms(wilks, rng, lost=2)


def uneven_split_plot_contrasts(wilks, rng):
    """All pairwise contrasts cover, the same"""
    return split_plot_contrasts(wilks, rng, lost=2)


def mixed_count_terms(wilks, rng):
    """Terms with no effect are rejected, Poisson in 30 sites"""
    rates = terms_rejected(
        wilks, plots_in_sites(rng, 30), {"formula": SITES.replace("y", "count"), "family": "poisson"}
    )
    return {name: rates[name] for name in ("treated", "x")}


KINDS = [
    profile_of_trees,
    profile_of_tadpoles,
    bootstrap_of_tadpoles,
    prediction_of_a_tree,
    interior_test,
    boundary_test,
    small_sample_test,
    checks_of_fit,
    small_sample_fit,
    small_sample_profile,
    small_sample_bootstrap,
    small_sample_region,
    small_sample_prediction,
    small_sample_curve,
    small_sample_gamma,
    mixed_profile,
    mixed_prediction,
    variance_test,
    few_groups_profile,
    few_groups_test,
    *(normal_terms, normal_contrasts, count_terms, count_contrasts, quasi_terms, quasi_contrasts, curve_terms),
    *(split_plot_terms, split_plot_contrasts, uneven_split_plot_terms, uneven_split_plot_contrasts, mixed_count_terms),
]

if __name__ == "__main__":
    print(f"| How often | Of {STUDIES:,} studies |\n|---|---|")
    with server() as wilks, ThreadPoolExecutor(2) as callers:
        for number, kind in enumerate(KINDS):
            if NAMED and kind.__name__ not in NAMED:
                continue
            streams = np.random.default_rng(number).spawn(STUDIES)
            outcomes = list(callers.map(kind, [wilks] * STUDIES, streams))
            rates = [f"{name} {np.mean([outcome[name] for outcome in outcomes]):.1%}" for name in outcomes[0]]
            print(f"| {kind.__doc__} | {', '.join(rates)} |", flush=True)
