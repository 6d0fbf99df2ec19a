"""A factor that is stored as each row's level gives what its columns would."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from analysing import by_name, columns, run
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.formula import design
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.resampling import refit
from wilks_engine.model.binding import bind_request
from wilks_readers.sources import read_inline
from wilks_schemas.fits import FitRequest

ROWS, LEVELS = 400, 20
RNG = np.random.default_rng(15)
X, Z = RNG.normal(size=(2, ROWS))
G, H = RNG.permutation(ROWS) % LEVELS, RNG.integers(10, size=ROWS)
ETA = 1 + 0.4 * X + RNG.normal(0, 0.5, LEVELS)[G]
COUNTS = RNG.negative_binomial(4, 4 / (4 + np.exp(ETA)))
VALUES = {
    "x": X,
    "z": Z,
    "g": [f"g{level:02d}" for level in G],
    "h": [f"h{level}" for level in H],
    "pair": [f"p{level // 2}" for level in G],
    "w": RNG.integers(0, 3, ROWS),
    "real": RNG.normal(ETA, np.exp(H / 20)),
    "count": COUNTS,
    "yes": RNG.random(ROWS) < stats.logistic.cdf(ETA - 1),
    "empty_reference": COUNTS * (G > 0),
    "empty_level": COUNTS * (G != 3),
    "year": 2000 + G + X / 10,
}
DATA = columns(**VALUES)


def glm(formula, family="poisson", **more):
    return {"formula": formula, "family": family, **more}


def test_every_operation_equals_that_on_the_full_array():
    rng, size, rows = np.random.default_rng(1), 9, 30
    codes = np.array([rng.choice([1, 2, 3], rows), rng.choice([5, 6, 7, 8], rows)], np.uint32)
    values = np.r_[np.ones((1, rows)), rng.normal(size=(3, rows)) * (rng.random((3, rows)) < 0.8)]
    matrix, full = DesignMatrix(size, values, np.array([0, 4]), codes), np.zeros((size, rows))
    for row in range(rows):
        full[[0, 4, *codes[:, row]], row] = values[:, row]
    b, y, w = rng.normal(size=(2, size)), rng.normal(size=(2, rows)), rng.random(rows)
    means = np.average(full, axis=1, weights=w)
    pairs = [
        (matrix.to_array(), full),
        (np.vstack(list(matrix.row_blocks())), full.T),
        (b @ matrix, b @ full),
        (matrix.cross(y), y @ full.T),
        (matrix.gram(), full @ full.T),
        (matrix.take(np.array([3, 3, 0])).to_array(), full[:, [3, 3, 0]]),
        *((matrix.select(some).to_array(), full[some]) for some in ([0, 2, 6, 7], [4], [1, 3])),
        (matrix.divided(b[0]).to_array(), full / b[0, :, None]),
        (matrix.extremes, (full.min(axis=1), full.max(axis=1))),
        (matrix.moments(w), (means, np.sqrt(np.average((full.T - means) ** 2, axis=0, weights=w)))),
    ]
    for ours, theirs in pairs:
        np.testing.assert_allclose(ours, theirs, atol=1e-12)


@pytest.mark.parametrize("terms", ["x + g", "g + h", "g * x", "0 + g + x:h", "g + year"])
def test_fits_equal_statsmodels(terms):
    theirs = sm.GLM.from_formula(f"count ~ {terms}", pd.DataFrame(VALUES), family=sm.families.Poisson()).fit(tol=1e-13)
    ours = run("fits", DATA, model=glm(f"count ~ {terms}"))
    assert ours.loglik == pytest.approx(theirs.llf, abs=1e-7)
    assert sorted(row.estimate for row in ours.coefficients) == pytest.approx(sorted(theirs.params), rel=1e-5, abs=1e-6)
    assert sorted(row.se for row in ours.coefficients) == pytest.approx(sorted(theirs.bse), rel=1e-5)


def test_an_empty_level_is_infinite_and_the_rest_are_as_without_it():
    for response, level in (("empty_level", "g03"), ("empty_reference", "g00")):
        whole = run("fits", DATA, model=glm(f"{response} ~ x + g"))
        rest = run("fits", DATA, model=glm(f"{response} ~ x + g"), subset=f"g != '{level}'")
        ours, theirs = (by_name(fit.coefficients)["x"] for fit in (whole, rest))
        assert (whole.status, whole.loglik) == ("limit", pytest.approx(rest.loglik, abs=1e-6))
        assert (ours.estimate, ours.se) == pytest.approx((theirs.estimate, theirs.se), rel=1e-5)
        assert by_name(whole.coefficients)["gg03"].estimate is None


def assert_same(ours, theirs):
    if isinstance(ours, dict):
        assert_same(*([each[key] for key in ours if key != "convergence"] for each in (ours, theirs)))
    elif isinstance(ours, list):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert ours == (pytest.approx(theirs, rel=1e-4, abs=1e-6) if isinstance(ours, float) else theirs)


REQUESTS = [
    ("fits", {"model": glm("count ~ x + g * z + h", "negbin", frequencies="w")}),
    ("fits", {"model": glm("yes ~ pair + g + x", "binomial")}),
    ("fits", {"model": glm("empty_reference ~ x + g + h")}),
    ("fits", {"model": glm("real ~ g + poly(x, 2):h", "gaussian", parameters={"sigma": {"formula": "~ h"}})}),
    ("fits", {"model": {"formula": "count ~ dpois(a * exp(b * x))", "parameters": {"a": {"formula": "~ g"}}}}),
    ("comparisons", {"models": [glm("count ~ x + g"), glm("count ~ pair"), glm("count ~ x + g + h", "negbin")]}),
    ("profiles", {"model": glm("count ~ x + g")}),
    ("predictions", {"model": glm("count ~ x + g"), "at": columns(x=[0, 1], g=["g00", "g07"])}),
    ("bootstraps", {"model": glm("count ~ x + g"), "replicates": 99, "seed": 1}),
    ("subsets", {"model": "real ~ x + z + g + h"}),
    ("cross-validations", {"models": [glm("count ~ x + g"), glm("count ~ h")], "folds": "loo"}),
    ("regularizations", {"model": glm("count ~ x + g + h"), "alpha": 0.5, "seed": 1}),
    ("regularizations", {"model": "real ~ x * g", "unpenalised": ["x"], "seed": 1}),
]


@pytest.mark.parametrize(("analysis", "fields"), REQUESTS)
def test_results_do_not_depend_on_how_a_factor_is_stored(analysis, fields, monkeypatch):
    indexed = run(analysis, DATA, **fields).model_dump()
    monkeypatch.setattr(design, "_LEAST_INDEXED", np.inf)
    assert_same(indexed, run(analysis, DATA, **fields).model_dump())


def test_a_level_that_was_empty_is_refitted_to_its_own_mean_where_it_is_not():
    request = FitRequest(data=DATA, model=glm("empty_level ~ 0 + g"))
    fit = maximise(bind_request(request, read_inline(request.data).table)[0][0])
    counts = np.random.default_rng(1).poisson(30.0, (3, ROWS)) * 1.0
    refits = refit(fit, replace(fit.model.likelihood.observed, y=counts), search=False)
    assert np.exp(refits.limits) == pytest.approx(counts @ np.eye(LEVELS)[G] / (ROWS / LEVELS))
