"""Reports and plots say only what is so."""

import json
from pathlib import Path

import numpy as np
import pytest

from analysing import columns, warned
from support.samples import EXAMPLES, FIR, POISSON
from wilks_schemas.datasets import ReadOptions
from wilks_service.cli.offline import report, run_request
from wilks_service.reports.plots.catalogue import PLOTS, spec_of

WITH_PRIORS = {"formula": "creepers ~ snags + big_trees", "family": "poisson", "priors": {"slopes": "normal(0, 0.2)"}}


def study(analysis, data, **request):
    data = {"example": data} if isinstance(data, str) else data
    return run_request({"data": data, **request}, analysis, Path, ReadOptions(), lambda _: None)


def plotted(found, name):
    return json.dumps(spec_of(found, PLOTS[found.analysis][name]), ensure_ascii=False)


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
