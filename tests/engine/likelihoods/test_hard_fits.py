"""Fits whose search could be misled: by a spike, by an error of integration, or by labels that switch."""

import numpy as np
import pytest
from scipy import optimize, stats

from analysing import by_name, columns, refusal, run

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.mark.parametrize("centre", [2.0, 2.5, 3.0])
def test_a_density_that_is_cut_off_by_a_jump_is_normalised_up_to_it(centre):
    y = np.random.default_rng(4).vonmises(centre, 2, 100)
    model = "y ~ custom(ifelse(abs(y) <= pi, k * cos(y - m), -Inf), 'real', normalise = TRUE)"
    truth = stats.vonmises.logpdf(y, *stats.vonmises.fit(y, fscale=1)).sum()
    assert run("fits", columns(y=y), model=model).loglik == pytest.approx(truth, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_a_small_gamma_mixture_gives_its_proper_optimum_and_not_a_spike(seed):
    rng = np.random.default_rng(seed)
    y = np.r_[rng.gamma(3, 1, 15), rng.gamma(12, 1.5, 15)]

    def deviance(x):
        a, s1, b, s2, odds = np.exp(x)
        return -np.log((odds * stats.gamma.pdf(y, a, scale=s1) + stats.gamma.pdf(y, b, scale=s2)) / (1 + odds)).sum()

    proper = -optimize.minimize(deviance, np.log([3, 1, 12, 1.5, 1])).fun
    fit = run("fits", columns(y=y), model="y ~ mixture(dgamma(a, scale = s1), dgamma(b, scale = s2), weights = p)")
    assert fit.status == "optimum" and proper - 1e-4 < fit.loglik < proper + 10


def test_a_bootstrap_tells_components_of_one_mean_apart():
    rng = np.random.default_rng(0)
    data = columns(y=rng.normal(0, np.repeat([1, 6], 100)))
    model = "y ~ mixture(dnorm(m1, s1), dnorm(m2, s2), weights = p)"
    rows = by_name(run("bootstraps", data, model=model, replicates=199, seed=1).intervals)
    narrow, wide = sorted([rows["s1"], rows["s2"]], key=lambda row: row.estimate)
    assert narrow.percentile_upper < 2 and wide.percentile_lower > 4


def test_a_likelihood_given_late_entry_is_not_ranked_with_one_that_is_not():
    data = columns(entry=[0, 1, 2, 1, 0.5], time=[2, 3, 4, 6, 1], died=[1, 1, 0, 1, 1])
    models = ["Surv(time, died) ~ dexp(r)", "Surv(entry, time, died) ~ dexp(r)"]
    assert refusal("comparisons", data, models=models).code == "incomparable_models"
    models[0] = "Surv(entry / 2, time, died) ~ dexp(r)"
    assert refusal("comparisons", data, models=models).code == "incomparable_models"
    models[0] = "Surv(entry, time, died) ~ dweibull(shape, scale)"
    assert len(run("comparisons", data, models=models).tests) == 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("written", "named", "draw"),
    [
        (
            "custom(log(p * dnorm(y, a, s) + (1 - p) * dnorm(y, b, t)), 'real'); 0 < p < 1",
            "mixture(dnorm(a, s), dnorm(b, t), weights = p)",
            lambda rng, kind: rng.normal(1000 + 400 * kind, 100),
        ),
        (
            "custom(log(p * dpois(y, a) + (1 - p) * dpois(y, b)), 'counts')",
            "mixture(dpois(a), dpois(b), weights = p)",
            lambda rng, kind: rng.poisson(2 + 6 * kind),
        ),
    ],
    ids=["normal", "Poisson"],
)
def test_a_mixture_written_out_is_the_named_one(seed, written, named, draw):
    data = columns(y=draw(np.random.default_rng(seed), np.arange(100) < 30))
    ours, theirs = (run("fits", data, model=f"y ~ {model}").loglik for model in (written, named))
    assert ours == pytest.approx(theirs, abs=1e-5)


def test_intervals_alone_are_never_a_perfect_fit():
    data = columns(lo=[1, 2, 1.5, 2.5], hi=[4, 5, 3, 6])
    fit = run("fits", data, model="Surv(lo, hi, type = 'interval2') ~ dnorm(m, s)")
    assert fit.status != "perfect_fit" and fit.loglik == pytest.approx(0, abs=1e-5)
