import itertools

import numpy as np
import pytest
from scipy import special, stats

from analysing import by_name, columns, refusal, run

PRIORS = {"intercept": "normal(0, 5)", "slopes": "normal(0, 0.5)"}
CREEPERS = {"formula": "creepers ~ .", "family": "poisson", "priors": PRIORS}


def test_enumeration_matches_quadrature_for_a_normal_model():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(3, 20))
    y, sigma = 0.6 * x[0] + rng.normal(size=20), np.linspace(0.2, 4, 150)
    model = {"formula": "y ~ a + b + c", "priors": PRIORS | {"sigma": "exponential(1)"}}
    result = run("model-probabilities", columns(y=y, a=x[0], b=x[1], c=x[2]), model=model, prior_inclusion=0.3, seed=1)
    subsets, marginals = np.array(list(itertools.product([False, True], repeat=3))), []
    for kept in subsets:
        given = [
            stats.multivariate_normal.logpdf(y, cov=25 + x[kept].T @ x[kept] / 4 + s**2 * np.eye(20)) - s for s in sigma
        ]
        marginals.append(special.logsumexp(given) + np.log(sigma[1] - sigma[0]))
    exact = special.softmax(marginals + subsets.sum(axis=1) * special.logit(0.3))
    assert [by_name(result.inclusion)[name].probability for name in "abc"] == pytest.approx(exact @ subsets, abs=0.01)
    assert result.table[0].log_marginal == pytest.approx(marginals[np.argmax(exact)], abs=0.03)


@pytest.mark.parametrize(
    "model",
    [
        CREEPERS,
        CREEPERS | {"formula": "creepers ~ north * canopy + big_trees * elev", "priors": {"slopes": "laplace(0, 0.2)"}},
    ],
)
def test_the_sampler_agrees_with_enumeration(model):
    exact = by_name(run("model-probabilities", "creepers", model=model, seed=1).inclusion)
    sampled = run("model-probabilities", "creepers", model=model, method="sample", steps=800, seed=1)
    for row in sampled.inclusion:
        assert abs(row.probability - exact[row.name].probability) < 4 * np.hypot(row.se, exact[row.name].se) + 1e-3
        assert row.se < 0.03


def test_many_terms_are_sampled_and_the_true_ones_found():
    rng = np.random.default_rng(2)
    x = rng.normal(size=(24, 100))
    data = columns(y=rng.poisson(np.exp(0.5 * (x[0] - x[1]))), **{f"x{j}": column for j, column in enumerate(x)})
    result = run(
        "model-probabilities", data, model=CREEPERS | {"formula": "y ~ ."}, prior_inclusion=0.1, steps=200, seed=1
    )
    assert result.method == "sample" and {row.name for row in result.inclusion if row.probability > 0.5} == {"x0", "x1"}


def test_the_slab_must_be_the_users_own():
    assert refusal("model-probabilities", "creepers", model=CREEPERS | {"priors": {}}).code == "priors_required"
