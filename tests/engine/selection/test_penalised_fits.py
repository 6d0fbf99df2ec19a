import numpy as np
import pytest
from scipy import optimize, stats

from analysing import columns, example, refusal, run

CREEPERS = {"formula": "creepers ~ .", "family": "poisson"}
TADPOLES = "Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial))"


def values(result):
    return np.array([row.estimate for row in result.coefficients])


@pytest.mark.parametrize(("price", "alpha"), [(0, 1), (0.4, 1), (0.9, 1), (1, 0.5), (3, 0)])
def test_one_mean_is_soft_thresholded(price, alpha):
    result = run(
        "fits", columns(y=[-0.1, -0.7]), model="y ~ dnorm(m, 1)", penalty={"price": price, "alpha": alpha, "on": ["m"]}
    )
    exact = -max(0.8 - price * alpha, 0) / (2 + 2 * price * (1 - alpha))
    assert values(result) == pytest.approx([exact], abs=0 if exact == 0 else 1e-9)
    assert result.penalty.budget == pytest.approx(-exact)
    assert (result.aic, result.coefficients[0].se, result.coefficients[0].wald_lower) == (None, None, None)


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@pytest.mark.parametrize("price", [0.5, 8, 40])
def test_a_budget_and_its_price_give_one_fit(price, alpha):
    priced = run("fits", "creepers", model=CREEPERS, penalty={"price": price, "alpha": alpha})
    budgeted = run("fits", "creepers", model=CREEPERS, penalty={"budget": priced.penalty.budget, "alpha": alpha})
    assert priced.converged and budgeted.converged and "(Intercept)" not in priced.penalty.on
    assert budgeted.penalty.price == pytest.approx(price, rel=1e-6)
    assert values(budgeted) == pytest.approx(values(priced), abs=1e-8)
    assert np.array_equal(values(budgeted) == 0, values(priced) == 0)


def test_a_slack_budget_costs_nothing_and_a_budget_of_zero_costs_the_steepest_slope():
    slack = run("fits", "creepers", model=CREEPERS, penalty={"budget": 100})
    assert slack.penalty.price == 0 and values(slack) == pytest.approx(values(run("fits", "creepers", model=CREEPERS)))
    data = example("creepers")
    y = data.pop("creepers")
    none = run("fits", "creepers", model=CREEPERS, penalty={"budget": 0})
    assert not values(none)[1:].any()
    assert none.penalty.price == pytest.approx(max(abs(x @ (y - y.mean())) for x in data.values()))


@pytest.mark.parametrize("price", [100, 2000])
def test_a_nonlinear_model_matches_a_bounded_optimiser(price):
    frogs = example("reedfrog")

    def objective(theta):
        prob = theta[0] / (1 + theta[0] * theta[1] * frogs["Initial"])
        return price * theta[1] - stats.binom.logpmf(frogs["Killed"], frogs["Initial"], prob).sum()

    best = optimize.minimize(objective, [0.4, 0.01], bounds=[(0.1, 0.9), (0, 1)], method="Powell", tol=1e-14)
    result = run("fits", "reedfrog", model=TADPOLES, penalty={"price": price, "on": ["h"]})
    assert values(result) == pytest.approx(best.x, abs=1e-6) and result.penalty.objective == pytest.approx(best.fun)
    assert (values(result)[1] == 0) == (price == 2000)


def test_a_budget_is_met_even_where_no_price_would_stop_there(rng):
    x = rng.normal(size=20)
    y = 3 * x + rng.normal(0, 0.1, 20)
    result = run("fits", columns(x=x, y=y), model="y ~ x", penalty={"budget": 1.5})
    assert result.converged and values(result) == pytest.approx([np.mean(y - 1.5 * x), 1.5, np.std(y - 1.5 * x)])


def test_ridge_shares_out_aliased_columns_and_tames_separation(rng):
    x = rng.normal(size=30)
    result = run(
        "fits",
        columns(y=x > 0, a=x, b=x),
        model={"formula": "y ~ a + b", "family": "binomial"},
        penalty={"price": 1, "alpha": 0},
    )
    assert result.converged and values(result)[1] == pytest.approx(values(result)[2]) and not result.warnings


def test_the_lasso_takes_more_columns_than_rows(rng):
    x = rng.normal(size=(15, 40))
    y = rng.poisson(np.exp(1 + x[:, 0]))
    data = columns(y=y, **{f"x{j}": x[:, j] for j in range(40)})
    b = values(run("fits", data, model={"formula": "y ~ .", "family": "poisson"}, penalty={"price": 1}))
    pull = (y - np.exp(b[0] + x @ b[1:])) @ x
    assert np.abs(pull).max() < 1 + 1e-6 and pull[b[1:] != 0] == pytest.approx(np.sign(b[1:][b[1:] != 0]))


@pytest.mark.parametrize(
    ("penalty", "field"),
    [
        ({"price": 1}, "penalty.on"),
        ({"price": 1, "on": ["k"]}, "penalty.on[0]"),
        ({"price": 1, "budget": 1}, "penalty"),
    ],
)
def test_bad_penalties_name_their_field(penalty, field):
    assert refusal("fits", "reedfrog", model=TADPOLES, penalty=penalty).field == field
