import json
from pathlib import Path

import numpy as np
import pytest
from scipy import special

from analysing import by_name, columns, example, refusal, run, warned

R = json.loads(Path(__file__).with_name("r_references.json").read_text())
CREEPERS = {"formula": "creepers ~ .", "family": "poisson"}
MEANS = {"gaussian": lambda eta: eta, "binomial": special.expit, "poisson": np.exp}


def paths(result):
    return np.array([row.path for row in result.coefficients])


@pytest.mark.parametrize("case", R["nets"], ids=lambda case: case["request"]["model"]["formula"])
def test_paths_and_cross_validation_equal_glmnets(case):
    data = {"columns": {name: values[: case["rows"]] for name, values in R["data"].items()}}
    result = run("regularizations", data, **case["request"], folds="fold")
    steps = [result.path[at] for at in case["at"]]
    assert len(result.path) == case["count"]
    assert [step.lambda_ for step in steps] == pytest.approx(case["lambda"], rel=1e-6)
    assert paths(result)[:, case["at"]] == pytest.approx(np.array(case["path"]), rel=1e-5, abs=1e-7)
    for name in ("explained", "cv_mean", "cv_se"):
        assert [getattr(step, name) for step in steps] == pytest.approx(case[name], rel=1e-4), name
    assert [result.lambda_min, result.lambda_1se] == pytest.approx(case["chosen"], rel=1e-6)


@pytest.mark.parametrize("seed", range(24))
def test_the_optimality_conditions_hold_along_random_paths(seed):
    rng, family = np.random.default_rng(seed), list(MEANS)[seed % 3]
    n, p, alpha = rng.choice([20, 60, 200]), rng.choice([2, 8, 50]), rng.choice([0, 0.3, 1.0])
    z = rng.normal(size=(n, p)) + rng.choice([0, 5]) * rng.normal(size=(n, 1))
    x, weights = z * np.exp(3 * rng.normal(size=p)) + rng.normal(size=p), rng.integers(1, 4, n)
    mean = MEANS[family](z[:, 0] / z[:, 0].std())
    y = rng.normal(mean) if family == "gaussian" else rng.poisson(mean) if family == "poisson" else rng.random(n) < mean
    data = columns(y=y, w=weights, **{f"x{j}": x[:, j] for j in range(p)})
    model = {"formula": "y ~ .", "family": family, "frequencies": "w"}
    result = run("regularizations", data, model=model, alpha=float(alpha), folds=3, seed=1)
    sd = np.sqrt(np.cov(np.c_[x, y].T, fweights=weights, ddof=0).diagonal())
    assert len(result.path) >= 5 and "path stops" not in str(result.warnings)
    for step, b in zip(result.path, paths(result).T, strict=True):
        residuals = weights * (y - MEANS[family](b[0] + x @ b[1:])) / weights.sum()
        ridge = step.lambda_ * (1 - alpha) * b[1:] * sd[:-1] / (sd[-1] if family == "gaussian" else 1)
        pull = residuals @ (x - x.mean(axis=0)) / sd[:-1] - ridge
        assert abs(residuals.sum()) < 1e-7
        assert np.all(np.abs(pull) <= step.lambda_ * alpha + 1e-7)
        assert pull[b[1:] != 0] == pytest.approx(step.lambda_ * alpha * np.sign(b[1:][b[1:] != 0]), abs=1e-7)


@pytest.mark.parametrize("family", ["poisson", "gaussian"])
def test_a_price_on_standardised_columns_gives_the_same_coefficients(family):
    data = {name: x if name == "creepers" else (x - x.mean()) / x.std() for name, x in example("creepers").items()}
    model = {"formula": "creepers ~ .", "family": family}
    result = run("regularizations", columns(**data), model=model, alpha=0.5, lambdas=0.2)
    model["parameters"] = {"sigma": {"fixed": 1}} if family == "gaussian" else {}
    fit = run(
        "fits", columns(**data), model=model, penalty={"price": result.path[0].price, "alpha": result.price_alpha}
    )
    assert [row.estimate for row in fit.coefficients[:11]] == pytest.approx(paths(result)[:, 0], abs=1e-8)


def test_several_alphas_share_folds_and_the_best_is_reported():
    result = run("regularizations", "creepers", model=CREEPERS, alpha=[0, 0.5, 1], seed=3)
    for row in result.alphas:
        assert run("regularizations", "creepers", model=CREEPERS, alpha=row.alpha, folds=result.folds).alphas == [row]
    assert result.alpha == min(result.alphas, key=lambda row: row.cv_mean).alpha
    assert set(result.entry_order[:2]) == {"big_trees", "snags"}


