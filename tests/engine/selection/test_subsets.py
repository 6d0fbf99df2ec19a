import json
from pathlib import Path

import numpy as np
import pytest

from analysing import by_name, columns, refusal, run, warned
from wilks_engine import arrays

R = json.loads(Path(__file__).with_name("r_references.json").read_text())
DATA, CREEPERS = {"columns": R["data"]}, {"formula": "creepers ~ .", "family": "poisson"}


@pytest.mark.parametrize("case", R["subsets"], ids=lambda case: case["request"]["model"]["formula"])
def test_tables_and_averages_equal_mumins(case):
    result = run("subsets", DATA, **case["request"])
    assert [getattr(row, result.criterion) for row in result.table] == pytest.approx(case["scores"])
    assert [row.weight for row in result.importance] == pytest.approx(case["importance"])
    for kind in ("averaged", "conditional"):
        ours = np.array(
            [
                (row.estimate, row.se, row.r_adjusted_se)
                for row in map(by_name(getattr(result, kind)).get, case["names"])
            ]
        )
        shown = [0, 2] if case["request"]["model"]["family"] == "gaussian" else [0, 1, 2]
        assert ours[:, shown] == pytest.approx(np.array(case[kind])[:, shown], rel=1e-5)


def test_the_creepers():
    result = run("subsets", "creepers", model=CREEPERS)
    assert (result.count, round(result.table[0].aic, 2), result.within_2) == (1024, 139.40, 8)


def test_the_answer_does_not_depend_on_how_the_work_is_cut(monkeypatch):
    whole = run("subsets", "creepers", model=CREEPERS)
    monkeypatch.setattr(arrays, "BLOCK_CELLS", 5000)
    cut = run("subsets", "creepers", model=CREEPERS)
    for kind in ("averaged", "conditional"):
        ours, theirs = ([(row.estimate, row.se) for row in getattr(result, kind)] for result in (whole, cut))
        assert np.array(ours) == pytest.approx(np.array(theirs))


@pytest.mark.parametrize(
    ("response", "terms", "family"),
    [
        ("count", "a + b + f", "negbin"),
        ("wins", "a + c + e", "negbin"),
        ("count", "a + f", "zipoisson"),
        ("y", "a + b + e + f", "gaussian"),
        ("y", "I(1e6 + a) + I(1e-6 * b)", "gaussian"),
        ("y", "a + e + I(a - e)", "gaussian"),
        ("y", "0 + f + factor(w)", "gaussian"),
        ("y", "a:f + a:factor(w)", "gaussian"),
        ("yes", "a + I(yes * c)", "binomial"),
    ],
)
def test_each_subset_is_the_model_written_out(response, terms, family):
    result = run("subsets", DATA, model={"formula": f"{response} ~ {terms}", "family": family})
    assert len(result.table) == result.count
    for row in result.table:
        written = " + ".join(["0" if terms.startswith("0") else "1", *row.terms])
        fit = run("fits", DATA, model={"formula": f"{response} ~ {written}", "family": family})
        assert (row.k, row.loglik) == (fit.k, pytest.approx(fit.loglik, abs=1e-6))


@pytest.mark.parametrize("link", ["logit", "cloglog"])
@pytest.mark.parametrize("seed", range(4))
def test_separated_subsets_give_no_number_where_their_own_fits_give_none(seed, link):
    rng = np.random.default_rng(seed)
    data = columns(y=rng.random(24) < 0.6, g=rng.choice(list("abcdef"), 24), h=rng.choice(list("abcdefghi"), 24))
    model = {"formula": "y ~ g + h", "family": "binomial", "link": link}
    for row in run("subsets", data, model=model).table:
        fit = run("fits", data, model=model | {"formula": "y ~ " + " + ".join(["1", *row.terms])})
        assert row.coefficients == pytest.approx({each.name: each.estimate for each in fit.coefficients}, abs=1e-3)


def test_an_infinite_estimate_has_no_average():
    data = columns(y=[0, 0, 0, 4, 2, 5], g=[1, 1, 1, 0, 0, 0], x=[1, 2, 3, 1, 2, 4])
    result = run("subsets", data, model={"formula": "y ~ g + x", "family": "poisson"})
    assert [row.estimate is None for row in result.averaged] == [False, True, False]
    assert "infinite_estimate" in warned(result)


def test_submodels_have_subsets_too():
    submodels = {name: {"formula": "~ wave"} for name in "abk"}
    result = run(
        "subsets", "fir", model={"formula": "cones ~ dnbinom(mu = a * dbh^b, size = k)", "parameters": submodels}
    )
    found = {row.name: round(row.aic, 2) for row in result.table}
    assert (found["1"], found["b.wave"], found["a.wave + k.wave"], len(found)) == (2278.03, 2279.52, 2280.27, 8)


def test_kept_terms_bring_their_margins_and_all_subsets_share_rows():
    data = {"columns": R["data"] | {"c": [None, *R["data"]["c"][1:]]}}
    result = run("subsets", data, model="y ~ a * b + c + e", keep=["b : a"], max_terms=4)
    assert sorted(row.name for row in result.table) == ["a + b + a:b", "a + b + c + a:b", "a + b + e + a:b"]
    assert result.n == 59 and "rows_dropped" in warned(result)


def test_quasi_criteria_use_the_whole_models_dispersion():
    models = [{"formula": f"count ~ {terms}", "family": "poisson"} for terms in ("1", "c", "e", "c + e")]
    expected = run("comparisons", DATA, models=models, criterion="qaicc")
    result = run("subsets", DATA, model=models[-1], criterion="qaicc")
    assert [row.qaicc for row in result.table] == pytest.approx([row.qaicc for row in expected.table])


def test_a_diagram_bars_the_collider_from_the_best():
    model = {"formula": "creepers ~ big_trees + insects", "family": "gaussian"}
    causal = {"dag": "big_trees -> insects <- creepers", "exposure": "big_trees", "outcome": "creepers"}
    assert "insects" in run("subsets", "stations", model=model).best
    result = run("subsets", "stations", model=model, causal=causal)
    assert result.best == "big_trees" and len(result.table) == 4
    assert [row.weight for row in result.table] == [1, None, None, None]


def test_too_many_subsets_are_refused_with_a_pointer_to_the_lasso(rng):
    problem = refusal("subsets", columns(**{f"x{j}": rng.normal(size=40) for j in range(22)}), model="x0 ~ .")
    assert problem.code == "limit_exceeded" and "lasso" in problem.hint
