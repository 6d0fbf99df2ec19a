"""Plots of means, of several models, and of fits with an offset or a number of trials."""

import numpy as np
import pytest
from scipy import stats

from analysing import columns, example
from support.samples import FIR, POISSON, layers, values
from support.studies import drawn, study

RNG = np.random.default_rng(0)
X, AREA, TRIALS = RNG.uniform(0, 2, 41), RNG.uniform(1, 50, 41), RNG.integers(5, 60, 41)
COUNT, HITS, GROUP = RNG.poisson(AREA * np.exp(X)), RNG.binomial(TRIALS, X / 2), np.array(["a", "b"] * 21)[:41]
DATA = columns(area=AREA, trials=TRIALS, x=X, g=GROUP, count=COUNT, hits=HITS)


def heights(rows):
    return [row["y"] for row in rows]


def axis(spec, channel):
    return layers(spec)[-1]["encoding"][channel]["title"]


@pytest.mark.parametrize(("terms", "across"), [("x", "x"), ("g", "g"), ("1", None)])
def test_an_offset_is_on_no_axis_and_the_points_are_scaled_to_its_median(terms, across):
    spec = drawn(study("fits", DATA, model=f"glm(count ~ offset(log(area)) + {terms}, poisson)"), "fit")
    assert axis(spec, "x") == across and "scaled to area" in axis(spec, "y")
    assert heights(values(spec, "point")[0]) == pytest.approx(COUNT / AREA * np.median(AREA))


def test_a_binomial_glm_and_a_dbinom_model_are_one_curve_of_proportions():
    models = ["glm(cbind(hits, trials - hits) ~ x, binomial)", "hits ~ dbinom(trials, plogis(a + b * x))"]
    spec = drawn(study("comparisons", DATA, models=models), "curves")
    first, second = values(spec, "line")
    assert heights(first) == pytest.approx(heights(second), rel=1e-6) and 0 < min(heights(first)) < 0.2
    assert heights(values(spec, "point")[0]) == pytest.approx(HITS / TRIALS)


def test_each_models_curve_is_on_one_panel():
    found = study("comparisons", "fir", models=[FIR, POISSON])
    spec = drawn(found, "curves")
    assert len(spec["concat"]) == 1
    for model, curve in zip(found.result.table, values(spec, "line"), strict=True):
        a, b = (row.estimate for row in model.coefficients[:2])
        assert heights(curve) == pytest.approx([a * row["x"] ** b for row in curve], rel=1e-5)


def test_models_with_no_predictors_share_one_histogram():
    (rows,) = values(
        drawn(study("comparisons", "horse", models=["deaths ~ dpois(l)", "deaths ~ dgeom(p)"]), "curves"), "line"
    )
    expected = np.r_[stats.poisson.pmf(range(5), 0.7), stats.nbinom.pmf(range(5), 1, 1 / 1.7)]
    assert [row["count"] for row in rows] == pytest.approx(280 * expected, rel=1e-5)


def test_means_stand_over_the_data_on_their_own_scale():
    found = study("means", DATA, model="hits ~ dbinom(trials, p); logit(p) ~ g + x", of="g")
    points, centres = values(spec := drawn(found, "means"), "point")
    assert heights(points) == pytest.approx(HITS / TRIALS) and [row["name"] for row in points] == list(GROUP)
    assert heights(centres) == [row.estimate for row in found.result.means]
    assert [row["end"] for row in values(spec, "rule")[0]] == [row.upper for row in found.result.means]
    assert values(drawn(found, "contrasts"), "circle")[0][0]["x"] == found.result.contrasts[0].ratio


def test_a_parameter_is_drawn_without_the_responses_points():
    model = "count ~ dpois(rate * area); log(rate) ~ g"
    for found, name in [
        (study("means", DATA, model=model, of="g", parameter="rate"), "means"),
        (study("predictions", DATA, model=model, of="rate"), "fit"),
    ]:
        (centres,) = values(spec := drawn(found, name), "point")
        assert heights(centres) == pytest.approx([COUNT[g == GROUP].sum() / AREA[g == GROUP].sum() for g in "ab"])
        assert axis(spec, "y") == "rate"


def test_chosen_ranges_are_the_axes():
    ranges = {"a": [0.1, 1], "b": [1.5, 3]}
    profile = layers(drawn(study("profiles", "fir", model=FIR, ranges=ranges), "profiles"))[1]["encoding"]
    region = layers(drawn(study("regions", "fir", model=FIR, parameters=["a", "b"], ranges=ranges), "region"))[0]
    domains = [each["scale"]["domain"] for each in (profile["x"], region["encoding"]["x"], region["encoding"]["y"])]
    assert domains == [ranges["a"], ranges["a"], ranges["b"]]


def test_the_likelihood_stands_beside_the_prior_and_the_posterior():
    deaths = example("horse")["deaths"]
    found = study("posteriors", "horse", model="deaths ~ dpois(l); l ~ gamma(100, 100)", seed=1)
    curves = {rows[0]["group"]: rows for rows in values(drawn(found, "densities"), "line")}
    laws = {"Prior": stats.gamma(100, scale=0.01), "Likelihood": stats.gamma(deaths.sum() + 1, scale=1 / len(deaths))}
    for name, law in laws.items():
        at = [row["x"] for row in curves[name]]
        assert heights(curves[name]) == pytest.approx(law.pdf(at), abs=0.03) and at[0] < law.mean() < at[-1]