def test_leave_one_out_ridge_matches_its_closed_form(rng):
    x, y = rng.normal(size=150), rng.normal(size=150)
    result = run("regularizations", columns(x=x, y=y), model="y ~ x", alpha=0, lambdas=[0], folds="loo")
    leverage = 1 / 150 + (x - x.mean()) ** 2 / (150 * x.var())
    assert result.path[0].cv_mean == pytest.approx(
        np.mean(((y - np.polyval(np.polyfit(x, y, 1), x)) / (1 - leverage)) ** 2)
    )


def test_a_rare_class_is_stratified_unless_the_folds_are_given(rng):
    data = columns(y=np.arange(40) < 3, x=rng.normal(size=40), block=np.arange(40) // 10)
    model = {"formula": "y ~ x", "family": "binomial"}
    assert all(len(set(run("regularizations", data, model=model, folds=3, seed=s).folds[:3])) == 3 for s in range(5))
    problem = refusal("regularizations", data, model=model, folds="block")
    assert (problem.code, problem.value) == ("degenerate_fold", "0") and "stratif" in problem.hint


def test_a_path_stops_where_there_is_no_finite_solution():
    data = columns(x=np.arange(12), y=np.arange(12) > 5)
    result = run("regularizations", data, model={"formula": "y ~ x", "family": "binomial"}, lambdas=[0.1, 0], folds=3)
    assert [step.lambda_ for step in result.path] == [0.1] and "path_cut_short" in warned(result)


def test_a_constant_column_stays_at_zero(rng):
    result = run(
        "regularizations", columns(y=rng.normal(size=20), x=rng.normal(size=20), c=[0.1] * 20), model="y ~ .", alpha=0
    )
    assert not any(by_name(result.coefficients)["c"].path) and "aliased_columns" in warned(result)


def test_a_causal_path_spares_the_exposure_and_leaves_out_the_collider(rng):
    z, noise = rng.normal(size=(2, 80))
    x = z + rng.normal(size=80)
    y = z + rng.normal(size=80)
    data = columns(x=x, y=y, z=z, noise=noise, c=x + y + rng.normal(size=80))
    causal = {"dag": "z -> x; z -> y; x -> y; x -> c; y -> c; noise", "exposure": "x", "outcome": "y"}
    result = run("regularizations", data, model="y ~ .", causal=causal, seed=1)
    assert list(result.left_out) == ["c"]
    assert {row.name: row.penalised for row in result.coefficients} == {
        "(Intercept)": False,
        "x": False,
        "z": False,
        "noise": True,
    }
    assert paths(result)[:3, 0] == pytest.approx(np.linalg.lstsq(np.c_[np.ones(80), x, z], y)[0])


@pytest.mark.parametrize(
    ("more", "field"),
    [
        ({"model": {"formula": "creepers ~ .", "family": "negbin"}}, "model"),
        ({"model": "creepers ~ dpois(a)"}, "model"),
        ({"model": "creepers ~ 1"}, "model"),
        ({"unpenalised": ["snag"]}, "unpenalised[0]"),
        ({"folds": [1, 2]}, "folds"),
        ({"folds": 51}, "folds"),
        ({"folds": 1}, "folds"),
        ({"folds": "plot"}, "folds"),
        ({"alpha": 2}, "alpha[0]"),
    ],
)
def test_bad_requests_name_their_field(more, field):
    assert refusal("regularizations", "creepers", **{"model": CREEPERS} | more).field == field


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_one_small_lambda_on_collinear_columns_gives_the_end_of_a_path(family):
    year = np.arange(1990.0, 2020)
    data = columns(year=year, y=np.random.default_rng(1).poisson(45 - (year - 2005) ** 2 / 6))
    request = {"model": {"formula": "y ~ year + I(year^2) + I(year^3)", "family": family}, "seed": 1}
    cold, warm = (run("regularizations", data, **request, lambdas=list(np.geomspace(1e-4, 1, n))) for n in (1, 20))
    assert paths(cold)[:, -1] == pytest.approx(paths(warm)[:, -1], rel=1e-4) and paths(cold)[1, -1] > 1


def test_a_confounder_that_is_only_in_an_interaction_is_not_shrunk():
    age, other, noise, own = np.random.default_rng(1).normal(size=(4, 400))
    trees, y = age + own, age + noise
    data = columns(trees=trees, y=y, age=age, other=other, region=["n", "s"] * 200, effect=trees + y + other)
    dag = "trees <- age -> y; trees -> y; region -> y; other; trees -> effect <- y"
    request = {"causal": {"dag": dag, "exposure": "trees", "outcome": "y"}, "seed": 1}
    found = by_name(run("regularizations", data, model="y ~ trees + region / age + other", **request).coefficients)
    assert abs(found["trees"].at_1se) < 0.1 and not found["regionn:age"].penalised
    assert (
        refusal("regularizations", data, model="y ~ trees + age:effect + other", **request).code == "no_adjustment_set"
    )


def test_a_mediator_in_an_offset_is_refused():
    causal = {"dag": "big_trees -> snags -> creepers; elev", "exposure": "big_trees", "outcome": "creepers"}
    model = "creepers ~ big_trees + elev + offset(snags)"
    assert refusal("regularizations", "creepers", model=model, causal=causal).code == "no_adjustment_set"


@pytest.mark.parametrize("unit", [1e200, 1e-200])
def test_a_column_of_any_size_gives_the_same_path(unit):
    x, z, noise = np.random.default_rng(0).normal(size=(3, 40))
    plain, scaled = (
        run("regularizations", columns(x=x * by, z=z, y=x + noise), model="y ~ x + z", seed=1) for by in (1, unit)
    )
    assert paths(scaled) * [[1], [unit], [1]] == pytest.approx(paths(plain), abs=1e-7)
    assert type(scaled).model_validate_json(scaled.model_dump_json()).lambda_min == pytest.approx(plain.lambda_min)


def test_precisions_are_glmnets_weights():
    rng = np.random.default_rng(0)
    data = columns(x=rng.normal(size=30), z=rng.normal(size=30), y=rng.normal(size=30), w=rng.integers(1, 5, 30))
    by_precision, by_frequency = (
        run("regularizations", data, model={"formula": "y ~ .", kind: "w"}, seed=1)
        for kind in ("precisions", "frequencies")
    )
    assert paths(by_precision) == pytest.approx(paths(by_frequency)) and by_precision.n == 30


def test_a_wide_ridge_with_aliased_unpenalised_terms_matches_its_closed_form(rng):
    x, z, y = rng.normal(size=(12, 60)) + 3 * rng.normal(size=(12, 1)), rng.normal(size=12), rng.normal(size=12)
    data = columns(y=y, z=z, twice=2 * z, **{f"x{j}": column for j, column in enumerate(x.T)})
    how = {"alpha": 0, "lambdas": [0.01], "unpenalised": ["z", "twice"], "standardise": False, "folds": 3}
    result = run("regularizations", data, model="y ~ .", seed=1, **how)
    found = np.array([row.at_min for row in result.coefficients])
    design = np.c_[np.ones(12), z, x]
    # glmnet scales the penalty factors to sum to the number of columns, and divides the ridge term by the SD of y.
    ridge = np.diag(np.r_[0, 0, np.full(60, 0.01 * 62 / 60 / y.std())])
    exact = np.linalg.solve(design.T @ design / 12 + ridge, design.T @ y / 12)
    assert np.r_[found[0], found[1] + 2 * found[2], found[3:]] == pytest.approx(exact, abs=1e-7)


@pytest.mark.parametrize("alpha", [1.0, 0.2])
@pytest.mark.parametrize("shape", ["wide", "levels"])
@pytest.mark.parametrize("family", MEANS)
def test_the_optimality_conditions_hold_where_columns_are_screened_or_indexed(family, shape, alpha, rng):
    n, group = (50, None) if shape == "wide" else (1500, np.arange(1500) % 300)
    x = rng.normal(size=(n, 400 if group is None else 2)) + rng.normal(size=(n, 1))
    mean = MEANS[family]((x[:, 0] - x[:, 1]) / 2 + (0 if group is None else np.sin(group)))
    y = rng.normal(mean) if family == "gaussian" else rng.poisson(mean) if family == "poisson" else rng.random(n) < mean
    data = {f"x{j}": column for j, column in enumerate(x.T)}
    if group is not None:
        data["g"], x = [f"g{level:03d}" for level in group], np.c_[x, np.eye(300)[group, 1:]]
    model = {"formula": "y ~ .", "family": family}
    result = run("regularizations", columns(y=y, **data), model=model, alpha=alpha, folds=3, seed=1)
    assert len(result.path) >= 20
    for step, b in zip(result.path, paths(result).T, strict=True):
        ridge = step.lambda_ * (1 - alpha) * b[1:] * x.std(axis=0) / (y.std() if family == "gaussian" else 1)
        pull = (y - MEANS[family](b[0] + x @ b[1:])) @ (x - x.mean(axis=0)) / n / x.std(axis=0) - ridge
        assert np.all(np.abs(pull) <= step.lambda_ * alpha + 1e-7)
        assert pull[b[1:] != 0] == pytest.approx(step.lambda_ * alpha * np.sign(b[1:][b[1:] != 0]), abs=1e-7)
