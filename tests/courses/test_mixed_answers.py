"""What lme4 and glmmTMB print earns full marks, by REML or Laplace too, unless the question rules that out."""

from pathlib import Path

import numpy as np
import pytest

from analysing import columns
from courses.test_marking import runner
from running_r import in_r
from support.school import question
from wilks_readers.sources import read_inline
from wilks_readers.spreadsheets import table_csv
from wilks_schemas.datasets import InlineData

RNG = np.random.default_rng(2)
G, X = np.arange(20).repeat(4), RNG.normal(size=80).round(2)
ETA = 0.3 * X + RNG.normal(0, 2, 20)[G]
DATA = columns(g=G, x=X, y=RNG.normal(ETA).round(2), yes=1 * (RNG.logistic(ETA) > 0))
MODELS = {"y": ["reml", "ml", "tmb"], "yes": ["glmer", "quadrature", "binary_tmb"]}


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    file = tmp_path_factory.mktemp("mixed") / "data.csv"
    file.write_text(table_csv(read_inline(InlineData(**DATA)).table))
    return in_r(Path(__file__).with_name("mixed_students.R"), file)


def marks(response, answers, **stated):
    family = "gaussian" if response == "y" else "binomial"
    models = [{"formula": f"{response} ~ {terms} + (1 | g)", "family": family, **stated} for terms in ("1", "x")]
    one = {"model": models[1]}
    assignment = runner(
        question("aic", "aic", "fits", one),
        question("loglik", "loglik", "fits", one),
        question("estimate", "coefficients[x].estimate", "fits", one),
        question("estimates", "coefficients[*].estimate", "fits", one),
        question("se", "coefficients[x].se", "fits", one),
        question("table", "coefficients", "fits", one, columns=["estimate", "se"]),
        question("summary", "coefficients", "fits", one, columns=["estimate", "se"]),
        question("sd", "coefficients[sd_(Intercept)|g].estimate", "fits", one),
        question("test", "tests[0].p_value", "comparisons", {"models": models}),
        data=DATA,
    )
    return {found.name: found for found in assignment.grade(assignment.key(), answers, None).questions}


@pytest.mark.parametrize(("response", "way"), [(response, way) for response in MODELS for way in MODELS[response]])
def test_each_packages_answers_are_right(printed, response, way):
    found = marks(response, printed[way])
    assert not {name: (mark.feedback, printed[way][name]) for name, mark in found.items() if mark.status != "correct"}


def test_reml_fails_where_maximum_likelihood_is_asked_for(printed):
    found = marks("y", printed["reml"], reml=False)
    assert [found[name].status for name in ("aic", "loglik", "sd")] == ["incorrect"] * 3
