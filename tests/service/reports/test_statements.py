"""Reports and plots say only what is so."""

import json

import numpy as np
import pytest

from analysing import columns, warned
from support.samples import EXAMPLES, FIR, POISSON
from support.studies import drawn, study
from wilks_service.cli.offline import report

WITH_PRIORS = {"formula": "creepers ~ snags + big_trees", "family": "poisson", "priors": {"slopes": "normal(0, 0.2)"}}


def plotted(found, name):
    return json.dumps(drawn(found, name), ensure_ascii=False)


def test_a_prior_that_is_a_line_is_not_listed_in_a_fit():
    page = report(study("fits", "creepers", model="glm(creepers ~ snags, poisson); slopes ~ normal(0, 1)"), "html")
    assert "slopes ~ normal" not in page.split("<pre>")[0] and "slopes ~ normal" in page.split("<pre>")[-1]


@pytest.mark.parametrize("analysis", ["fits", "subsets", "regularizations", "cross-validations", "model-probabilities"])
def test_priors_are_listed_only_where_they_are_used(analysis):
    model = {"models": [WITH_PRIORS]} if analysis == "cross-validations" else {"model": WITH_PRIORS}
    found, used = study(analysis, "creepers", **model), analysis == "model-probabilities"
    assert ("priors_unused" not in warned(found.result)) == used == ("slopes ~ normal" in report(found, "html"))


def test_one_model_is_not_an_average():
    one, two = (study("predictions", "fir", models=models) for models in ([FIR], [FIR, POISSON]))
    assert ["average" in report(found, "text") + plotted(found, "fit") for found in (one, two)] == [False, True]


def test_the_test_that_allows_for_overdispersion_is_not_doubted_for_it():
    allowing = report(study("comparisons", "fir", models=[FIR, POISSON]), "markdown")
    assuming = report(study("comparisons", "fir", models=["cones ~ dpois(a)", POISSON]), "markdown")
    assert ["may be too small" in text for text in (allowing, assuming)] == [False, True]


def test_only_a_diagram_rules_a_model_out():
    found = study("comparisons", "fir", models=[FIR, POISSON, "cones ~ dbinom(20, p)"])
    assert "diagram" not in report(found, "markdown") + plotted(found, "criteria") + plotted(found, "fit")
    models = ["creepers ~ big_trees", "creepers ~ big_trees + insects"]
    causal = EXAMPLES["dags"] | {"dag": "big_trees -> creepers; big_trees -> insects <- creepers"}
    judged = study("cross-validations", "stations", models=models, causal=causal, seed=1)
    assert judged.result.table[1].elpd_diff > 0
    assert "rules out" in (plot := plotted(judged, "elpd")) and "worse" not in plot


def test_only_a_model_of_another_response_is_said_to_be_on_another_scale():
    rng = np.random.default_rng(0)
    data = columns(x=(x := rng.uniform(1, 5, 200)), y=rng.gamma(3, x))
    gamma = {"name": "gamma", "formula": "y ~ x", "family": "gamma", "link": "identity"}
    assert "another scale" not in plotted(study("comparisons", data, models=[gamma, "y ~ x"]), "fit")
    plot = plotted(study("comparisons", data, models=[gamma, "y ~ x", "log(y) ~ x"]), "fit")
    assert "another scale: log(y) ~ x." in plot and '"y ~ x"' in plot


def test_tables_and_plots_show_the_test_that_was_used():
    models = ["creepers ~ 1", "creepers ~ big_trees"]
    assert "statistic  df" in (text := report(study("fits", "stations", model=models[1]), "text")) and "finite" in text
    assert "F on 1 and 58 df" in plotted(study("comparisons", "stations", models=models), "tests")


def test_a_comparisons_report_has_the_estimates_the_families_and_the_subset():
    found = study("comparisons", "fir", models=[FIR, "glm(cones ~ log(dbh), poisson)"], subset="dbh > 6")
    text = report(found, "markdown")
    assert f"| The example fir | dbh \\> 6 | {found.result.n} |" in text
    assert "| negative binomial |" in text and "| Poisson |" in text
    for row in found.result.table:
        assert all(f"| {each.estimate:.5g} | {each.se:.5g} |" in text for each in row.coefficients)


def test_a_bayesian_comparisons_report_has_the_estimates_under_each_prior():
    priors = ("normal(0, 0.01)", "normal(0, 10)")
    found = study("bayesian-comparisons", "routes", models=[f"y ~ dnorm(m, 0.15); m ~ {p}" for p in priors], seed=1)
    text = report(found, "markdown")
    assert {each.prior for row in found.result.table for each in row.coefficients} == set(priors)
    assert all(f"| m | {c.prior} | {c.mean:.5g} |" in text for row in found.result.table for c in row.coefficients)


def test_a_quasi_fit_claims_no_likelihood():
    found = study("fits", "fir", model="glm(cones ~ dbh, quasipoisson)")
    assert "highest likelihood" not in report(found, "markdown") and "aic" not in report(found, "text")
    assert "quasi-likelihood" in report(study("profiles", "fir", model="glm(cones ~ dbh, quasipoisson)"), "markdown")


def test_a_mixed_fit_names_its_degrees_of_freedom_and_its_r_squared():
    text = report(study("fits", "salamanders", model="Wtemp ~ mined + (1 | site)"), "markdown")
    assert "Satterthwaite" in text and "r2_conditional" in text and "exact" not in text.split("##")[0]
