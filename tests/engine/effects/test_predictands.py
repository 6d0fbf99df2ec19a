"""Predictions of parameters, at typical values, and from binomial models that are written in both ways."""

import numpy as np
import pytest
from scipy import special, stats

from analysing import by_name, columns, refusal, run, warned
from kinds import DATA, KINDS
from r_effects import COLUMNS, STUDY, figures

CURVE = "count ~ dnbinom(mu = density * area, size = k); density <- p * x^q; log(p) ~ b"


def predicted(model, data=STUDY, *, of=None, **at):
    return run("predictions", data, model=model, of=of, at=columns(**at))


def test_occupancy_has_the_interval_of_its_linear_predictor():
    model = KINDS["occupancy"].model()
    fit, found = run("fits", DATA, model=model), predicted(model, DATA, of="psi", x=[0.4])
    (row,), weights = found.predictions, np.array([1, 0.4])
    linear, se = (
        weights @ [row.estimate for row in fit.coefficients[:2]],
        np.sqrt(weights @ np.array(fit.vcov)[:2, :2] @ weights),
    )
    wanted = special.expit(linear + se * stats.norm.ppf([0.5, 0.025, 0.975]))
    assert [row.mean, row.lower, row.upper] == pytest.approx(wanted)
    assert (row.at, row.sd, row.prediction_lower, found.held, found.warnings) == ({"x": 0.4}, None, None, {}, [])


def test_a_named_quantity_is_predicted_as_the_mean_that_it_equals():
    at = {"x": [2, 4], "b": ["b1", "b2"]}
    ours, theirs = predicted(CURVE, of="density", **at), predicted(CURVE, area=[1, 1], **at)
    assert figures(ours.predictions, "mean", "se") == pytest.approx(figures(theirs.predictions, "mean", "se"))
    grid = run("predictions", STUDY, model=CURVE, of="p")
    assert ([row.name for row in grid.predictions], grid.along) == (["b = b1", "b = b2"], None)


def test_a_normal_models_parameter_has_a_t_interval():
    model = "y ~ dnorm(p * x^q, s); q ~ b"
    wanted, (row,) = (
        by_name(run("fits", STUDY, model=model).coefficients)["q.(Intercept)"],
        predicted(model, of="q", b=["b1"]).predictions,
    )
    assert [row.lower, row.upper] == pytest.approx([wanted.wald_lower, wanted.wald_upper])


def test_a_parameter_with_random_effects_is_predicted_in_any_group():
    model = "count ~ dpois(p * area); log(p) ~ x + (1 | site)"
    for group, at in [("average", {}), ("typical", {}), ("average", {"site": ["s03"]})]:
        ours, theirs = (
            run("predictions", STUDY, model=model, group=group, at=columns(x=[2], area=[1], **at), **more).predictions
            for more in ({"of": "p"}, {})
        )
        fields = ("mean", "se", "lower", "group_upper")
        assert figures(ours, *fields) == pytest.approx(figures(theirs, *fields), rel=1e-3, nan_ok=True)
    (row,) = predicted("y ~ dnorm(m, s); m ~ x + (1 | site)", of="m", x=[2]).predictions
    (same,) = predicted("y ~ x + (1 | site)", x=[2]).predictions
    # A parameter's limits come from quasi-random draws, to about 1% of their width.
    assert [row.mean, row.group_lower] == pytest.approx([same.mean, same.group_lower], abs=0.04)


def test_a_parameter_is_averaged_over_models():
    models = [CURVE, CURVE.replace("~ b", "~ b + a")]
    found = run("predictions", STUDY, models=models, of="p", at=columns(a=["a2"], b=["b1"]))
    assert found.predictions[0].mean == pytest.approx(sum(m.weight * m.predictions[0].mean for m in found.models))


def test_an_infinite_or_bounded_parameter_has_no_error():
    even = columns(y=[3, 4, 3, 4, 4, 3, 5, 4], x=np.arange(8))
    (size,) = run("predictions", even, model="glm(y ~ x, negbin)", of="theta").predictions
    (zeros,) = run("predictions", even, model="glm(y ~ x, zipoisson)", of="zprob").predictions
    line = run(
        "predictions",
        columns(y=[1, 2, 3, 4.2, 5.1, 6.5], x=range(1, 7)),
        model="y ~ dnorm(V * x / (K + x), s); K > 0",
        of="K",
    )
    assert (size.mean, zeros.mean, zeros.upper, line.predictions[0].mean) == (
        None,
        pytest.approx(0, abs=1e-7),
        None,
        None,
    )


def test_columns_that_are_left_out_are_held_at_typical_values():
    model = "glm(count ~ a + x + sex + factor(size) + offset(log(area)), poisson)"
    found, sizes = predicted(model, x=[2, 3]), np.bincount(COLUMNS["size"])
    assert found.held == {"a": "a1", "sex": 0, "size": np.argmax(sizes), "area": np.median(COLUMNS["area"])}
    whole = predicted(model, x=[2, 3], **{name: [value] * 2 for name, value in found.held.items()})
    assert figures(found.predictions, "mean", "se") == pytest.approx(figures(whole.predictions, "mean", "se"))
    assert warned(found) - warned(whole) == {"default_argument"} and "a = a1" in found.predictions[0].name


@pytest.mark.parametrize(
    ("asked", "code", "field"),
    [
        ({"at": columns(X=[1], b=["b1"])}, "unknown_column", "at"),
        ({"at": columns(depth=[1])}, "unknown_column", "at"),
        ({"of": "densty"}, "unknown_parameter", "of"),
        ({"of": "p", "above": [1]}, "invalid_request", None),
    ],
)
def test_bad_requests_are_refused(asked, code, field):
    problem = refusal("predictions", STUDY, model=CURVE, **asked)
    assert (problem.code, problem.field or None) == (code, field)


def test_a_binomial_glm_is_averaged_with_a_written_one_as_a_count():
    glm, written = "glm(cbind(hits, size - hits) ~ x, binomial)", "hits ~ dbinom(size, plogis(p + q * x))"
    at = columns(x=[2, 4], size=[10, 40])
    alone = figures(
        run("predictions", STUDY, model=written, at=at).predictions, "mean", "lower", "sd", "prediction_upper"
    )
    for models in ([glm, written], [written, glm]):
        found = run("predictions", STUDY, models=models, at=at).predictions
        assert figures(found, "mean", "lower", "sd", "prediction_upper") == pytest.approx(alone, rel=1e-6)
    assert refusal("predictions", STUDY, models=[glm, "hits ~ dpois(l)"]).code == "incomparable_models"


@pytest.mark.parametrize(
    ("model", "along"),
    [
        ("glm(count ~ offset(log(area)) + a, poisson)", None),
        ("glm(count ~ offset(log(area)), poisson)", None),
        ("count ~ dpois(m); log(m) ~ offset(log(area)) + x", "x"),
        ("hits ~ dbinom(size, p); logit(p) ~ x", "x"),
        ("hits ~ dbinom(size, p); logit(p) ~ a", None),
        ("hits ~ dbinom(size, p)", "size"),
        ("y ~ dnorm(m, s * area); m ~ x", "x"),
    ],
)
def test_the_grid_follows_the_predictors(model, along):
    assert run("predictions", STUDY, model=model).along == along
