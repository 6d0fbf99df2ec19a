"""Curves and residuals for plots come from stored estimates, within a budget."""

import numpy as np
import pytest
from scipy import stats

from analysing import columns, run
from wilks_engine.analyses.running import run_analysis
from wilks_engine.inference import maximise
from wilks_readers.sources import read_inline
from wilks_schemas.analyses import FOR_PLOTS

FIR, CONES = {"example": "fir"}, "cones ~ dnbinom(mu = a * dbh^b, size = k)"


def plotted(name, data, fit, **more):
    request = FOR_PLOTS[name].request(data=data, model=fit.name, estimates={fit.name: fit.coefficients}, **more)
    return run_analysis(name, request, read_inline)


def test_they_are_those_of_the_analyses_with_no_search(monkeypatch):
    fit, predicted = run("fits", FIR, model=CONES), run("predictions", FIR, model=CONES).predictions
    checked = run("diagnostics", FIR, model=CONES, seed=1, replicates=199).residuals
    monkeypatch.delattr(maximise, "maximise")
    for ours, theirs in zip(plotted("curves", FIR, fit).predictions, predicted, strict=True):
        assert (ours.mean, ours.lower, ours.sd) == pytest.approx((theirs.mean, theirs.lower, theirs.sd), rel=1e-5)
        assert ours.prediction_upper == pytest.approx(theirs.prediction_upper, rel=0.01, abs=1)
    assert plotted("residuals", FIR, fit).residuals == pytest.approx([row.residual for row in checked], abs=1e-5)


def test_tails_that_are_long_sums_cost_the_bands_and_some_residuals():
    rng = np.random.default_rng(0)
    x = rng.random(40_000)
    data = columns(x=x, y=rng.binomial(2000, rng.beta(2 + x, 3)))
    fit = run("fits", data, model="y ~ dbetabinom(size = 2000, prob = plogis(a + b * x), theta = k)")
    assert {
        (row.upper > row.mean, row.prediction_upper) for row in plotted("curves", data, fit, steps=800).predictions
    } == {(True, None)}
    found = plotted("residuals", data, fit)
    assert 50 < len(found.residuals) < found.n and stats.kstest(found.residuals, "norm").pvalue > 0.01
